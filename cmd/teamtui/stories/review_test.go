package stories

import (
	"os"
	"slices"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

const (
	addTest = "import unittest\nfrom calc import add\n\n\nclass T(unittest.TestCase):\n    def test_add(self):\n        self.assertEqual(add(1, 2), 3)\n"
	// The second command would fail if it shared a copy with the first.
	threeFindings = "## Findings\n1. calc.py:2: It subtracts.\n   ```sh\n   touch mark; echo x >>calc.py; echo it is -1; exit 1\n   ```\n" +
		"2. calc.py:6: It is slow.\n   ```sh\n   test ! -e mark\n   ```\n3. calc.py:1: The name is dull.\n\n## Verdict\nchanges"
)

// changedRepository has committed a sound program with its test, and then holds calc.
func changedRepository(t *testing.T, script scripted.Script, calc string) *world {
	t.Helper()
	needsPython(t)
	w := newWorld(t, script)
	w.write("calc.py", mendedSum)
	w.write("test_calc.py", addTest)
	w.git("init", "-qb", "main")
	w.git("config", "user.name", "A")
	w.git("config", "user.email", "a@example.com")
	w.git("add", "-A")
	w.git("commit", "-qm", "first")
	w.write("calc.py", calc)
	return w
}

var withTwice = mendedSum + "\n\ndef twice(a):\n    return 2 * a\n"

func (w *world) review(args ...string) *run { w.t.Helper(); return w.startAs("review", args...) }

func (r *run) callsOnly(steps ...string) {
	r.t.Helper()
	var called []string
	for _, request := range r.model.Requests() {
		called = append(called, request.Step)
	}
	slices.Sort(called)
	same(r.t.(*testing.T), slices.Compact(called), steps...)
}

func TestAReviewRunsTheFindingsCommandsAndChangesNothing(t *testing.T) {
	w := changedRepository(t, scripted.Script{"review": says(threeFindings)}, brokenSum)
	w.write(".env", "TOKEN=hunter2hunter2\n")
	r := w.review()
	gate := r.gate("accept")
	r.ends(1)
	r.callsOnly("review")
	contains(t, w.called("review", 1)[0].Last(), "   2 +    return a - b", "-    return a + b", "path/to/file:LINE")
	lacks(t, w.calls("review")[0].Last(), "TOKEN")
	contains(t, gate.Text, "F1 calc.py:2: its command fails (exit 1)", "it is -1", "F2 calc.py:6: its command does not fail", "F3 calc.py:1\n")
	contains(t, gate.Notice, "Not reviewed", ".env")
	w.holds("calc.py", brokenSum)
	w.holds("mark", absent)

	report, status := w.plain("", "review", "--resume", "last")
	if contains(t, report, "It subtracts.", "The review fails"); status != 1 {
		t.Errorf("the resumed review exits with %d", status)
	}
	w.called("review", 1)
}

func TestChosenFindingsAreFixedAndOnlyTheFixIsCommitted(t *testing.T) {
	mine := strings.Replace(withTwice, "a + b", "a - b", 1)
	w := changedRepository(t, scripted.Script{"review": says(threeFindings, passingReview), "fix": says(file("NOTES", "mended\n") + file("calc.py", withTwice))}, mine)
	w.git("checkout", "-qb", "topic")
	w.git("commit", "-qam", "mine")
	w.write("mine.txt", "mine\n")
	r := w.review("main", "--commit")
	gate := r.gate("accept")
	r.decide(gate, "send", "F9")
	contains(t, r.await("error").Message, "F9", "F3")
	r.decide(gate, "send", "f1")
	fix := r.gate("fix")
	w.holds("calc.py", mine)
	r.decide(fix, "approve", "")
	r.approve("accept")
	r.ends(0)
	contains(t, w.called("fix", 1)[0].Last(), "+    return 2 * a", "It subtracts.", "it is -1")
	lacks(t, w.calls("fix")[0].Last(), "It is slow")
	contains(t, w.called("review", 2)[1].Last(), "set them aside", "It is slow")
	same(t, strings.Fields(w.git("show", "--name-only", "--format=")), "NOTES", "calc.py")
	same(t, strings.Fields(w.git("status", "--porcelain")), "??", "mine.txt")
}

func TestAFindingsCommandThatReachesOutWaits(t *testing.T) {
	w := changedRepository(t, scripted.Script{"review": says("## Findings\n- calc.py:2 It is wrong.\n```sh\npip install nothing\n```\n## Verdict\nchanges")}, withTwice)
	r := w.review("--gates", "none")
	same(t, r.gate("review").Commands, "pip install nothing")
	r.ends(3)

	w = worldAtPace(t, scripted.Script{"review": says(threeFindings)}, 0)
	w.git("init", "-q")
	w.write("notes.txt", "x\n")
	r = w.review("--grant", "folder "+t.TempDir()+" write")
	r.approve("check")
	if gate := r.gate("review"); len(gate.Commands) != 2 {
		t.Errorf("the gate has %q", gate.Commands)
	}
	r.ends(3)
}

func TestAReviewWithLittleToDoSaysSo(t *testing.T) {
	w := newWorld(t, nil)
	want := func(wantStatus int, text string, args ...string) {
		t.Helper()
		output, status := w.plain("", append([]string{"review", "--allow-exposed"}, args...)...)
		if contains(t, output, text); status != wantStatus {
			t.Errorf("review %q exits with %d:\n%s", args, status, output)
		}
	}
	want(2, "in no git repository")
	w.git("init", "-q")
	want(0, "Nothing to review")
	want(0, `{"type":"notice","text":"Nothing to review`, "--json")
	want(2, "no commit yet", "main")
	w.called("review", 0)
	w.write("notes.txt", "x\n")
	want(0, "has no tests")
	for _, team := range []string{"solo", "panel", "chat"} {
		want(0, "no role after its checks", "--team", team)
	}
	want(0, "The review passes", "--team", "company")
	if calls := w.model.Requests(); len(calls) != 2 {
		t.Errorf("%d calls, want one for each team that has a reviewer", len(calls))
	}
}

func TestAnOrdinaryJobsFindingsCanBeSent(t *testing.T) {
	w := newWorld(t, scripted.Script{"review": says("## Findings\n- greet.sh:1 It is curt.\n```sh\nfalse\n```\n## Verdict\npass", passingReview)})
	r := w.start("--gates", "none", "greet me")
	r.decide(r.gate("accept"), "send", "")
	r.handedOn("fix")
	contains(t, w.calls("fix")[0].Last(), "F1 greet.sh:1", "It is curt.")
}

func TestCodeUnderReviewWaitsAtAGateBeforeItGetsAGrant(t *testing.T) {
	folder := t.TempDir()
	w := changedRepository(t, nil, mendedSum+"open('"+folder+"/mark', 'a')\n")
	hasRun := func() bool { _, err := os.Stat(folder + "/mark"); return err == nil }
	r := w.review("--grant", "folder "+folder+" write")
	gate := r.gate("check")
	contains(t, gate.Notice+gate.Text, "reach outside", "unittest")
	r.decide(gate, "reject", "no")
	r.ends(1)
	contains(t, r.stopReason(), "have not run")
	if hasRun() {
		t.Fatal("it ran before its gate was passed")
	}
	r = w.start("--resume", "last")
	r.approve("check")
	r.ends(0)
	if !hasRun() {
		t.Error("it did not get its grant")
	}
}

func TestAReviewFailsWhenTheLastTestIsRemoved(t *testing.T) {
	w := changedRepository(t, nil, brokenSum)
	w.git("rm", "-q", "test_calc.py")
	r := w.review()
	contains(t, r.gate("accept").Text, "tests gone", "test_add", "The changes alter existing tests")
	r.ends(1)
}
