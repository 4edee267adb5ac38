package harness

import (
	"strings"

	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
)

// ctestLog is read where the hook is passed by, as `make test` does.
const ctestLog = "Testing/Temporary/LastTest.log"

var (
	ctestEntry = lazy.Regexp(`(?m)^Test (Passed|Failed|Pass Reason|Fail Reason)[.:]$|^"(.*)" end time: `)
	ctestWhy   = lazy.Regexp(`(?m)^\s+\d+ - (.+) \(([\w ]+)\)(?: .*)?$`)
)

func (l *log) readCTest(r *report, text string) {
	cases, _ := junitCases(text)
	for _, one := range cases {
		test := one.result()
		test.Name = one.Name
		r.tests = append(r.tests, test)
	}
	l.explainCTest(r.tests)
}

func readCTestLog(text string) (tests []verdict.Test) {
	status := verdict.Failed
	for _, m := range ctestEntry().FindAllStringSubmatch(text, -1) {
		if m[1] == "" {
			tests = append(tests, verdict.Test{Name: m[2], Status: status})
		}
		if status = verdict.Failed; strings.HasPrefix(m[1], "Pass") {
			status = verdict.Passed
		}
	}
	return tests
}

// explainCTest takes from the summary how each program ended, which neither report tells.
func (l *log) explainCTest(tests []verdict.Test) {
	endings := map[string]string{}
	for _, m := range ctestWhy().FindAllStringSubmatch(l.output, -1) {
		endings[m[1]] = m[2]
	}
	for i := range tests {
		switch test, ending := &tests[i], endings[tests[i].Name]; {
		case ending == "Skipped" || ending == "Disabled":
			test.Status, test.Message = verdict.Skipped, ""
		case ending == "Not Run" || ending == "BAD_COMMAND":
			*test = failedTest(test.Name, verdict.SetUp, "its program did not start")
		case test.Status != verdict.Failed:
		case ending == "" || ending == "Failed" || strings.HasSuffix(ending, "aborted"):
			test.Cause, test.Message = verdict.Assertion, ending
		default:
			test.Cause, test.Message = verdict.Crash, ending
		}
	}
}
