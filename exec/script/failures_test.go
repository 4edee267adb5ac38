package script

import (
	"slices"
	"strings"
	"testing"
)

func TestJudgeNamesFailuresInAnyFolder(t *testing.T) {
	for _, run := range recorded(t, "testdata/failures/runs.json") {
		output := strings.Join(run.Output, "\n")
		for _, output := range []string{output, strings.NewReplacer("\n", "\r\n", "/home/ann/app", "/srv/my app").Replace(output)} {
			v := Judge(run.Script, run.Exit, output, reader(run.Files))
			if v.Status != run.Status || v.Tests != run.Tests || v.Partial != run.Partial || !slices.Equal(v.Failures, run.Failures) {
				t.Errorf("%s: %+v, want %s, %q, partial %v", run.Name, v, run.Status, run.Failures, run.Partial)
			}
		}
	}
}

func unittestOutput(failure, counts string) string {
	return strings.Repeat("=", 70) + "\nFAIL: " + failure + "\nRan 2 tests in 0.001s\n\nFAILED (" + counts + ")\n"
}

func TestJudgeSaysWhenFailuresMayBeMissing(t *testing.T) {
	one := unittestOutput("test_a (m.A)", "failures=1")
	const mocha = "  0 passing (2ms)\n  1 failing\n\n  1) top:\n     Error: no\n"
	const twice = "python -m unittest a || failed=1\npython -m unittest b || failed=1\nexit ${failed:-0}"
	files := reader(map[string]string{"package.json": `{"scripts": {"test": "mocha --bail"}}`})
	for _, c := range []struct {
		script, output string
		exit           int
		partial        bool
	}{
		{"make test", one, 2, false},
		{"make test", one, 137, true},
		{"make test", "[… 900 bytes left out …]\n" + one, 2, true},
		{"make test", unittestOutput("test_a (m.A)", "failures=2"), 2, true},
		{"./prog\npython -m unittest", one, 1, false},
		{"python -m unittest\n./prog", one, 1, true},
		{twice, one + one, 1, false},
		{twice, one, 1, true},
		{"make test", "No module named 'x'\n" + strings.Replace(one, "2 tests", "1 test", 1), 2, true},
		{"go test ./...", "FAIL\tm [setup failed]\nFAIL\n", 1, true},
		{"npm test", mocha, 1, true},
		{"npm test -- --no-bail", mocha, 1, false},
	} {
		if v := Judge(c.script, c.exit, c.output, files); v.Partial != c.partial || len(v.Failures) == 0 {
			t.Errorf("%q, %q: %+v, want partial %v", c.script, c.output, v, c.partial)
		}
	}
}

func TestFailureNamesLeaveOutTheRun(t *testing.T) {
	output := unittestOutput("test_a (m.A) (f='/home/ann/app/t/in.txt', o=<O at 0x7f01>, t='/tmp/x1', url='/users/1')", "failures=1")
	got := Judge("make test", 1, output, reader(map[string]string{"t/in.txt": ""})).Failures
	if want := "m.A.test_a (f='t/in.txt', o=<O at …>, t='…', url='/users/1')"; !slices.Equal(got, []string{want}) {
		t.Errorf("%q, want %q", got, want)
	}
}

func TestCompare(t *testing.T) {
	failed := func(partial bool, names ...string) Verdict {
		return Verdict{Status: Failed, Failures: names, Partial: partial}
	}
	for _, c := range []struct {
		before, after Verdict
		old, fresh    string
		sure          bool
	}{
		{failed(false, "a", "b"), failed(false, "b", "c"), "b", "c", true},
		{failed(true, "a"), failed(false, "a", "b"), "a", "b", true},
		{failed(false, "a"), failed(true, "a"), "a", "", false},
		{failed(false), failed(false), "", "", false},
		{failed(true), Verdict{Status: Passed}, "", "", true},
		{Verdict{Status: Passed}, Verdict{Status: NoTests}, "", "", false},
	} {
		old, fresh, sure := Compare(c.before, c.after)
		if strings.Join(old, " ") != c.old || strings.Join(fresh, " ") != c.fresh || sure != c.sure {
			t.Errorf("%+v, then %+v: %q, %q, %v", c.before, c.after, old, fresh, sure)
		}
	}
}
