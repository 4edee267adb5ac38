package harness

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

// Ending is how a check's command ended.
type Ending struct {
	ExitCode int
	TimedOut bool
	Output   string // as plain text
}

// Verdict reads what the check has left.
func (h *Harness) Verdict(end Ending) verdict.Verdict {
	l := &log{Check: h.check, output: end.Output}
	events, whole := readFile(h.folder, eventsFile, maxReport)
	l.partial = !whole
	l.readEvents(events)
	l.readOwnReports(h.folder)
	l.addUnaided(slices.Concat(h.found, fallbackReports(h.folder)))
	return l.judge(h.shell, end)
}

func (l *log) judge(shell strict, end Ending) verdict.Verdict {
	unfinished := l.closeReports(end)
	v := verdict.Verdict{Status: verdict.Passed, Tests: l.merged()}
	v.Partial = l.partial || end.TimedOut
	failure := l.failureOfScript(shell, end, unfinished)
	if failure != nil || len(l.reports) == 0 {
		test := l.scriptTest()
		if failure != nil {
			test.Status, test.Cause, test.Message = verdict.Failed, failure.cause, failure.message
		}
		v.Tests = append(slices.DeleteFunc(v.Tests, func(t verdict.Test) bool { return t.Name == test.Name }), l.tidy(test))
	}
	if end.ExitCode != 0 && l.step >= 0 && l.step < len(shell.steps) {
		v.Partial = v.Partial || slices.ContainsFunc(shell.steps[l.step+1:], func(s step) bool { return s.works })
	}
	v.Passes = len(v.Named(verdict.Passed))
	switch failed, idle := len(v.Named(verdict.Failed)), l.idleRunner(end); {
	case failure != nil && failed == 1:
		// Nothing says how much of a script is left, or what else would have failed.
		v.Status, v.Why, v.Partial = verdict.Failed, l.clean(failure.message), true
	case failed > 0:
		v.Status, v.Why, v.Partial = verdict.Failed, fmt.Sprintf("%d failed", failed), v.Partial || failure != nil
		if end.ExitCode == 0 {
			v.Why += ", although the script exited with status 0"
		}
	case idle != "":
		v.Status, v.Why = verdict.NoTests, l.clean(idle)+" ran no test: it found none, or all were skipped"
	}
	return v
}

// closeReports fails the tests that never ended, and returns a runner that ended early outside any test.
func (l *log) closeReports(end Ending) (unfinished string) {
	for _, r := range l.reports {
		if l.partial = l.partial || r.partial || !r.ended; r.ended {
			continue
		}
		for _, test := range r.running {
			test.Status, test.Cause, test.Message = verdict.Failed, verdict.Crash, "the runner ended during this test"
			if end.TimedOut {
				test.Message = "it ran out of time"
			}
			r.tests = append(r.tests, test)
		}
		if !r.has(verdict.Failed) {
			unfinished = r.runner
		}
	}
	return unfinished
}

// failureOfScript returns a failure that no runner's report accounts for, or nil.
func (l *log) failureOfScript(shell strict, end Ending, unfinished string) *death {
	var last step
	if l.step >= 0 && l.step < len(shell.steps) {
		last = shell.steps[l.step]
	}
	anyFailed := func(step int) bool {
		return slices.ContainsFunc(l.reports, func(r *report) bool { return (step < 0 || r.step == step) && r.has(verdict.Failed) })
	}
	switch {
	case l.root == "":
		return &death{cause: verdict.SetUp, message: fmt.Sprintf("exit status %d, before the first statement", end.ExitCode)}
	case l.quit != nil && !anyFailed(l.quit.step):
		return l.quit
	case unfinished != "" && !anyFailed(-1):
		return &death{cause: verdict.SetUp, message: unfinished + " did not reach its end"}
	case end.ExitCode == 0 && !end.TimedOut:
		if shell.whole && l.step < len(shell.steps) && !last.mayEnd {
			return &death{cause: verdict.SetUp, message: fmt.Sprintf("the script ended early, in line %d", last.line)}
		}
		return nil
	case anyFailed(l.step) || !last.works && anyFailed(-1):
		return nil
	case end.TimedOut:
		return &death{cause: verdict.Crash, message: "it ran out of time"}
	}
	failure := &death{cause: causeOfExit(end.ExitCode, l.output), message: fmt.Sprintf("exit status %d", end.ExitCode)}
	if len(shell.steps) > 1 && last.text != "" {
		failure.message += fmt.Sprintf(" in line %d: %s", last.line, last.text)
	}
	if cause := l.causeOfDeaths(); cause != "" {
		failure.cause = cause
	} else if failure.cause == verdict.Assertion && l.idleInStep() != "" {
		return nil
	}
	if failure.cause == verdict.Assertion && (l.ranInStep() || anyFailed(-1)) {
		failure.cause = verdict.SetUp // it may be about the runner, as a threshold of coverage or a saved status is
	}
	return failure
}

// causeOfDeaths is that of the programs that died in the last step. One that did not load counts in any step.
func (l *log) causeOfDeaths() (cause verdict.Cause) {
	for _, d := range l.deaths {
		if d.cause == verdict.SetUp {
			return d.cause
		}
		if d.step == l.step && cause != verdict.Crash {
			cause = d.cause
		}
	}
	return cause
}

func (l *log) ranInStep() bool {
	return slices.ContainsFunc(l.reports, func(r *report) bool { return r.step == l.step })
}

// idleInStep names a runner of the last step that fails when it finds no test, if none passed there.
func (l *log) idleInStep() (runner string) {
	for _, r := range l.reports {
		if r.step == l.step && r.has(verdict.Passed) {
			return ""
		}
		if r.step == l.step && !slices.Contains([]string{goRunner, cargoRunner, junitRunner}, r.runner) {
			runner = r.runner
		}
	}
	return runner
}

// idleRunner names one that passed no test in all its calls.
func (l *log) idleRunner(end Ending) string {
	if end.ExitCode != 0 {
		return l.idleInStep()
	}
	passed := map[string]bool{}
	for _, r := range l.reports {
		passed[r.runner] = passed[r.runner] || r.has(verdict.Passed)
		if passed[r.runner] && len(l.Only) > 0 {
			return "" // the others may have had none of the wanted tests
		}
	}
	for _, r := range l.reports {
		if !passed[r.runner] {
			return r.runner
		}
	}
	return ""
}

// merged numbers the tests of one call that share a name. Where several calls ran a test, its worst result holds.
func (l *log) merged() (tests []verdict.Test) {
	rank := map[verdict.Status]int{verdict.Skipped: 0, verdict.Passed: 1, verdict.Failed: 2}
	places := map[string]int{}
	for _, r := range l.reports {
		seen := map[string]int{}
		for _, test := range r.tests {
			test = l.tidy(test)
			if seen[test.Name]++; seen[test.Name] > 1 {
				test.Name = fmt.Sprintf("%s #%d", test.Name, seen[test.Name])
			}
			at, isKnown := places[test.Name]
			switch {
			case isKnown && rank[test.Status] > rank[tests[at].Status]:
				tests[at] = test
			case isKnown:
			case len(tests) < maxTests || test.Status == verdict.Failed && len(tests) < 2*maxTests:
				places[test.Name], tests = len(tests), append(tests, test)
			default:
				l.partial = true
			}
		}
	}
	return tests
}

func (l *log) tidy(test verdict.Test) verdict.Test {
	test.Name, test.Message = cmp.Or(l.clean(test.Name), "(unnamed)"), l.clean(test.Message)
	if test.File == "." {
		test.File = ""
	}
	if test.File != "" {
		test.File = strings.ToValidUTF8(l.Mask(test.File), "?")
	}
	return test
}

// clean masks before it cuts, which could leave half a secret.
func (l *log) clean(text string) string {
	if text == "" {
		return ""
	}
	if l.root != "" {
		text = strings.ReplaceAll(text, l.root+"/", "")
	}
	return phrase.Clip(phrase.OneLine(strings.ToValidUTF8(l.Mask(text), "?")), maxMessage)
}
