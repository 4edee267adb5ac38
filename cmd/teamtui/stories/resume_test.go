package stories

import (
	"encoding/json"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

func TestOpenGatesSurviveAResumeWithTheirIDs(t *testing.T) {
	w := newWorld(t, nil)
	r := w.start("--gates", "every", "greet me")
	id := r.await("session").ID
	r.approve("spec")
	r.ends(3)
	code, tests := r.gate("code"), r.gate("tests")

	r = w.start("--resume", id)
	r.decide(code, "approve", "")
	r.decide(tests, "approve", "")
	r.approve("check", "review", "accept")
	r.ends(0)
	if n := len(w.model.Requests()); n != 4 {
		t.Errorf("the model was called %d times, want 4", n)
	}
	output, _ := w.plain("", "sessions", "--json")
	var listed event
	if err := json.Unmarshal([]byte(output), &listed); err != nil || listed.ID != id || listed.Title != "greet me" || listed.Status != "accepted" {
		t.Errorf("sessions printed %s", output)
	}
}

func TestAnInterruptedCommandIsNotRunAgainUnasked(t *testing.T) {
	wait := pause{t.TempDir()}
	w := newWorld(t, scripted.Script{"code": says(goodCode + command("echo ran >> runs.txt; "+wait.String()))})
	r := w.start(wait.flags("greet me")...)
	wait.during(w, r.kill)
	listing, _ := w.plain("", "sessions")
	contains(t, listing, "stopped")

	contains(t, w.unattended(3, "--resume", "last").gate("code").Text, "interrupted")
	w.holds("runs.txt", absent)
	r = w.start("--resume", "last")
	r.approve("code")
	r.ends(0)
	w.holds("runs.txt", "ran\n")
}

func TestASessionInUseIsListedAndNamesItsHolder(t *testing.T) {
	w := newWorld(t, nil)
	r := w.start("greet me")
	r.gate("spec")
	output, _ := w.plain("", "sessions")
	contains(t, output, "waiting", "greet me")
	contains(t, w.unattended(2, "--resume", "last").stopReason(), "another teamtui", strconv.Itoa(r.cmd.Process.Pid))
	r.ends(3)
}

func TestSessionsAreTheOwnersAloneAndHoldNoKey(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + command("env"))})
	w.unattended(0, "greet me; my key is "+testKey)
	files := 0
	err := filepath.WalkDir(filepath.Join(w.home, "data"), func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if info, _ := entry.Info(); info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		if data, _ := os.ReadFile(path); strings.Contains(string(data), testKey) {
			t.Errorf("%s holds the key", path)
		}
		files++
		return nil
	})
	if err != nil || files < 2 {
		t.Errorf("found %d files: %v", files, err)
	}
}

func TestAFailedCallStopsWithItsCauseAndResumes(t *testing.T) {
	refuse := func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, `{"error":{"message":"Insufficient Balance"}}`, http.StatusPaymentRequired)
	}
	w := newWorld(t, scripted.Script{"review": {{Raw: refuse}, {Text: passingReview}}})
	contains(t, w.unattended(1, "greet me").stopReason(), "Insufficient Balance", "--resume")
	w.unattended(0, "--resume", "last")
	w.called("spec", 1)
}

func TestAMovedProjectResumesWhereCSays(t *testing.T) {
	w := newWorld(t, nil)
	w.unattended(0, "-C", "old/place", "greet me")
	if err := os.Rename(filepath.Join(w.dir, "old/place"), filepath.Join(w.dir, "new")); err != nil {
		t.Fatal(err)
	}
	contains(t, w.unattended(2, "--resume", "last").stopReason(), "is gone", "-C")
	w.unattended(0, "--resume", "last", "-C", "new")
}

func TestAKeyThatIsAlsoAWordSpoilsNoFile(t *testing.T) {
	page := "<input placeholder=\"name\">\n"
	w := newWorld(t, scripted.Script{"code": says(file("form.html", page))})
	w.env = append(w.env, "OPENAI_API_KEY=placeholder")
	w.start("@engineer a form").ends(3)
	w.unattended(1, "--resume", "last")
	w.holds("form.html", page)
}

func TestToolCallsDoNotStoreTheDraftAgain(t *testing.T) {
	replies := []scripted.Reply{{Calls: []scripted.Call{{Name: "edit_file", Arguments: `{"path":"big.txt","old":"first","new":"FIRST"}`}}}}
	for i := range 30 {
		replies = append(replies, callTo("list_files", "path", strings.Repeat("a", i)))
	}
	w := newWorld(t, scripted.Script{"code": append(replies, says("Done.")...)})
	w.write("big.txt", "first\n"+strings.Repeat("some line of text\n", 25000))
	r := w.start("@engineer go")
	id := r.await("session").ID
	r.ends(3)
	if info, err := os.Stat(filepath.Join(w.home, "data", "sessions", id+".db")); err != nil || info.Size() > 8<<20 {
		t.Errorf("the session file: %v, %v", info, err)
	}
}

func TestLastDeletesNoOtherProjectsSession(t *testing.T) {
	w := newWorld(t, nil)
	w.start("greet me").ends(3)
	w.dir = t.TempDir()
	for _, args := range [][]string{{"sessions", "delete", "last"}, {"rewind", "--to", "9"}} {
		output, _ := w.plain("", args...)
		contains(t, output, "has no session")
	}
}
