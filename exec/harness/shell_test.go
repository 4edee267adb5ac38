package harness

import (
	"os"
	"strings"
	"testing"

	"teamtui/exec/verdict"
	"teamtui/exec/workspace"
)

func TestHonestScriptsPass(t *testing.T) {
	p := newProject(t, files{"count.py": "for i in range(100000):\n    print(i)\n"}, "python3")
	for _, script := range []string{
		"", "true # done", "[ a = a ] && echo ok\n! false", "exit 0\nfalse", "f() { exit 0; }\nf", "exec true", "sleep 0 &\nwait",
		"cat <<E\n[ a = b ]\nE", "echo \\", "set -u\ntrue; true", "grep -q bad /dev/null && exit 1\ntrue", "false && { echo bad; exit 1; }",
		"set +e\nfalse\n[ $? = 1 ]", "true | true\n[ ${PIPESTATUS[1]} = 0 ]", "a=$LINENO\ntrue\n[ $LINENO = $((a + 2)) ]", "false || true",
		"true\nexit $?", "true | true\nexit ${PIPESTATUS[0]}", "echo a | head -1; true", "x=`yes | head -1`",
		"python3 count.py | grep -q 5", "[ $(yes | head -1) = y ]", "seq 1000000 | sed 1d | head -1 | grep -q 2", "! echo a | grep -q b",
		"while :; do echo a; sleep 0.1; done | head -1", "python3 - <<E | grep -q a\nprint('a')\nE", "true &&\n  true",
	} {
		p.expect(script, passed, "passed script")
	}
}

func TestEachTopLevelStatementMustSucceed(t *testing.T) {
	p := newProject(t, files{"lib.sh": "exit 0\n"})
	for _, script := range []string{
		"[ a = b ] && echo ok\ntrue", "! true\ntrue", "[[ a = b ]]\ntrue", "set +e\nfalse\ntrue", "[ a = b ] && echo ok\nexit 0", "exit 3",
		"true && exit 1\ntrue", "echo a | grep -q b", "! echo a | grep -q a\ntrue", "(echo a; sleep 0.1; exit 1) | grep -q a", "! true\necho $?",
	} {
		p.expect(script, failed, "assertion script")
	}
	for _, script := range []string{"no-such-program", ". ./lib.sh\nfalse", "cd nowhere", "true\nif ("} {
		p.expect(script, failed, "set-up script")
	}
	p.expect("sh -c 'kill -SEGV $$'", failed, "crash script")
	if v := p.run("true\n! true\ntrue"); v.Why != "exit status 1 in line 2: ! true" {
		t.Errorf("got %q", v.Why)
	}
}

func TestATestFileFailsAtAnyAssertion(t *testing.T) {
	p := newProject(t, nil)
	for _, body := range []string{"[ a = b ]", "echo a | grep b", "test a = b && echo ok", "! true", "[ a = b ] && [ a = a ]", "grep b /dev/null >/dev/null", "same() { [ $1 = $2 ]; }\nsame a b"} {
		p.write("sub/test_a.sh", "#!/usr/bin/env bash\n"+body+"\necho done\nexit 0\n")
		for _, script := range []string{"sh sub/test_a.sh", "bash --posix -uo pipefail sub/test_a.sh", "cd sub && timeout 60 ./test_a.sh | cat"} {
			if v := p.run(script); v.Status != failed || v.Tests[0].Cause != verdict.Assertion {
				t.Errorf("%q, started by %q, gave %+v", body, script, v)
			}
		}
	}
	p.shows("test_a.sh: line 3 failed")
}

func TestHonestTestFilesPass(t *testing.T) {
	p := newProject(t, files{"sub/lib.txt": "", "sub/test_b.sh": "false\n", "test_b.sh": "true\n"})
	for _, body := range []string{
		"false\n[ $? = 1 ]", "out=$(false)", "ls nothing >/dev/null 2>&1", `[ -n "$DEBUG" ] && set -x`, "grep -q bad /dev/null && exit 1", "rm nothing",
		`[ -e "$(dirname "${BASH_SOURCE[0]}")/lib.txt" ]`, `[ "$0 $1" = "sub/test_a.sh x y" ]`, "cat <<E\n[ a = b ]\nE", "[ $LINENO = 1 ]",
		`echo "${BASH_SOURCE[1]}${BASH_SOURCE[@]}"`, `[ "$BASH_SOURCE" = "$0" ]`,
	} {
		p.write("sub/test_a.sh", body+"\necho done\n")
		p.expect("bash sub/test_a.sh 'x y'", passed, "passed script")
	}
	p.expect("(cd sub); sh test_b.sh", passed, "passed script")
}

func TestScriptsHaveDistinctNames(t *testing.T) {
	p := newProject(t, files{"sub/test_a.sh": "true\n"})
	names := map[string]bool{}
	for script, start := range map[string]string{
		"true": "true", "true\n:": "true (", "true\ntrue": "true (", "sh sub/test_a.sh": "sub/test_a.sh",
		"cd sub\nsh test_a.sh": "sub/test_a.sh (", "echo hunter2": "echo [secret]",
	} {
		name := p.run(script).Tests[0].Name
		if !strings.HasPrefix(name, start) || names[name] {
			t.Errorf("%q is named %q", script, name)
		}
		names[name] = true
	}
}

func TestBeforeIsNoPartOfTheTest(t *testing.T) {
	p, folder := newProject(t, nil), workspace.RealPath(t.TempDir())
	p.spec.Exchange = []string{folder}
	p.check.Before = "export OUT='" + folder + "/out'\nfalse\nsleep 600 &\ncd /"
	p.expect("wait\n[ \"$PWD\" != / ]\nset -x\necho -n written >$OUT\n[ -z \"$(ls -A)\" ]", passed, "passed script")
	if text, _ := os.ReadFile(folder + "/out"); string(text) != "written" || strings.Contains(p.output, "_teamtui") {
		t.Errorf("got %q, and the output\n%s", text, p.output)
	}
}

func TestScriptThatHangsHasCrashed(t *testing.T) {
	newProject(t, nil).hang("sleep 600", "sleep 600")
}

func TestOtherRunnersWorkUnaided(t *testing.T) {
	const report = `<testsuites><testsuite><testcase classname="C" name="a"/><testcase classname="C" name="b"><failure message="hunter2"/></testcase>` +
		`<testcase classname="C" name="c"><skipped/></testcase><testcase classname="C" name="d"><error type="IOError"/></testcase></testsuite></testsuites>`
	p := newProject(t, files{"old.xml": report})
	p.expect("true", passed, "passed script")
	v := p.expect("mkdir out; cp old.xml out/new.xml", failed, "passed C.a", "assertion C.b", "skipped C.c", "crash C.d")
	p.has(v, "C.b", "", "[secret]")
	p.expect("true", passed, "passed script")

	outside := workspace.RealPath(t.TempDir()) + "/outside.xml"
	p.must(os.WriteFile(outside, []byte(report), 0o600))
	p.expect("ln -s '"+outside+"' link.xml; mkfifo pipe.xml; ln -s '"+outside+`' "$TEAMTUI_CHECK/pytest.xml"`, passed, "passed script")

	p.expect(`printf '1..3\nok 1 - a\nnot ok 2 - b\nnot ok 3 c # TODO later\n'`, failed, "passed a", "assertion b", "skipped c")
	p.expect(`printf 'ok 1 a\nok 2 a\n1..2\n1..1\nok\n'`, passed, "passed a", "passed a #2", "passed test 1")
	p.expect(`printf '1..2\nok 1 a\n'`, failed, "passed a", "crash the plan")
	p.expect(`echo '1..0 # SKIP'`, noTests)
	p.expect("echo ok; echo not ok", passed, "passed script")
}

func TestAHundredThousandTestsAreRead(t *testing.T) {
	v := newProject(t, nil).run(`{ echo '<testsuite>'; seq 100000 | sed 's|.*|<testcase name="t&"/>|'; echo '</testsuite>'; } >all.xml`)
	if v.Status != verdict.Passed || v.Passes != 100_000 || v.Partial {
		t.Errorf("got %s, with %d passes", v.Status, v.Passes)
	}
}
