package harness

import (
	"strings"
	"testing"
	"unicode/utf8"

	"teamtui/exec/script"
	"teamtui/exec/verdict"
)

func FuzzReports(f *testing.F) {
	for _, seed := range []string{
		"root\t/w\nstep\t0\nbegin\t1\tpytest\nstart\t1\t/w/t.py\t::a\ntest\t1\t/w/t.py\t::a\tfailed\traised\tno\t/w/c.py\nexit\t0\t-\t?\nscript\t1\t\t\tpassed\ndied\nend\t1\n",
		`{"Action":"run","Package":"c","Test":"TestA"}` + "\n" + `{"Action":"output","Package":"c","Test":"TestA","Output":"panic: x\n\t/w/c.go:1\n"}` + "\n" + `{"Action":"fail","Package":"c"}`,
		"  Running unittests src/lib.rs (t/c-0123456789abcdef)\n\nrunning 1 test\ntest a ... FAILED\n---- a stdout ----\nthread 'a' panicked at src/lib.rs:1:1:\nno\n",
		`<testsuite><testcase classname="C" name="a" file="../x"><failure type="E">at c.C.a(C.java:1)</failure></testcase></testsuite>`,
		"1..2\nok 1 - a # SKIP\nBail out!\n", "Test Passed.\n\"a\" end time: now\n  1 - a (SEGFAULT)\n",
	} {
		f.Add(seed, 1)
	}
	check := Check{Script: "a\nb", Read: func(string) (string, bool) { return "", false }, List: func(string) []string { return nil }, Mask: strings.Clone}
	shell := makeStrict(check.Script)
	f.Fuzz(func(t *testing.T, text string, status int) {
		l := &log{Check: check, output: text}
		l.readEvents(text)
		for _, read := range []func(*report, string){l.readGo, l.readCargo, l.readCTest, l.readBats, func(r *report, text string) { l.readJUnit(r, "r.xml", text) }} {
			r := &report{runner: junitRunner, ended: true}
			if read(r, text); len(r.tests) > 0 {
				l.reports = append(l.reports, r)
			}
		}
		l.addUnaided([]report{{runner: ctestRunner, tests: readCTestLog(text), ended: true}})
		v := l.judge(shell, Ending{ExitCode: status, Output: text})
		if v.Status == verdict.Passed && (status != 0 || v.Passes == 0 || len(v.Named(verdict.Failed)) > 0) {
			t.Errorf("status %d gave %+v", status, v)
		}
		names := map[string]bool{}
		for _, test := range v.Tests {
			if names[test.Name] || !utf8.ValidString(test.Name+test.Message) || (test.Cause != "") != (test.Status == verdict.Failed) {
				t.Errorf("got %+v", test)
			}
			names[test.Name] = true
		}
	})
}

func FuzzStrictKeepsLinesAndSyntax(f *testing.F) {
	for _, seed := range []string{"a && ! b | head -1 &\nPYTHONPATH=src bin/go test", "<f cat <<E | grep -q x\n$(a | head)\nE\nexit $?", "f() { a; }\nif"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, source string) {
		source = strings.TrimRight(source, "\\\r\n") // a statement that is left open is no script
		s := makeStrict(source)
		added := strings.Count(s.text, "\n") - strings.Count(source, "\n")
		if _, parses := script.Statements(s.text); s.whole && (!parses || added != 2) || !s.whole && added != 0 {
			t.Errorf("%q became %q", source, s.text)
		}
	})
}
