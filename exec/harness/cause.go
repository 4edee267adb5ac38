package harness

import (
	"slices"

	"teamtui/exec/script"
	"teamtui/exec/verdict"
	"teamtui/internal/lazy"
)

// The kinds of error that the hooks tell apart. Any other is an ordinary exception.
const (
	kindAssertion = "assertion"
	kindRaised    = "raised" // by a raise statement in its innermost frame
	kindCrash     = "crash"
	kindSetUp     = "set-up"
)

// A frame is the path of a file, or one of these.
const (
	inlineFrame  = "-" // code in the check's own text
	unknownFrame = "?" // code under test
)

// owner is whose code a frame runs.
type owner int

const (
	library owner = iota
	testCode
	testedCode
)

var dependency = lazy.Regexp(`(?:^|/)(?:(?:site|dist)-packages|node_modules|vendor|\.?venv|\.yarn)/`)

func (c Check) isTest(file string) bool {
	return script.IsTest(file) || script.IsTestConfig(file) || slices.Contains(c.Kept, file)
}

// ownerOf takes the file of the test that is running for a test, whatever its name.
func (l *log) ownerOf(frame, testFile string) owner {
	switch file := l.relative(frame); {
	case frame == inlineFrame:
		return testCode
	case frame == unknownFrame:
		return testedCode
	case file == "" || dependency().MatchString(file):
		return library
	case file == testFile || l.isTest(file):
		return testCode
	}
	return testedCode
}

// causeOf goes by the innermost frame of the project's own, which is the last.
func (l *log) causeOf(kind, testFile string, frames []string) verdict.Cause {
	switch kind {
	case kindSetUp:
		return verdict.SetUp
	case kindCrash:
		return verdict.Crash
	}
	for i, frame := range slices.Backward(frames) {
		if who := l.ownerOf(frame, testFile); who == testedCode {
			return verdict.Crash
		} else if who == testCode {
			if kind == kindRaised && i == len(frames)-1 {
				return verdict.Assertion
			}
			break
		}
	}
	if kind == kindAssertion {
		return verdict.Assertion
	}
	return verdict.SetUp
}

// noteExit heeds an exit that code under test made while a test was calling it.
func (l *log) noteExit(failed bool, frames []string) {
	isCalled, who := false, library
	for _, frame := range frames {
		if next := l.ownerOf(frame, ""); next != library {
			isCalled, who = isCalled || next == testCode, next
		}
	}
	if !isCalled || who != testedCode {
		return
	}
	end := death{l.step, verdict.Crash, "the code under test exited before the test reached its end"}
	if l.deaths = append(l.deaths, end); !failed {
		end.cause = verdict.SetUp
		l.quit, l.quitIn = &end, append(l.quitIn, l.relative(frames[0]))
	}
}

var (
	// brokenSetUp is what shells, compilers and build tools print, which leave no report.
	brokenSetUp = lazy.Regexp(`(?m)(?:command not found|: not found|: No such file or directory|: Permission denied)$|: syntax error|can't open file|No module named |` +
		`^(?:E +)?(?:Import|Syntax|Indentation)Error\b|Cannot find module |^error(?:\[E\d+\]: |: could not compile)|error TS\d+|:\d+(?::\d+)?: (?:fatal )?error\b|` +
		`\.go:\d+:\d+: |undefined reference|Undefined symbols|CMake Error|COMPILATION ERROR|Compilation failed|No rule to make target|Missing script|` +
		`(?:pytest|unittest): error: |BUILD FAIL|Failed to execute goal|Could not find or load main class`)
	crashed = lazy.Regexp(`(?m)^panic: |^fatal error: |panicked at |^Exception in thread |Segmentation fault|Floating point exception|Bus error|Sanitizer:`)
)

// causeOfExit tells why a program that left no report ended with a status.
func causeOfExit(status int, output string) verdict.Cause {
	const notExecutable, notFound, timedOut, signalled, aborted = 126, 127, 124, 128, 134
	switch {
	case status == notExecutable || status == notFound || brokenSetUp().MatchString(output):
		return verdict.SetUp
	case status == timedOut || status > signalled && status < signalled+32 && status != aborted || crashed().MatchString(output):
		return verdict.Crash
	}
	return verdict.Assertion
}
