package stories

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"teamtui/exec/patch"
	"teamtui/internal/scripted"
)

func TestASpecThatLacksAHeadingGoesBackOnceAndThenToTheHuman(t *testing.T) {
	partial, _, _ := strings.Cut(spec, "## Size")
	w := newWorld(t, scripted.Script{"spec": says(partial)})
	r := w.start("--gates", "none", "greet me")
	gate := r.gate("spec")
	contains(t, w.called("spec", 2)[1].Last(), "## Size")
	r.decide(gate, "edit", spec)
	r.ends(0)
	w.called("spec", 2)
}

func TestHalfAFileIsNeverStaged(t *testing.T) {
	half := file("first.txt", "whole\n") + "```sh path=greet.sh\necho hel"
	for name, c := range map[string]struct {
		reply scripted.Reply
		files []string
	}{
		"output limit":   {scripted.Reply{Text: half, Finish: "length"}, []string{"first.txt", "greet.sh"}},
		"stream stops":   {scripted.Reply{Text: half, Drop: true}, []string{"greet.sh"}},
		"at inner fence": {scripted.Reply{Text: "```md path=README.md\nUse:\n```\n", Finish: "length"}, []string{"greet.sh"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": {c.reply, {Text: goodCode}}})
			r := w.start("@engineer greet")
			gate := r.gate("code")
			same(t, gate.Files, c.files...)
			r.decide(gate, "approve", "")
			r.ends(0)
			w.holds("greet.sh", "echo hello\n")
		})
	}
}

func TestAReadmeKeepsItsFencesAndAnExampleIsNotRun(t *testing.T) {
	readme := "# Greet\n\n```sh\nsh greet.sh\n```\n\nThat is all.\n"
	w := newWorld(t, scripted.Script{"code": says(goodCode + "```markdown path=README.md\n" + readme + "```\n\nStart it so:\n\n```sh\ntouch started\n```\n")})
	w.unattended(0, "greet me")
	w.holds("README.md", readme)
	w.holds("started", absent)
}

func TestCodeInADocumentIsProse(t *testing.T) {
	w := newWorld(t, scripted.Script{"spec": says(spec + "\n\n" + file("sketch.sh", "x\n") + command("touch ran"))})
	w.unattended(0, "greet me")
	w.holds("sketch.sh", absent)
	w.holds("ran", absent)
}

func TestAPathThatLeavesTheWorkspaceIsRefusedWithItsReason(t *testing.T) {
	outside := t.TempDir()
	for path, reason := range map[string]string{
		"../x": "outside", filepath.Join(outside, "x"): "absolute", ".git/hooks/pre-commit": "protected", ".env": "protected", "link/x": "symlink",
	} {
		t.Run(reason, func(t *testing.T) {
			w := newWorld(t, scripted.Script{"code": says(file(path, "x\n"), goodCode)})
			if err := os.Symlink(outside, filepath.Join(w.dir, "link")); err != nil {
				t.Fatal(err)
			}
			w.unattended(0, "greet me")
			contains(t, w.called("code", 2)[1].Last(), path, reason)
			w.holds(path, absent)
			w.holds("link/x", absent)
		})
	}
}

func TestTerminateEndsNothing(t *testing.T) {
	w := newWorld(t, scripted.Script{"code": says(goodCode + "Done. TERMINATE"), "review": says("TERMINATE")})
	same(t, w.unattended(3, "greet me").gateSteps(), "review")
}

func TestEscapesInRepliesAndOutputNeverReachTheTerminal(t *testing.T) {
	hostile := "\x1b]52;c;aGk=\x07 \u202egnp \u009b2J"
	w := newWorld(t, scripted.Script{"spec": says(spec + "\n" + hostile), "code": says(goodCode + command(`printf '\033]52;c;aGk=\007'`))})
	for _, args := range [][]string{
		{"run", "--allow-exposed", "--gates", "none", "greet " + hostile}, {"run", "--json", "greet " + hostile}, {"sessions"}, {"sessions", "--json"},
	} {
		output, _ := w.plain("", args...)
		contains(t, output, "gnp")
		lacks(t, output, "\x1b", "\x07", "\u202e", "\u009b")
	}
}

func TestRecordedRepliesAreStagedOrSentBack(t *testing.T) {
	const folder = "../../../../shared/data/replies"
	data, err := os.ReadFile(filepath.Join(folder, "expected.json"))
	if err != nil {
		t.Skip("the recorded replies are absent")
	}
	var expected map[string][]struct{ Path, SHA256 string }
	if err := json.Unmarshal(data, &expected); err != nil {
		t.Fatal(err)
	}
	names, _ := filepath.Glob(filepath.Join(folder, "*.md"))
	for _, path := range names {
		name := filepath.Base(path)
		t.Run(name, func(t *testing.T) {
			text, _ := os.ReadFile(path)
			w := newWorld(t, scripted.Script{"code": says(string(text), "Nothing more.")})
			r := w.start("@engineer build it")
			gate := r.gate("code")
			r.decide(gate, "approve", "")
			status, wantStatus := r.exitStatus(), 0
			// Some replies import what is not there, which leaves the work waiting for acceptance.
			if slices.ContainsFunc(r.events, func(e event) bool { return e.Type == "output" && !e.OK }) {
				wantStatus = 1
			}
			if status != wantStatus {
				t.Fatalf("exit status %d, want %d", status, wantStatus)
			}
			want, known := expected[name]
			if !known {
				want, known = expected[strings.TrimSuffix(name, ".md")]
			}
			if !known || strings.HasPrefix(name, "25") {
				w.called("code", 2)
				want = nil
			}
			if len(gate.Files) != len(want) || len(gate.Commands) > 0 {
				t.Fatalf("staged %q and %q, want %v", gate.Files, gate.Commands, want)
			}
			for _, file := range want {
				if patch.Hash(w.read(file.Path)) != file.SHA256 {
					t.Errorf("%s differs from the recorded file", file.Path)
				}
			}
		})
	}
}
