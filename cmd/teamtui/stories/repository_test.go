package stories

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"testing"

	"teamtui/exec/project"
	"teamtui/internal/scripted"
)

const (
	brokenSum = "def add(a, b):\n    return a - b\n\n\ndef neg(a):\n    return -a\n"
	ownTests  = "import unittest\nfrom calc import neg\n\n\nclass T(unittest.TestCase):\n" +
		"    def test_neg(self):\n        self.assertEqual(neg(1), -1)\n\n    def test_old(self):\n        self.fail('long broken')\n"
)

var mendedSum = strings.Replace(brokenSum, "a - b", "a + b", 1)

// newRepository holds a bug, and tests of its own of which one has long failed.
func newRepository(t *testing.T, script scripted.Script) *world {
	t.Helper()
	needsPython(t)
	if script["tests"] == nil {
		script["tests"] = says(check(`python -c 'from calc import add; assert add(1, 2) == 3'`))
	}
	w := newWorld(t, script)
	w.write("calc.py", brokenSum)
	w.write("test_calc.py", ownTests)
	return w
}

func (w *world) git(args ...string) string {
	w.t.Helper()
	if _, err := osexec.LookPath("git"); err != nil {
		w.t.Skip("needs git")
	}
	output, err := osexec.Command("git", append([]string{"-C", w.dir}, args...)...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("git %q: %v: %s", args, err, output)
	}
	return string(output)
}

func TestOldFailuresAreToldFromNewOnes(t *testing.T) {
	w := newRepository(t, scripted.Script{
		"code": says(file("calc.py", strings.Replace(mendedSum, "-a", "a", 1))), "fix": says(file("calc.py", mendedSum)),
	})
	text := w.unattended(0, "add is wrong in calc.py").gate("accept").Text
	contains(t, text, "no new failures", "failed before the change too", "test_old", "**AC1** passed")
	_, fresh, _ := strings.Cut(w.called("fix", 1)[0].Last(), "new failures: ")
	fresh, _, _ = strings.Cut(fresh, ";")
	contains(t, fresh, "test_neg")
	lacks(t, fresh, "test_old")
}

func TestTheRepositorysTestsPassAGateAndSkipAChangeToProse(t *testing.T) {
	w := newRepository(t, scripted.Script{"code": says(file("calc.py", mendedSum), file("README.md", "Hello\n"))})
	contains(t, strings.Join(w.start("@engineer mend add in calc.py").gate("code").Commands, ""), "unittest")
	same(t, w.start("@engineer write a README").gate("code").Commands)
}

func TestACheckThatPassedBeforeProvesNothing(t *testing.T) {
	w := newRepository(t, scripted.Script{
		"code": says(file("calc.py", mendedSum)), "tests": says(file("check_add.py", "from calc import add\nassert add(1, 0) == 1\n") + check("python check_add.py")),
	})
	contains(t, w.unattended(1, "add is wrong in calc.py").gate("accept").Text, "**AC1** unproven", "do not show the bug")
	contains(t, w.called("tests", 2)[1].Last(), "AC1", "old code")
	w.holds("calc.py", mendedSum)
}

func TestLintCatchesWhatNoTestReachesBeforeReview(t *testing.T) {
	needsPython(t)
	w := newWorld(t, scripted.Script{"code": says(goodCode + file("extra.py", "def f(:\n")), "fix": says(file("extra.py", "def f():\n    pass\n"))})
	w.unattended(0, "greet me")
	contains(t, w.called("fix", 1)[0].Last(), "lint", "extra.py")
	w.called("review", 1)
}

func TestQAReadsTheFilesAsTheyWereBefore(t *testing.T) {
	hold := make(chan struct{})
	w := newRepository(t, scripted.Script{"code": says(file("calc.py", mendedSum)), "tests": {
		{Hold: hold, Calls: []scripted.Call{{Name: "read_file", Arguments: `{"path":"calc.py"}`}}}, {Text: check(`python -c 'from calc import add; assert add(1, 2) == 3'`)},
	}})
	r := w.start("--gates", "none", "add is wrong in calc.py")
	r.handedOn("code")
	close(hold)
	r.ends(0)
	contains(t, w.called("tests", 2)[1].Last(), "a - b")
}

func TestFilesAreDeletedRenamedAndApprovedOneByOne(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says("```files\ndelete old.txt\ndelete keep.txt\nrename run.txt -> bin/run.txt\n```")})
	for _, name := range []string{"old.txt", "keep.txt", "run.txt"} {
		w.write(name, name)
	}
	if err := os.Chmod(filepath.Join(w.dir, "run.txt"), 0o750); err != nil {
		t.Fatal(err)
	}
	r := w.start("@engineer tidy up")
	gate := r.gate("code")
	contains(t, gate.Text, "delete old.txt", "rename run.txt -> bin/run.txt")
	r.send(map[string]any{"gate": gate.ID, "decision": "approve", "except": []string{"keep.txt"}})
	r.ends(0)
	for path, want := range map[string]string{"old.txt": absent, "run.txt": absent, "keep.txt": "keep.txt", "bin/run.txt": "run.txt"} {
		w.holds(path, want)
	}
	if info, err := os.Stat(filepath.Join(w.dir, "bin/run.txt")); err != nil || info.Mode().Perm() != 0o750 {
		t.Errorf("the renamed file: %v, %v", info, err)
	}
}

func TestARequestComesFromAFileOrStandardInputWithItsAttachments(t *testing.T) {
	w := newWorld(t, nil)
	w.write("src/日志.txt", "the attached line\n")
	w.write("bug.txt", "\ufeffIt crashes at @property.\r\n见 @src/日志.txt，谢谢\r\n")
	w.write("gbk.txt", "\xc4\xe3\xba\xc3")
	w.write(".env", "A=b\n")
	w.unattended(0, "--file", "bug.txt")
	if _, status := w.plain(w.read("bug.txt"), "run", "-"); status != 3 {
		t.Errorf("exit status %d", status)
	}
	for _, call := range w.called("spec", 2) {
		contains(t, call.Last(), "It crashes at @property.\n见", "the attached line")
	}
	contains(t, w.unattended(2, "--file", "gbk.txt").stopReason(), "UTF-8")
	contains(t, w.unattended(2, "explain @.env").stopReason(), "protected")
}

func TestAnElidedFileGoesBackAndTheOriginalIsUntouched(t *testing.T) {
	original := strings.Repeat("x = 1\n", 200)
	w := newWorld(t, scripted.Script{"code": says(file("big.py", "x = 2\n# ... rest unchanged ...\n"))})
	w.write("big.py", original)
	same(t, w.unattended(3, "@engineer change x").gate("code").Files)
	w.called("code", 3)
	w.holds("big.py", original)
}

func TestAFollowUpAmendsTheSpecAndKeepsTheEarlierChecks(t *testing.T) {
	w := newWorld(t, scripted.Script{
		"code":  says(goodCode, file("greet.sh", "echo bye\n")),
		"tests": says(tests, check("sh greet.sh | grep bye")),
		"fix":   says(file("greet.sh", "echo hello; echo bye\n")),
	})
	r := w.start("--gates", "none", "greet me")
	r.approve("accept")
	r.ends(0)
	contains(t, w.unattended(0, "--resume", "last", "also say bye").gate("accept").Text, "2 of 2 checks passed")
	contains(t, string(w.called("spec", 2)[1].Body), "it prints hello", "also say bye")
	contains(t, w.called("fix", 1)[0].Last(), "sh test_greet.sh")
}

func TestACommitHoldsJustTheTeamsChanges(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + command("echo made > made.txt; rm gone.txt"))})
	w.write("gone.txt", "x\n")
	w.write("mine.txt", "1\n")
	w.initGit()
	w.git("add", ".")
	w.git("commit", "-qm", "start")
	w.write("mine.txt", "2\n")
	w.git("add", "mine.txt")
	r := w.start("--gates", "none", "--commit", "greet me")
	r.approve("accept")
	r.ends(0)
	same(t, strings.Fields(w.git("show", "--name-status", "--format=%s")), "greet", "me", "D", "gone.txt", "A", "greet.sh", "A", "made.txt", "A", "test_greet.sh")
	same(t, strings.Fields(w.git("status", "--short")), "M", "mine.txt")
}

func TestACommitsSubjectIsTheRequestsWholeFirstLineWithoutAKey(t *testing.T) {
	const line = "greet me in a friendly way, whatever the time of day is, and then say goodbye with "
	w := newWorld(t, nil)
	w.initGit()
	r := w.start("--gates", "none", "--commit", line+testKey+"\nThanks.")
	r.approve("accept")
	r.ends(0)
	if message := w.git("log", "--format=%B"); !strings.HasPrefix(message, line+"[secret:") || strings.Contains(message, "Thanks") {
		t.Errorf("the message is %q", message)
	}
}

func TestATestThatFailedBeforeIsNoPassForACriterion(t *testing.T) {
	suite := project.Tests([]string{"calc.py", "test_calc.py"}, func(path string) (string, bool) { return ownTests, path == "test_calc.py" })
	w := newRepository(t, scripted.Script{"code": says(file("calc.py", mendedSum)), "fix": says(file("calc.py", mendedSum)), "tests": says(check(suite))})
	contains(t, w.unattended(1, "test_old fails on calc.py").stopReason(), "Handed back")
	contains(t, w.calls("fix")[0].Last(), "failed before the change too")
}

func TestTheHumansEditSurvivesAnEditAWholeFileAndADeletion(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": {
		{Text: file("n.txt", "a\nb\nc\nd\ne\n")}, {Calls: []scripted.Call{{Name: "edit_file", Arguments: `{"path":"n.txt","old":"a\n","new":"A\n"}`}}},
		{Text: "Done."}, {Text: file("n.txt", "A\nb\nC\nd\ne\n")}, {Text: "```files\ndelete n.txt\n```"},
	}})
	for i, request := range []string{"write it", "shout the first", "shout the third"} {
		r := w.start(append([]string{"--resume", "last"}[:min(i, 1)*2], "@engineer "+request)...)
		r.approve("code")
		r.ends(0)
		if i == 0 {
			w.write("n.txt", "a\nb\nc\nd\nmine\n")
		}
	}
	w.holds("n.txt", "A\nb\nC\nd\nmine\n")
	contains(t, w.unattended(3, "--resume", "last", "@engineer tidy up").gate("code").Notice, "conflict")
	w.holds("n.txt", "A\nb\nC\nd\nmine\n")
}

func TestFilesThatOnlyARuleHasPassedStillNeedAcceptance(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": {{Text: goodCode, Calls: []scripted.Call{{Name: "run", Arguments: `{"command":"true"}`}}}, {Text: "Shall I go on?"}}})
	r := w.start("--gates", "documents", "@engineer do it")
	contains(t, r.gate("accept").Text, "greet.sh")
}

func TestAQuestionAfterAcceptanceLeavesTheWorkToCommit(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": says(spec, "It prints hello.")})
	w.initGit()
	r := w.start("--gates", "none", "greet me")
	r.approve("accept")
	r.ends(0)
	w.start("--resume", "last", "--commit", "@pm what does it print?").ends(0)
	contains(t, w.git("show"), "greet me", "+echo hello")
}

func (w *world) initGit() {
	w.git("init", "-q")
	w.git("config", "user.name", "t")
	w.git("config", "user.email", "t@example.com")
}

func (w *world) commitAll() {
	w.initGit()
	w.git("add", "-A")
	w.git("commit", "-qm", "first")
}
