package script

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// readFailures names the failures in an output. partial is true where a runner
// counts more than it names, or says that it stopped.
func readFailures(output string, reports map[*runner][]tally, read readFunc) (names []string, partial bool) {
	seen := map[string]int{}
	for _, r := range runners {
		// Packages that do not build leave no summary.
		if len(reports[r]) == 0 && !r.summed {
			continue
		}
		found, stopped := r.failures(output)
		partial = partial || stopped || len(found) < sumOf(reports[r]).failed
		for _, name := range found {
			name = stableName(name, read)
			if seen[name]++; seen[name] > 1 {
				name = fmt.Sprintf("%s #%d", name, seen[name])
			}
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names, partial || len(names) == 0
}

var (
	address      = lazy.Regexp(`\bat 0x[0-9a-f]+`)
	absolutePath = lazy.Regexp(`\B/[^\s"',:)\]]+`)
	tempPath     = lazy.Regexp(`^(?:/private)?(?:/tmp|/var/tmp|/var/folders)/`)
)

// stableName removes what a test's parameters say about one run or folder.
func stableName(name string, read readFunc) string {
	if path.IsAbs(name) && javaScriptFile().MatchString(name) {
		if file, _, ok := findBySuffix(name, read); ok {
			return file
		}
		return path.Base(name)
	}
	return absolutePath().ReplaceAllStringFunc(address().ReplaceAllString(name, "at …"), func(text string) string {
		if file, _, ok := findBySuffix(text, read); ok {
			return file
		}
		if tempPath().MatchString(text) {
			return "…"
		}
		return text // such as a route
	})
}

var (
	unittestFailure = lazy.Regexp(`(?m)^(?:={70}\n(?:FAIL|ERROR)|UNEXPECTED SUCCESS): (\S+)(?: \(([\w.]+)\))?(.*)`)
	djangoFound     = lazy.Regexp(`(?m)^Found (\d+) test\(s\)`)
)

func unittestFailures(output string) (names []string, stopped bool) {
	for _, m := range unittestFailure().FindAllStringSubmatch(output, -1) {
		name, owner := m[1], strings.TrimSuffix(m[2], "."+m[1])
		if owner != "" && !strings.HasPrefix(owner, "unittest.loader.") {
			name = owner + "." + name
		}
		names = append(names, name+m[3])
	}
	// Django says what it found before each run, so one that dies leaves a summary short.
	return names, len(djangoFound().FindAllString(output, -1)) > len(unittestSummary().FindAllString(output, -1))
}

var (
	pytestFailure = lazy.Regexp(`(?m)^(?:FAILED|ERROR|SUBFAIL(?:ED)?( ?[(\[].*?[)\]])?) ([^\[\n]+?(?:\[.*?\])?)(?: - .*| -?\.\.\.)?$`)
	pytestStopped = lazy.Regexp(`(?m)^!+ .* !+$|^INTERNALERROR>`)
)

func pytestFailures(output string) (names []string, stopped bool) {
	for _, section := range strings.Split(output, " short test summary info ")[1:] {
		section, _, _ = strings.Cut(section, "\n=")
		for _, m := range pytestFailure().FindAllStringSubmatch(section, -1) {
			names = append(names, m[2]+m[1])
		}
	}
	return names, pytestStopped().MatchString(output)
}

var goResult = lazy.Regexp(`(?m)--- FAIL: (\S+) \(|^FAIL$|^(FAIL|ok  )\t(\S+)( \[\w+ failed\])?`)

func goFailures(output string) (names []string, stopped bool) {
	var tests []string
	finished := false // a test program that reaches its end prints FAIL alone
	for _, m := range goResult().FindAllStringSubmatch(output, -1) {
		switch test, result, pkg, unbuilt := m[1], m[2], m[3], m[4]; {
		case test != "":
			tests, finished = append(tests, test), false
		case result == "":
			finished = true
		case result == "FAIL":
			// Set-up fails where modules are not downloaded, which says nothing of the code.
			stopped = stopped || !finished && unbuilt != " [build failed]"
			for _, test := range tests {
				names = append(names, pkg+"."+test)
			}
			if len(tests) == 0 {
				names = append(names, pkg+unbuilt)
			}
			fallthrough
		default:
			tests, finished = nil, false
		}
	}
	return names, stopped || len(tests) > 0
}

var (
	cargoResult  = lazy.Regexp(`(?m)^ +Running .*[/(]([\w-]+)-[0-9a-f]{16}\)?$|^ +(Doc-tests \S+)$|^failures:\n((?:    .+\n)+)\ntest result|^error: could not compile .([\w-]+)`)
	cargoLine    = lazy.Regexp(` \(line \d+\)`)
	cargoRerun   = lazy.Regexp(`(?m)^error: (?:doc)?test failed, to rerun`)
	cargoWentOn  = lazy.Regexp(`(?m)^error: \d+ targets? failed`)
	cargoSummary = lazy.Regexp(`(?m)^test result: FAILED`)
)

func cargoFailures(output string) (names []string, stopped bool) {
	target := ""
	for _, m := range cargoResult().FindAllStringSubmatch(output, -1) {
		if m[1]+m[2] != "" {
			target = m[1] + m[2] + ": "
		}
		for line := range strings.Lines(m[3]) {
			names = append(names, target+cargoLine().ReplaceAllString(strings.TrimSpace(line), ""))
		}
		if unbuilt := m[4] + " [build failed]"; m[4] != "" && !slices.Contains(names, unbuilt) {
			names, stopped = append(names, unbuilt), true
		}
	}
	targets := len(cargoRerun().FindAllString(output, -1))
	died := targets > len(cargoSummary().FindAllString(output, -1))
	return names, stopped || died || targets > 0 && !cargoWentOn().MatchString(output)
}

// nodeResult reads both the spec and the TAP reporter.
var nodeResult = lazy.Regexp(`(?m)^( *)(▶|# Subtest:|✖|not ok \d+ -) (.*?)(?: \([\d.]+ms\))?( # (?:TODO|SKIP).*)?$`)

func nodeFailures(output string) (names []string, stopped bool) {
	output, _, _ = strings.Cut(output, "\n✖ failing tests:")
	var titles []string // of the suites that are open, with their indents
	var indents []int
	for _, m := range nodeResult().FindAllStringSubmatch(output, -1) {
		depth, _ := slices.BinarySearch(indents, len(m[1]))
		titles, indents = append(titles[:depth], m[3]), append(indents[:depth], len(m[1]))
		if m[2] != "▶" && m[2] != "# Subtest:" && m[4] == "" {
			names = append(names, strings.Join(titles, " > "))
		}
	}
	return names, false
}

var (
	jestResult  = lazy.Regexp(`(?m)^ ?(PASS|FAIL) +(?:\./)?(.*?)(?: \([\d.]+ m?s.*\))?$|^  ● (.+)`)
	jestStopped = lazy.Regexp(`(?m)^Test Suites: .*failed.* \d+ of \d+ total`)
)

func jestFailures(output string) (names []string, stopped bool) {
	file := ""
	for _, m := range jestResult().FindAllStringSubmatch(output, -1) {
		switch {
		case m[1] == "PASS":
			file = ""
		case m[1] == "FAIL":
			file = m[2]
		case file != "" && m[3] != "Console":
			names = append(names, file+" › "+m[3])
		}
	}
	// Jest repeats a test for each of its errors, and again at the end of a long run.
	slices.Sort(names)
	return slices.Compact(names), jestStopped().MatchString(output)
}

var vitestFailure = lazy.Regexp(`(?m)^ FAIL +(.*?)(?: \[ .* \])?$`)

func vitestFailures(output string) (names []string, stopped bool) {
	for _, m := range vitestFailure().FindAllStringSubmatch(output, -1) {
		names = append(names, m[1])
	}
	return names, strings.Contains(output, "⎯ Unhandled Errors ⎯")
}

var (
	mochaFailing = lazy.Regexp(`(?m)^ *\d+ failing$`)
	mochaFailure = lazy.Regexp(`(?m)^  \d+\) ((?:.*\n {7,})*.*):\n(?: {5,6}\S|$)`)
	mochaNesting = lazy.Regexp(`\n +`)
)

func mochaFailures(output string) (names []string, stopped bool) {
	for _, section := range mochaFailing().Split(output, -1)[1:] {
		for _, m := range mochaFailure().FindAllStringSubmatch(section, -1) {
			names = append(names, mochaNesting().ReplaceAllString(m[1], " > "))
		}
	}
	return names, false
}
