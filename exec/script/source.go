package script

import (
	"regexp"
	"strings"
)

var (
	javaScriptFile = regexp.MustCompile(`\.[cm]?[jt]s$`)
	startsUnittest = regexp.MustCompile(`(?m)^[^#\n]*\b(?:unittest\.main|TextTestRunner)\(`)
	startsPytest   = regexp.MustCompile(`(?m)^[^#\n]*\bpytest\.main\(`)
	importsNode    = regexp.MustCompile(`['"]node:test['"]`)

	commentOrString = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''|(?m:^[ \t]*(?:#|//)[^\n]*)`)
	pythonTest      = regexp.MustCompile(`(?m)^[ \t]*(?:async )?def test`)
	// pythonWork is an unindented statement that can run a test: an assertion, a loop or a call.
	pythonWork  = regexp.MustCompile(`(?m)^(?:assert\b|for |while |with |raise |(?:sys\.exit|asyncio\.run|\w+)\(|\w+\(?\)?\.test)`)
	pythonSetup = regexp.MustCompile(`(?m)^(?:print\((?:'[^'\n]*'|"[^"\n]*")\)|pass)[ \t\r]*$`)
	pythonMain  = regexp.MustCompile(`(?m)^(?:if __name__ .*|try):[ \t\r]*\n((?:[ \t].*\n?|\r?\n)*)`)
	margin      = regexp.MustCompile(`(?m)^[ \t]+`)

	javaScriptTest   = regexp.MustCompile(`(?m)(?:^|[^.\w])(?:test|it|describe|suite)(?:\.\w+)?\(|\bfunction test`)
	javaScriptAssert = regexp.MustCompile(`\bassert(?:\.\w+)*\(`)
)

// runnerStartedBy returns the test runner that a source file starts itself, or nil.
func runnerStartedBy(file, source string) *runner {
	switch {
	case !IsTest(file):
		return nil // a program may start its tests only on request
	case startsUnittest.MatchString(source):
		return unittest
	case startsPytest.MatchString(source):
		return pytest
	case importsNode.MatchString(source):
		return nodeTest
	}
	return nil
}

// onlyDefinesTests reports whether running a file calls none of its tests.
func onlyDefinesTests(file, source string) bool {
	code := commentOrString.ReplaceAllString(strings.TrimPrefix(source, "\ufeff"), "")
	if strings.TrimSpace(code) == "" {
		return true
	}
	if !strings.HasSuffix(file, ".py") || !pythonTest.MatchString(code) || !IsTest(file) && !strings.Contains(code, "assert") {
		return false
	}
	for _, m := range pythonMain.FindAllStringSubmatch(code, -1) {
		if strings.Contains(pythonSetup.ReplaceAllString(margin.ReplaceAllString(m[1], ""), ""), "(") {
			return false
		}
	}
	return !pythonWork.MatchString(pythonSetup.ReplaceAllString(code, ""))
}

// isAssertScript reports whether JavaScript asserts directly, with no test runner.
func isAssertScript(source string) bool {
	code := commentOrString.ReplaceAllString(source, "")
	return javaScriptAssert.MatchString(code) && !javaScriptTest.MatchString(code)
}
