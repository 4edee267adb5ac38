// Package script tells what a shell script does and what its output proves. It
// runs nothing and reads files only through the function that it is given.
//
// Scripts are taken to run under bash -e -o pipefail, and output to be plain
// text with no terminal escapes.
package script

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Status is what a check proved.
type Status string

// The statuses of a check. NoTests means that it proved nothing either way, so
// the check needs mending and not the code.
const (
	Passed  Status = "passed"
	Failed  Status = "failed"
	NoTests Status = "no tests"
)

// Verdict is the result of a check.
type Verdict struct {
	Status Status `json:"status"`
	// Tests is the number of tests that passed, or 0 where the output does not say.
	Tests int `json:"tests,omitempty"`
	// Why gives the reason for any status but Passed.
	Why string `json:"why,omitempty"`
	// Failures names the tests that failed or errored, sorted, in words that stay the same
	// across runs and folders. A package that does not build or import counts as one.
	Failures []string `json:"failures,omitempty"`
	// Partial means that Failures may be incomplete.
	Partial bool `json:"partial,omitempty"`
}

var (
	lineEnds    = strings.NewReplacer("\r\n", "\n", "\r", "\n")
	brokenSetup = lazy.Regexp(`(?m)command not found$|: not found$|No module named |^(?:E +)?(?:ImportError|SyntaxError)\b|Cannot find module |^error: could not compile`)
	assertion   = lazy.Regexp(`(?m)^AssertionError\b`)
)

// Judge tells what a check proved. read returns a file by its path in the
// workspace, and may be nil.
func Judge(script string, exitCode int, output string, read func(path string) (string, bool)) Verdict {
	if read == nil {
		read = noFiles
	}
	output = lineEnds.Replace(output)
	reports := readReports(output, read)
	var total tally
	var empty *runner
	for _, r := range runners {
		total.add(sumOf(reports[r]))
		if slices.ContainsFunc(reports[r], tally.empty) {
			empty = r
		}
	}
	v := Verdict{Status: Failed, Tests: total.passed}
	calls := parseCalls(script, read)
	masks := slices.ContainsFunc(calls, func(c call) bool { return !c.decides && c.canFail() })
	switch {
	case total.failed > 0:
		v.Why = fmt.Sprintf("%d failed", total.failed)
		if exitCode == 0 {
			v.Why += ", although the script exited with status 0"
		}
	case exitCode != 0 && (empty == nil || exitCode != empty.emptyExit || brokenSetup().MatchString(output)):
		v.Why = fmt.Sprintf("exit status %d", exitCode)
	case masks && total.empty() && (brokenSetup().MatchString(output) || assertion().MatchString(output)):
		v.Why = "a command failed, although the script exited with status 0"
	case empty != nil:
		v.Status, v.Why = NoTests, empty.name+" ran no test: it found none, or all were skipped"
	default:
		if v.Status, v.Why = Passed, doubt(calls, reports, read); v.Why != "" {
			v.Status = NoTests
		}
	}
	if v.Status == Failed {
		v.Failures, v.Partial = readFailures(output, reports, read)
		neverRan := total.empty() && brokenSetup().MatchString(output)
		v.Partial = v.Partial || neverRan || cutShort(exitCode, total.failed, output) || stoppedEarly(calls, reports)
	}
	return v
}

// doubt returns why a script that exited with status 0 still proves nothing, or "".
func doubt(calls []call, reports map[*runner][]tally, read readFunc) string {
	due := map[*runner]int{}
	for _, c := range calls {
		if c.unheeded {
			return "the bash of macOS goes on after a failed [[ ]] or (( )) in a script file; end each with || exit 1"
		}
		r := c.runner()
		if file, source, ok := c.source(read); ok && r == nil {
			if r = runnerStartedBy(file, source); r == nil && len(reports) == 0 && onlyDefinesTests(file, source) {
				return file + " calls no test; run it with a test runner"
			}
		}
		if r == nil {
			continue
		}
		if !c.conditional && (!r.summed || due[r] == 0) {
			due[r]++
		}
		switch {
		case slices.ContainsFunc(c.args, func(arg string) bool { return slices.Contains(r.listFlags, arg) }):
			return r.name + " only listed or built its tests"
		case !c.decides:
			return "the script hides the exit status of " + r.name + "; let its failure end the script"
		case len(reports) == 0 || len(reports[r]) < due[r]:
			return r.name + " printed no summary: it ended early, found no test, or its output was thrown away"
		}
	}
	if !slices.ContainsFunc(calls, call.tests) {
		return "the script tests nothing that can make it fail; run tests or an assertion"
	}
	return ""
}
