package script

import (
	"strings"

	"teamtui/internal/lazy"
)

var (
	javaScriptFile = lazy.Regexp(`\.[cm]?[jt]s$`)
	startsUnittest = lazy.Regexp(`(?m)^[^#\n]*\b(?:unittest\.main|TextTestRunner)\(`)
	startsPytest   = lazy.Regexp(`(?m)^[^#\n]*\bpytest\.main\(`)
	importsNode    = lazy.Regexp(`['"]node:test['"]`)

	commentOrString = lazy.Regexp(`(?s)""".*?"""|'''.*?'''|(?m:^[ \t]*(?:#|//)[^\n]*)`)
	pythonTest      = lazy.Regexp(`(?m)^[ \t]*(?:async )?def test`)
	// pythonWork is an unindented statement that can run a test: an assertion, a loop or a call.
	pythonWork  = lazy.Regexp(`(?m)^(?:assert\b|for |while |with |raise |(?:sys\.exit|asyncio\.run|\w+)\(|\w+\(?\)?\.test)`)
	pythonSetup = lazy.Regexp(`(?m)^(?:print\((?:'[^'\n]*'|"[^"\n]*")\)|pass)[ \t\r]*$`)
	pythonMain  = lazy.Regexp(`(?m)^(?:if __name__ .*|try):[ \t\r]*\n((?:[ \t].*\n?|\r?\n)*)`)
	margin      = lazy.Regexp(`(?m)^[ \t]+`)

	javaScriptTest   = lazy.Regexp(`(?m)(?:^|[^.\w])(?:test|it|describe|suite)(?:\.\w+)?\(|\bfunction test`)
	javaScriptAssert = lazy.Regexp(`\bassert(?:\.\w+)*\(`)
)

// runnerStartedBy returns the test runner that a source file starts itself, or nil.
func runnerStartedBy(file, source string) *runner {
	switch {
	case !IsTest(file):
		return nil // a program may start its tests only on request
	case startsUnittest().MatchString(source):
		return unittest
	case startsPytest().MatchString(source):
		return pytest
	case importsNode().MatchString(source):
		return nodeTest
	}
	return nil
}

// onlyDefinesTests reports whether running a file calls none of its tests.
func onlyDefinesTests(file, source string) bool {
	code := commentOrString().ReplaceAllString(strings.TrimPrefix(source, "\ufeff"), "")
	if strings.TrimSpace(code) == "" {
		return true
	}
	if !strings.HasSuffix(file, ".py") || !pythonTest().MatchString(code) || !IsTest(file) && !strings.Contains(code, "assert") {
		return false
	}
	for _, m := range pythonMain().FindAllStringSubmatch(code, -1) {
		if strings.Contains(pythonSetup().ReplaceAllString(margin().ReplaceAllString(m[1], ""), ""), "(") {
			return false
		}
	}
	return !pythonWork().MatchString(pythonSetup().ReplaceAllString(code, ""))
}

// isAssertScript reports whether JavaScript asserts directly, with no test runner.
func isAssertScript(source string) bool {
	code := commentOrString().ReplaceAllString(source, "")
	return javaScriptAssert().MatchString(code) && !javaScriptTest().MatchString(code)
}
