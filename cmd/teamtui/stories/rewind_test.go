package stories

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// rewind goes to the latest point of a step; the end of a branch has the step "".
func (w *world) rewind(step string) string {
	w.t.Helper()
	listing, _ := w.plain("", "rewind", "--json")
	target := 0
	for line := range strings.Lines(listing) {
		var point struct {
			Point int
			Step  string
		}
		if err := json.Unmarshal([]byte(line), &point); err == nil && point.Step == step {
			target = point.Point
		}
	}
	output, status := w.plain("", "rewind", "--to", strconv.Itoa(target))
	if status != 0 {
		w.t.Fatalf("rewind to %s of\n%s: %s", step, listing, output)
	}
	return output
}

func TestARewindUndoesHandoffsAndCommandsAndCanBeUndone(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + file("notes.txt", "ONE\n2\n3\n4\n") + command("rm -rf src; echo new > local.db"))})
	before := map[string]string{"src/draft.txt": "uncommitted\n", "local.db": "old\n", "notes.txt": "1\n2\n3\n4\n", ".gitignore": "*.db\n"}
	for path, content := range before {
		w.write(path, content)
	}
	w.unattended(0, "greet me, and shout in notes.txt")
	w.holds("src/draft.txt", absent)
	w.write("notes.txt", "ONE\n2\n3\nmine\n")
	w.write("later.txt", "mine\n")

	contains(t, w.rewind("spec"), "Merged with your later edits: notes.txt")
	before["notes.txt"], before["later.txt"], before["greet.sh"], before["test_greet.sh"] = "1\n2\n3\nmine\n", "mine\n", absent, absent
	for path, content := range before {
		w.holds(path, content)
	}
	same(t, w.unattended(3, "--resume", "last").gateSteps(), "spec")

	w.rewind("")
	for path, content := range map[string]string{"src/draft.txt": absent, "local.db": "new\n", "notes.txt": "ONE\n2\n3\nmine\n", "greet.sh": "echo hello\n"} {
		w.holds(path, content)
	}
	w.start("--resume", "last").gate("accept")
	if n := len(w.model.Requests()); n != 4 {
		t.Errorf("the model was called %d times, want 4", n)
	}
}

func TestAForkTakesAnotherDecisionAndForgetsTheFirst(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(file("a.txt", "first\n"), file("b.txt", "second\n"))})
	r := w.start("@engineer write a file")
	r.approve("code")
	r.ends(0)
	w.rewind("code")
	r = w.start("--resume", "last")
	r.decide(r.gate("code"), "reject", "another name")
	r.approve("code")
	r.ends(0)
	w.holds("a.txt", absent)
	w.holds("b.txt", "second\n")
	w.rewind("")
	w.holds("a.txt", "first\n")
	w.holds("b.txt", absent)
}

func TestAKilledCommandHasChangedNothing(t *testing.T) {
	wait := pause{t.TempDir()}
	w := newWorld(t, scripted.Script{"code": says(command("rm -r src; " + wait.String()))})
	w.write("src/a.txt", "uncommitted\n")
	r := w.start(wait.flags("@engineer tidy up")...)
	wait.during(w, r.kill)
	w.holds("src/a.txt", "uncommitted\n")
	contains(t, w.rewind("code"), "0 files restored")
	w.holds("src/a.txt", "uncommitted\n")
}

func TestSessionsAreSearchedRenamedExportedAndDeleted(t *testing.T) {
	w := newWorld(t, scripted.Script{"review": says(passingReview + "\n```\n<script>alert(1)</script>")})
	w.unattended(0, "greet me\nin Latin")
	sessions := func(args ...string) string {
		output, _ := w.plain("", append([]string{"sessions"}, args...)...)
		return output
	}
	sessions("rename", "last", "问候", "tool")
	contains(t, sessions("LATIN", "greet.sh"), "问候 tool")
	same(t, strings.Fields(sessions("greek")))
	contains(t, sessions("export", "last"), "问候 tool", "echo hello", "$ sh test_greet.sh", "````markdown\n## Verdict")
	var export struct{ Events []event }
	if err := json.Unmarshal([]byte(sessions("export", "last", "--json")), &export); err != nil || export.Events[0].Text != "greet me\nin Latin" {
		t.Errorf("got %+v, %v", export, err)
	}
	contains(t, sessions("delete", "last"), "Deleted")
	contains(t, sessions(), "no sessions")
	w.holds("greet.sh", "echo hello\n")
}
