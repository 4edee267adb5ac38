package harness

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
)

var (
	tapLine = lazy.Regexp(`(?m)^(?:1\.\.(\d+)(?: *#.*)?|(ok|not ok)\b(?: +(\d+))?(?: +-)?(.*?)(?: +# *(?i:(skip|todo)\w*:?) *(.*)| +# (?:in |time=).*)?|(Bail out!.*))$`)
	leftOut = lazy.Regexp(`(?m)^\[… .* left out …\]$`)
)

// readTAP finds the streams in an output by their plans, and takes no notice of their indented subtests.
func readTAP(output string) (reports []report) {
	r, planned := report{runner: tapRunner, ended: true}, -1
	finish := func() {
		if r.partial = len(r.tests) < planned; r.partial && !leftOut().MatchString(output) && !r.has(verdict.Failed) {
			r.tests = append(r.tests, failedTest("the plan", verdict.Crash, fmt.Sprintf("only %d of %d tests ran", len(r.tests), planned)))
		}
		reports, r, planned = append(reports, r), report{runner: tapRunner, ended: true}, -1
	}
	for _, m := range tapLine().FindAllStringSubmatch(output, -1) {
		if m[1] != "" {
			if planned >= 0 && len(r.tests) > 0 {
				finish()
			}
			planned, _ = strconv.Atoi(m[1])
		} else {
			if m[3] == "1" && planned < 0 {
				r.tests = nil // what came before only looked like TAP
			}
			r.tests = append(r.tests, tapResult(m, len(r.tests)+1))
		}
		if planned >= 0 && (len(r.tests) >= planned || m[1] != "" && len(r.tests) > 0) {
			finish()
		}
	}
	if planned >= 0 && len(r.tests) > 0 {
		finish()
	}
	return reports
}

func tapResult(m []string, number int) verdict.Test {
	name := cmp.Or(strings.TrimSpace(m[4]), fmt.Sprint("test ", number))
	switch {
	case m[7] != "":
		return failedTest("the plan", verdict.SetUp, m[7])
	case m[5] != "":
		return verdict.Test{Name: name, Status: verdict.Skipped, Message: m[6]}
	case m[2] == "ok":
		return verdict.Test{Name: name, Status: verdict.Passed}
	}
	return failedTest(name, verdict.Assertion, "")
}
