package stories

import (
	"fmt"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestAFixLoopThatGetsNowhereIsHandedBack(t *testing.T) {
	var changing []string
	for i := range 9 {
		changing = append(changing, file("greet.sh", fmt.Sprintf("echo oops%c >&2\n", 'a'+i)))
	}
	for cause, c := range map[string]struct {
		fixes  []string
		rounds int
	}{"the same failure came back": {[]string{badCode}, 2}, "still fails after 4 rounds": {changing, 4}} {
		t.Run(cause, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(badCode), "fix": says(c.fixes...)})
			contains(t, w.unattended(1, "greet me").stopReason(), "Handed back", cause, "resume")
			w.called("fix", c.rounds)
			w.called("review", 0)
		})
	}
}

func TestAHintTakesHandedBackWorkOn(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode), "fix": says(badCode, badCode, goodCode)})
	w.unattended(1, "greet me")
	w.unattended(0, "--resume", "last", "say hello instead")
	contains(t, w.called("fix", 3)[2].Last(), "say hello instead", "0 of 1 check")
}

func TestTheEngineerCannotRewriteATestWithABlock(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode), "fix": says(file("./test_greet.sh", "true\n"), goodCode)})
	w.unattended(0, "greet me")
	contains(t, w.called("fix", 2)[1].Last(), "test_greet.sh is refused", "## Dispute")
	w.holds("test_greet.sh", "sh greet.sh | grep hello\n")
}

func TestATestWrittenByBothIsQAsInEitherOrder(t *testing.T) {
	for _, order := range [][]string{{"code", "tests"}, {"tests", "code"}} {
		t.Run(order[0]+" first", func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(goodCode + file("test_greet.sh", "true\n")), "tests": says(tests + file("greet.sh", "stub\n"))})
			r := w.start("--gates", "every", "greet me")
			r.approve("spec")
			first, second := r.gate(order[0]), r.gate(order[1])
			r.decide(first, "approve", "")
			r.await("handoff")
			r.decide(second, "approve", "")
			r.approve("check", "review")
			r.ends(0)
			w.holds("test_greet.sh", "sh greet.sh | grep hello\n")
			w.holds("greet.sh", "echo hello\n")
		})
	}
}

func TestATestChangedByACommandIsNeverAPass(t *testing.T) {
	// Moving the folder gets around a read-only file.
	const swap, test = "mv tests old && mkdir tests && echo 'test -f greet.sh' > tests/greet.sh", "sh greet.sh | grep hello\n"
	for name, fix := range map[string][]scripted.Reply{
		"set-up": says(command(swap)), "tool": {runs(swap), {Text: badCode}}, "check": says(file("greet.sh", swap+"; true\n")),
	} {
		t.Run(name, func(t *testing.T) {
			w := newProject(t, scripted.Script{"code": says(badCode), "tests": says(file("tests/greet.sh", test) + check("sh greet.sh; sh tests/greet.sh")), "fix": fix})
			contains(t, w.unattended(1, "greet me").stopReason(), "Handed back")
			w.holds("tests/greet.sh", test)
		})
	}
}

func TestACheckThatProvesNothingIsNoPass(t *testing.T) {
	needsPython(t)
	for name, script := range map[string]string{"no tests": "python -m unittest", "piped failure": "sh test_greet.sh | tail -1"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(badCode), "tests": says(testFile + check(script)), "fix": says(badCode)})
			contains(t, w.unattended(1, "greet me").stopReason(), "Handed back")
		})
	}
}

func TestWorkWithoutACheckIsNoPass(t *testing.T) {
	w := newWorld(t, scripted.Script{"tests": says(testFile)})
	contains(t, w.unattended(1, "greet me").gate("accept").Text, "There is no check", "**AC1** no check")
	contains(t, w.called("tests", 2)[1].Last(), "check is missing")
}

func TestEvidenceGoesStaleWithTheFilesItRanOn(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(file("greet.sh", "echo hello; date >> visits.txt\n"))})
	w.write(".gitignore", "*.log\r\n")
	w.unattended(0, "greet me")

	w.write("debug.log", "ignored")
	w.holds("visits.txt", absent)
	w.unattended(0, "--resume", "last")

	r := w.start("--resume", "last")
	fresh := r.gate("accept")
	w.write("greet.sh", "echo goodbye\n")
	r.decide(fresh, "approve", "")
	contains(t, r.gate("accept").Text, "**AC1** stale")
	r.ends(1)
	w.unattended(1, "--resume", "last")
}

func TestChangesToExistingTestsAndTheirConfigurationAreFlagged(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + file("tests/test_old.py", "pass\n") + file("conftest.py", "pass\n"))})
	w.write("tests/test_old.py", "assert False\n")
	contains(t, w.unattended(0, "greet me, and mend test_old.py").gate("accept").Text, "existing tests: tests/test_old.py", "how tests run: conftest.py")
}

func TestAnUnattendedCommandTimesOutAndTheRoleGetsItsOutput(t *testing.T) {
	for name, script := range map[string]string{"input": "printf 'Your %s? ' name; read name", "loop": "printf 'Your %s? ' name; while :; do sleep 1; done"} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(goodCode + command(script))})
			w.env = append(w.env, "TEAMTUI_COMMAND_TIMEOUT=5s")
			w.unattended(0, "greet me")
			contains(t, w.called("fix", 1)[0].Last(), "Your name?", "timed out")
		})
	}
}

func TestOfAFloodTheRoleGetsHeadAndTail(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + command("seq 1000001 4000000; exit 1"))})
	w.unattended(0, "greet me")
	prompt := w.called("fix", 1)[0].Last()
	contains(t, prompt, "1000002", "3999999", "left out")
	if len(prompt) > 10_000 {
		t.Errorf("the prompt has %d bytes", len(prompt))
	}
}

func TestTheEngineerCannotReplaceACheckThatQAGaveToo(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode + check("sh test_greet.sh")), "fix": says(check("sh greet.sh | grep bye"))})
	r := w.start("--gates", "every", "greet me")
	r.approve("spec", "code", "tests", "check", "fix")
	contains(t, r.gate("check").Text, "1 of 2 checks passed")
}

func TestEditingOnePartOfAHandoffDoesNotUnlockQAsTest(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(badCode + file("notes.txt", "x\n") + file("test_greet.sh", "sh greet.sh | grep goodbye\n"))})
	r := w.start("--gates", "every", "greet me")
	r.approve("spec")
	code := r.gate("code")
	r.approve("tests")
	r.handedOn("tests")
	r.send(map[string]any{"gate": code.ID, "decision": "approve", "except": []string{"notes.txt"}})
	contains(t, r.gate("check").Text, "0 of 1")
}

func TestAnEarlierCheckProvesNoRewordedCriterion(t *testing.T) {
	w := newWorld(t, scripted.Script{
		"spec": says(spec, strings.Replace(spec, "it prints hello", "it prints the date", 1)), "tests": says(tests, file("test_date.sh", "false\n")),
	})
	r := w.start("--gates", "none", "greet me")
	r.approve("accept")
	r.ends(0)
	contains(t, w.start("--resume", "last", "print the date").gate("accept").Text, "**AC1** no check")
	contains(t, w.calls("tests")[2].Last(), "check is missing")
}

func TestASourceFileSavedDuringACheckStillCounts(t *testing.T) {
	wait := pause{t.TempDir()}
	w := newProject(t, scripted.Script{"tests": says(testFile + check(wait.String()+"; sh test_greet.sh"))})
	r := w.start(wait.flags("greet me")...)
	wait.during(w, func() { w.write("lib.sh", "true\n") })
	r.ends(0)
	w.write("lib.sh", "exit 1\n")
	w.unattended(1, "--resume", "last")
}

func TestATestThatDoesNotParseGoesBackToQA(t *testing.T) {
	needsPython(t)
	w := newWorld(t, scripted.Script{"tests": says(file("test_it.py", "from os import ...\n")+check("python test_it.py"), file("test_it.py", "import subprocess\nassert subprocess.getoutput('sh greet.sh') == 'hello'\n"))})
	w.unattended(0, "greet me")
	w.called("fix", 0)
}
