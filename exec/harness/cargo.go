package harness

import (
	"path"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
)

// Stable Rust has no report but its list of results, so the hook keeps all of that.
var (
	cargoTarget  = lazy.Regexp(`(?m)^ +(?:Running .*[/(]([\w-]+)-[0-9a-f]{16}\)?|Doc-tests (\S+))$`)
	cargoResult  = lazy.Regexp(`(?m)^test (.+?)(?: - should panic)? \.\.\. (?:(FAILED|ignored|ok)(?:, (.*))?$)?`)
	cargoFailed  = lazy.Regexp(`(?m)^failures:\n((?:    .+\n)+)\ntest result`)
	cargoOutput  = lazy.Regexp(`(?m)^---- (.+) stdout ----$`)
	cargoPanic   = lazy.Regexp(`(?m)^thread '(.*?)'.* panicked at (.+?):(\d+):\d+:\n(.*)`)
	cargoLine    = lazy.Regexp(` \(line \d+\)`)
	cargoUnbuilt = lazy.Regexp(`(?m)^error: could not compile .([\w-]+)`)
	cargoError   = lazy.Regexp(`(?m)^error.*`)
	cargoStopped = lazy.Regexp(`(?m)^error: test failed, to rerun`)
	cargoWentOn  = lazy.Regexp(`(?m)^error: \d+ targets? failed`)
	rustTests    = lazy.Regexp(`#\[(?:cfg\(test\)\]\s*(?:pub )?mod \w+ *\{|(?:\w+::)*test\])`)
)

func (l *log) readCargo(r *report, text string) {
	text = ansi.Strip(text)
	if m := cargoUnbuilt().FindStringSubmatch(text); m != nil && !cargoTarget().MatchString(text) {
		r.tests, r.partial = append(r.tests, failedTest(m[1], verdict.SetUp, cargoError().FindString(text))), true
		return
	}
	targets := cargoTarget().FindAllStringSubmatchIndex(text, -1)
	for i, at := range targets {
		end := len(text)
		if i+1 < len(targets) {
			end = targets[i+1][0]
		}
		m := cargoTarget().FindStringSubmatch(text[at[0]:at[1]])
		l.readCargoTarget(r, m[1]+m[2], text[at[1]:end])
	}
	r.partial = r.partial || cargoStopped().MatchString(text) && !cargoWentOn().MatchString(text)
}

func (l *log) readCargoTarget(r *report, target, text string) {
	failed, finished := map[string]bool{}, strings.Contains(text, "\ntest result: ")
	for _, m := range cargoFailed().FindAllStringSubmatch(text, -1) {
		for name := range strings.Lines(m[1]) {
			failed[strings.TrimSpace(name)] = true
		}
	}
	outputs, sections := map[string]string{}, cargoOutput().Split(text, -1)
	for i, m := range cargoOutput().FindAllStringSubmatch(text, -1) {
		outputs[m[1]] = sections[i+1]
	}
	for _, m := range cargoPanic().FindAllStringSubmatch(sections[0], -1) { // with --nocapture
		outputs[m[1]] = m[0]
	}
	results := len(r.tests)
	for _, m := range cargoResult().FindAllStringSubmatch(sections[0], -1) {
		test := verdict.Test{Name: target + "::" + cargoLine().ReplaceAllString(m[1], ""), Status: verdict.Passed}
		switch {
		case m[2] == "FAILED" || failed[m[1]]:
			test.Status = verdict.Failed
			test.Cause, test.Message = l.cargoFailure(r.folder, outputs[m[1]])
		case m[2] == "ignored":
			test.Status, test.Message = verdict.Skipped, m[3]
		case m[2] == "" && !finished:
			test = failedTest(test.Name, verdict.Crash, "the program ended during this test")
		}
		r.tests = append(r.tests, test)
	}
	// With several threads, a test is named only once it has ended.
	if !finished && strings.Contains(text, "\nrunning ") {
		if r.partial = true; !(&report{tests: r.tests[results:]}).has(verdict.Failed) {
			r.tests = append(r.tests, failedTest(target, verdict.Crash, "the program ended during a test"))
		}
	}
}

func (l *log) cargoFailure(folder, output string) (verdict.Cause, string) {
	m := cargoPanic().FindStringSubmatch(output)
	switch {
	case strings.Contains(output, "Couldn't compile the test"):
		return verdict.SetUp, firstLine(output)
	case m == nil: // it returned an error, or did not panic as it should
		return verdict.Assertion, firstLine(output)
	case l.isRustTest(folder, m[2], m[3]):
		return verdict.Assertion, m[4]
	}
	return verdict.Crash, m[4]
}

// isRustTest goes by the custom that unit tests end their file. Its path starts from the root of Cargo's workspace.
func (l *log) isRustTest(folder, file, line string) bool {
	if l.isTest(file) || strings.Contains(file, "doctest") {
		return true
	}
	number, _ := strconv.Atoi(line)
	for ; ; folder = path.Dir(folder) {
		if source, exists := l.Read(path.Join(folder, file)); exists {
			at := rustTests().FindStringIndex(source)
			return at != nil && strings.Count(source[:at[0]], "\n") < number
		}
		if folder == path.Dir(folder) {
			return false
		}
	}
}
