package stories

import (
	"archive/zip"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"strconv"
	"strings"
	"testing"

	"teamtui/internal/scripted"
)

// releasedSessions were stored by a released version, each in a folder with its home and its
// project, which has since moved. Never write the archive again: add one for a later version.
const releasedSessions = "testdata/released-1.zip"

type contents = map[string]string

// Every stored session began with these files.
var beforeRelease = contents{".gitignore": "*.bin\n", "notes.txt": "one\n", "old.txt": "old\n", "cache.bin": "\x00old"}

// afterSetUp is what the `sh run` block of two sessions did, to tracked files and to an ignored one.
var afterSetUp = contents{"notes.txt": "two\n", "cache.bin": "\x00new", "old.txt": absent, "made.txt": "made\n"}

type releasedSession struct {
	name     string
	exported string   // something that only its log can tell
	accepted contents // how the files then differ from the start, beside the program and its test
}

func TestSessionsOfTheReleasedVersionOpenGoOnAndRewind(t *testing.T) {
	t.Parallel()
	for _, stored := range []releasedSession{
		{"command-gate", "edit_file", contents{"notes.txt": "two\n", "made.txt": "hello\n"}},
		{"after-a-run-call", "rm old.txt", contents{"notes.txt": "three\n", "made.txt": "hello\n", "old.txt": absent}},
		{"killed-in-a-run-call", "sleep 600", contents{"notes.txt": "two\n", "made.txt": "made\n", "old.txt": absent}},
		{"killed-in-a-block", "sleep 600", contents{"made.txt": "made\n", "old.txt": absent}},
		{"report-gate", "echo goodbye", nil},
		{"acceptance", "check.log", afterSetUp},
		{"accepted", "You accepted the work.", afterSetUp},
		{"pick", "## Vote", contents{"made.txt": "made\n"}},
		{"data", "T2: total them", contents{"made.txt": "made\n", "total.txt": "4", "greet.sh": absent, "test_greet.sh": absent}},
	} {
		t.Run(stored.name+" rewinds as stored", func(t *testing.T) {
			w := releasedWorld(t, stored.name)
			export, _ := w.plain("", "sessions", "export", w.onlySession())
			contains(t, export, stored.exported)
			w.rewindsToTheStart()
		})
		t.Run(stored.name+" goes on", func(t *testing.T) {
			if stored.name == "data" {
				needsKernel(t)
			}
			w := releasedWorld(t, stored.name)
			w.acceptsReleased()
			w.holdsAll(beforeRelease, contents{"greet.sh": "echo hello\n", "test_greet.sh": "sh greet.sh | grep hello\n"}, stored.accepted)
			w.rewindsToTheStart()
		})
	}
}

func TestWorkOfTheReleasedVersionCanBeCommitted(t *testing.T) {
	for _, name := range []string{"accepted", "acceptance"} {
		t.Run(name, func(t *testing.T) {
			w := releasedWorld(t, name)
			w.initGit()
			w.acceptsReleased("--commit")
			same(t, strings.Fields(w.git("show", "--name-status", "--format=%s")),
				"greet", "me", "A", "greet.sh", "A", "made.txt", "M", "notes.txt", "D", "old.txt", "A", "test_greet.sh")
			same(t, strings.Fields(w.git("status", "--short")), "??", "check.log")
		})
	}
}

func needsKernel(t *testing.T) {
	if os.Getenv("TEAMTUI_TEST_DATA_VENV") == "" {
		t.Skip("needs TEAMTUI_TEST_DATA_VENV; see .ci/run")
	}
	needsOwnLoopback(t)
}

func releasedWorld(t *testing.T, name string) *world {
	w := newWorld(t, scripted.Script{
		"code": says("Done."), "verify": says(cell("assert total == 4")), "reflect": says("## Lessons\nNone"),
		"review": says("## Answer\nThe total is 4.\n" + passingReview),
	})
	if name == "data" {
		w.env = append(w.env, "VIRTUAL_ENV="+os.Getenv("TEAMTUI_TEST_DATA_VENV"))
	}
	archive, err := zip.OpenReader(releasedSessions)
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	w.unpack(archive, name)
	return w
}

// unpack fills the home and the workspace from a stored session's folder.
func (w *world) unpack(archive fs.FS, name string) {
	for folder, to := range map[string]string{"home": w.home, "project": w.dir} {
		from, err := fs.Sub(archive, name+"/"+folder)
		if err := errors.Join(err, os.CopyFS(to, from)); err != nil {
			w.t.Fatal(err)
		}
	}
}

// acceptsReleased approves whatever gates there are.
func (w *world) acceptsReleased(args ...string) {
	w.t.Helper()
	r := w.start(append([]string{"--resume", w.onlySession(), "-C", w.dir}, args...)...)
	for e, ok := r.next(); ok; e, ok = r.next() {
		if e.Type == "gate" {
			r.decide(e, "approve", "")
		} else if e.Type == "stopped" {
			break
		}
	}
	r.ends(0)
	w.isAccepted()
}

func (w *world) isAccepted() {
	w.t.Helper()
	if listing, _ := w.plain("", "sessions", "--json"); !strings.Contains(listing, `"status":"accepted"`) {
		w.t.Errorf("the work is not accepted: %s", listing)
	}
}

func (w *world) onlySession() string {
	logs, _ := fs.Glob(os.DirFS(w.home+"/data/sessions"), "*.db")
	if len(logs) != 1 {
		w.t.Fatalf("the sessions are %q, want one", logs)
	}
	return strings.TrimSuffix(logs[0], ".db")
}

func (w *world) rewindsToTheStart() {
	w.t.Helper()
	listing, _ := w.plain("", "rewind", w.onlySession(), "--json")
	var first struct{ Point int }
	if err := json.NewDecoder(strings.NewReader(listing)).Decode(&first); err != nil {
		w.t.Fatalf("%v in %s", err, listing)
	}
	if output, status := w.plain("", "rewind", w.onlySession(), "-C", w.dir, "--to", strconv.Itoa(first.Point)); status != 0 {
		w.t.Fatal(output)
	}
	w.holdsAll(beforeRelease)
	for _, made := range []string{"greet.sh", "test_greet.sh", "made.txt", "check.log", "total.txt", "analysis.ipynb"} {
		w.holds(made, absent)
	}
}

// holdsAll takes each file's content from the last set that names it.
func (w *world) holdsAll(sets ...contents) {
	w.t.Helper()
	want := contents{}
	for _, set := range sets {
		maps.Copy(want, set)
	}
	for path, content := range want {
		w.holds(path, content)
	}
}
