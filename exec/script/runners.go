package script

import (
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// tally is one summary of a test runner. Skipped tests and expected failures
// are in neither number.
type tally struct {
	passed, failed int
	uncounted      bool // tests passed, but the output does not say how many
}

func (t *tally) add(u tally) {
	t.passed += u.passed
	t.failed += u.failed
	t.uncounted = t.uncounted || u.uncounted
}

func sumOf(tallies []tally) (total tally) {
	for _, t := range tallies {
		total.add(t)
	}
	return total
}

func (t tally) empty() bool { return t.passed == 0 && !t.uncounted }

// runner is a test runner whose output is understood.
type runner struct {
	name      string   // the program, and the argument that makes it test
	emptyExit int      // its exit status when it finds no test
	summed    bool     // it prints a summary for each package, and some may be empty
	listFlags []string // with these it runs nothing
	stopFlags []string // with these it stops at a failure, and does not say so
	tallies   func(output string, read readFunc) []tally
	failures  func(output string) (names []string, stopped bool)
}

var (
	unittest = &runner{name: "unittest", emptyExit: 5, tallies: unittestTallies, failures: unittestFailures, stopFlags: []string{"-f", "--failfast"}}
	pytest   = &runner{name: "pytest", emptyExit: 5, tallies: pytestTallies, failures: pytestFailures, listFlags: []string{"--collect-only", "--co"}}
	nodeTest = &runner{name: "node --test", tallies: nodeTallies, failures: nodeFailures}
	runners  = []*runner{
		unittest, pytest, nodeTest,
		{name: "go test", summed: true, tallies: goTallies, failures: goFailures, stopFlags: []string{"-failfast"}, listFlags: []string{"-list", "-c"}},
		{name: "cargo test", summed: true, failures: cargoFailures, listFlags: []string{"--no-run", "--list"}, tallies: summaries(`(?m)^test result: .*`)},
		{name: "jest", emptyExit: 1, failures: jestFailures, tallies: summaries(`(?m)^Test Suites: .*\nTests: .*|No tests found, exiting.*`)},
		{name: "vitest", emptyExit: 1, failures: vitestFailures, stopFlags: []string{"--bail", "--bail=1"}, tallies: summaries(`(?m)^ *Test Files .*\n *Tests .*|^No test files found.*`)},
		{
			name: "mocha", emptyExit: 1, failures: mochaFailures, stopFlags: []string{"--bail", "-b"},
			tallies: summaries(`(?m)^ *\d+ passing \(\w+\)(?:\n *\d+ (?:pending|failing))*|^Error: No test files found.*`),
		},
	}
)

// readReports returns the summaries in an output, by the runner that printed
// them. It does not ask which runner the script names, since make or a script
// file can start any.
func readReports(output string, read readFunc) map[*runner][]tally {
	reports := map[*runner][]tally{}
	for _, r := range runners {
		tallies := r.tallies(output, read)
		if r.summed && len(tallies) > 0 {
			tallies = []tally{sumOf(tallies)}
		}
		if len(tallies) > 0 {
			reports[r] = tallies
		}
	}
	return reports
}

func number(digits string) int {
	n, _ := strconv.Atoi(digits)
	return n
}

var counted = lazy.Regexp(`(\d+) (passed|passing|failed|failing|errors?)\b`)

// summaries reads those that say "3 passed, 1 failed". Where files are counted
// before tests, the last number of passes and the highest of failures hold.
func summaries(pattern string) func(string, readFunc) []tally {
	summary := lazy.Regexp(pattern)
	return func(output string, _ readFunc) []tally {
		var tallies []tally
		for _, text := range summary().FindAllString(output, -1) {
			var t tally
			for line := range strings.Lines(text) {
				ofFiles := strings.HasPrefix(strings.TrimSpace(line), "Test ")
				failed := 0
				for _, m := range counted().FindAllStringSubmatch(line, -1) {
					if !strings.HasPrefix(m[2], "pass") {
						failed += number(m[1])
					} else if !ofFiles {
						t.passed = number(m[1])
					}
				}
				t.failed = max(t.failed, failed)
			}
			tallies = append(tallies, t)
		}
		return tallies
	}
}

var (
	unittestSummary = lazy.Regexp(`(?m)^Ran (\d+) tests? in [\d.]+s\n+(OK|FAILED|NO TESTS RAN)(.*)`)
	unittestCount   = lazy.Regexp(`([a-z][a-z ]*)=(\d+)`)
	unittestPass    = lazy.Regexp(`(?m)^[sxuFE]*\.[.sxuFE]*\n[-=]{70}$|\.\.\. ok$`)
)

func unittestTallies(output string, _ readFunc) []tally {
	var tallies []tally
	from := 0
	for _, at := range unittestSummary().FindAllStringSubmatchIndex(output, -1) {
		ran, result, counts := number(output[at[2]:at[3]]), output[at[4]:at[5]], output[at[6]:at[7]]
		t := tally{passed: ran}
		for _, m := range unittestCount().FindAllStringSubmatch(counts, -1) {
			if t.passed -= number(m[2]); m[1] != "skipped" && m[1] != "expected failures" {
				t.failed += number(m[2])
			}
		}
		if result == "FAILED" {
			t.failed = max(t.failed, 1)
		}
		// Subtests, skipped classes, and all skips in Python 3.12.1, are not among those that ran.
		if t.passed <= 0 {
			if t.passed = 0; ran > 0 && unittestPass().MatchString(output[from:at[1]]) {
				t.passed = 1
			}
		}
		tallies, from = append(tallies, t), at[1]
	}
	return tallies
}

var (
	pytestSummaries = summaries(`(?m)^(?:=+ )?(?:no tests (?:ran|collected)|[\d/]+ (?:passed|failed|skipped|deselected|xfailed|xpassed|warnings?|errors?|tests? collected))(?:[, ][^;\n]*)? in [\d.]+(?:s| seconds)\b.*`)
	// sugarSummary is that of the plugin pytest-sugar, which takes over in a terminal.
	sugarSummary   = lazy.Regexp(`(?m)^Results \([\d.]+s[^\n]*\):(?:\n {3,}\S.*)*`)
	sugarCount     = lazy.Regexp(`(?m)^ +(\d+) (passed|failed|error)$`)
	pytestProgress = lazy.Regexp(`(?m)^([.sxXFE]+) +\[ *\d+%\]$`)
)

func pytestTallies(output string, read readFunc) []tally {
	tallies := append(pytestSummaries(output, read), sugarTallies(output)...)
	if len(tallies) > 0 {
		return tallies
	}
	// With -qq there is only the progress line.
	var t tally
	for _, m := range pytestProgress().FindAllStringSubmatch(output, -1) {
		t.add(tally{passed: strings.Count(m[1], "."), failed: strings.Count(m[1], "F") + strings.Count(m[1], "E")})
		if strings.HasSuffix(m[0], "[100%]") {
			tallies, t = append(tallies, t), tally{}
		}
	}
	return tallies
}

func sugarTallies(output string) (tallies []tally) {
	for _, summary := range sugarSummary().FindAllString(output, -1) {
		var t tally
		for _, m := range sugarCount().FindAllStringSubmatch(summary, -1) {
			if m[2] == "passed" {
				t.passed = number(m[1])
			} else {
				t.failed += number(m[1])
			}
		}
		tallies = append(tallies, t)
	}
	return tallies
}

var (
	goPackage = lazy.Regexp(`(?m)(?:^|"Output":")(ok  |FAIL|\?   )(?:\t|\\t)(.*)`)
	goTest    = lazy.Regexp(`(?m)(?:^|"Output":")--- (PASS|FAIL|SKIP): `)
)

func goTallies(output string, _ readFunc) []tally {
	packages := goPackage().FindAllStringSubmatch(output, -1)
	if len(packages) == 0 {
		return nil
	}
	results := map[string]int{}
	for _, m := range goTest().FindAllStringSubmatch(output, -1) {
		results[m[1]]++
	}
	t := tally{passed: results["PASS"], failed: results["FAIL"]}
	// Without a package argument, go test says this on a line of its own.
	idle := strings.Count(output, "testing: warning: no tests to run")
	for _, m := range packages {
		if m[1] == "FAIL" {
			t.failed = max(t.failed, 1)
		}
		if m[1] == "ok  " && results["SKIP"]+idle == 0 && !strings.Contains(m[2], "[no tests to run]") {
			t.uncounted = true
		}
	}
	return []tally{t}
}

var (
	nodeSummary = lazy.Regexp(`(?m)^[#ℹ] pass (\d+)\n[#ℹ] fail (\d+)\n[#ℹ] cancel+ed (\d+)`)
	nodeFile    = lazy.Regexp(`(?m)^(?:✔|ok \d+ -) (/.*\.[cm]?[jt]s|\S+\.[cm]?[jt]s)(?: \([\d.]+ms\))?$`)
)

func nodeTallies(output string, read readFunc) []tally {
	var tallies []tally
	from := 0
	for _, at := range nodeSummary().FindAllStringSubmatchIndex(output, -1) {
		group := func(i int) int { return number(output[at[2*i]:at[2*i+1]]) }
		t := tally{passed: group(1), failed: group(2) + group(3)}
		// Node counts a file that ran no test as one test that passed.
		for _, m := range nodeFile().FindAllStringSubmatch(output[from:at[0]], -1) {
			if _, source, _ := findBySuffix(m[1], read); t.passed > 0 && !isAssertScript(source) {
				t.passed--
			}
		}
		tallies, from = append(tallies, t), at[1]
	}
	return tallies
}

// findBySuffix finds a workspace file that output names by its absolute path.
func findBySuffix(absolute string, read readFunc) (file, source string, ok bool) {
	parts := slices.DeleteFunc(strings.Split(absolute, "/"), func(part string) bool { return part == "" })
	for i := range parts {
		file = strings.Join(parts[i:], "/")
		if source, ok = read(file); ok {
			return file, source, true
		}
	}
	return "", "", false
}
