package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"teamtui/exec/patch"
	"teamtui/internal/shelltest"
)

func TestApplyPassesOverWhatIsThereAndKeepsModes(t *testing.T) {
	w := newWorkspace(t, map[string]string{"done.txt": "new", "run.sh": "old"})
	must(t, os.Chmod(filepath.Join(w.Dir(), "run.sh"), 0o750))
	must(t, w.Apply([]patch.Change{{Path: "done.txt", Before: "old", After: "new"}, {Path: "run.sh", Before: "old", After: "new"}, {Path: "a/b/c", Created: true}}))
	holds(t, w, "run.sh", "new")
	holds(t, w, "a/b/c", "")
	entries, _ := os.ReadDir(w.Dir())
	if info, _ := os.Stat(filepath.Join(w.Dir(), "run.sh")); info.Mode().Perm() != 0o750 || len(entries) != 3 {
		t.Errorf("the mode is %v, and the folder holds %v", info.Mode(), entries)
	}
}

func TestApplyWritesNothingIfOneFileCannotBeWritten(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "old", "b": "old"})
	must(t, os.Chmod(filepath.Join(w.Dir(), "b"), 0o444))
	err := w.Apply([]patch.Change{{Path: "a", Before: "old", After: "new"}, {Path: "b", Before: "old", After: "new"}})
	if entries, _ := os.ReadDir(w.Dir()); err == nil || !strings.Contains(err.Error(), "b: it is read-only") || len(entries) != 2 {
		t.Errorf("got %v, and the folder holds %v", err, entries)
	}
	holds(t, w, "a", "old")
}

func TestApplyNeverOverwritesALaterChange(t *testing.T) {
	w := newWorkspace(t, map[string]string{"merges": "1\n2\n3\nmine\n", "clashes": "mine\n", "appeared": "mine\n"})
	outdated, _ := errors.AsType[*patch.OutdatedError](w.Apply([]patch.Change{
		{Path: "merges", Before: "1\n2\n3\n4\n", After: "theirs\n2\n3\n4\n"}, {Path: "clashes", Before: "1\n", After: "theirs\n"},
		{Path: "appeared", Created: true, After: "theirs\n"}, {Path: "removed", Before: "1\n", After: "theirs\n"},
	}))
	if outdated == nil || outdated.Changes[0].After != "theirs\n2\n3\nmine\n" || !slices.Equal(outdated.Conflicts, []string{"clashes", "appeared", "removed"}) {
		t.Fatalf("got %#v", outdated)
	}
	holds(t, w, "clashes", "mine\n")
	must(t, w.Apply(outdated.Changes))
	holds(t, w, "merges", "theirs\n2\n3\nmine\n")
}

func TestApplyDeletesAndRenames(t *testing.T) {
	w := newWorkspace(t, map[string]string{"old/deep/a": "1", "b": "mine"})
	must(t, os.Chmod(filepath.Join(w.Dir(), "old/deep/a"), 0o750))
	outdated, _ := errors.AsType[*patch.OutdatedError](w.Apply([]patch.Change{
		{Path: "old/deep/a", Before: "1", Deleted: true}, {Path: "a", From: "old/deep/a", After: "1", Created: true}, {Path: "b", Before: "1", Deleted: true},
	}))
	if outdated == nil || !slices.Equal(outdated.Conflicts, []string{"b"}) {
		t.Fatalf("got %#v", outdated)
	}
	holds(t, w, "b", "mine")
	must(t, w.Apply(outdated.Changes), w.Apply(outdated.Changes))
	entries, _ := os.ReadDir(w.Dir())
	if info, _ := os.Stat(filepath.Join(w.Dir(), "a")); len(entries) != 1 || info.Mode().Perm() != 0o750 {
		t.Errorf("the folder holds %v, and a is %v", entries, info)
	}
}

func TestALinkIsNeitherReplacedNorTakenForItsTarget(t *testing.T) {
	w := newWorkspace(t, map[string]string{"target": "1"})
	must(t, os.Symlink("target", filepath.Join(w.Dir(), "link")))
	_, resolving := w.ResolveItself("link")
	for _, err := range []error{resolving, w.Apply([]patch.Change{{Path: "link", Before: "1", After: "2"}}), w.Apply([]patch.Change{{Path: "link", Before: "1", Deleted: true}})} {
		if err == nil || !strings.Contains(err.Error(), "symlink") {
			t.Errorf("got %v", err)
		}
	}
	holds(t, w, "link", "1")
}

func TestApplyHandlesModesLinksBlobsAndFolders(t *testing.T) {
	w := newWorkspace(t, map[string]string{"folder/deep/a": "1", "folder/__pycache__/a.pyc": "", "file": "1", "run": "1", "real/x": "mine", "data": "\x001"})
	blobs := withBlobs(w)
	shelltest.Run(t, w.Dir(), "ln -s real link; ln -s real relinked; chmod 640 run")
	changes := []patch.Change{
		{Path: "folder", Created: true, After: "2"}, {Path: "folder/deep/a", Deleted: true, Before: "1"},
		{Path: "file/a", Created: true, After: "3", AfterMode: 0o600}, {Path: "file", Deleted: true, Before: "1"},
		{Path: "link/x", Created: true, After: "4"}, {Path: "link", Deleted: true, Before: "real", BeforeMode: fs.ModeSymlink},
		{Path: "relinked", Before: "real", BeforeMode: fs.ModeSymlink, After: "/nowhere", AfterMode: fs.ModeSymlink},
		{Path: "run", Before: "1", After: "1", BeforeMode: 0o644, AfterMode: 0o744},
		{Path: "data", BeforeBlob: blobs.hold("\x001"), AfterBlob: blobs.hold("5")},
	}
	must(t, w.Apply(changes), w.Apply(changes))
	shows(t, w, "ls -A; cat folder file/a link/x data real/x; readlink relinked; find . -perm 740; find . -perm 600",
		"data file folder link real relinked run 2345mine/nowhere ./run ./file/a")
}

func TestApplyMergesBlobsAndModesButNoBinaries(t *testing.T) {
	w := newWorkspace(t, map[string]string{"text": "1\n2\nmine\n", "clash": "\x00mine", "chmod": "\x00mine"})
	blobs := withBlobs(w)
	base := blobs.hold("\x00")
	outdated, _ := errors.AsType[*patch.OutdatedError](w.Apply([]patch.Change{
		{Path: "text", BeforeBlob: blobs.hold("1\n2\n3\n"), AfterBlob: blobs.hold("T\n2\n3\n")},
		{Path: "clash", BeforeBlob: base, AfterBlob: blobs.hold("\x00T")},
		{Path: "chmod", BeforeBlob: base, AfterBlob: base, BeforeMode: 0o644, AfterMode: 0o755},
	}))
	if outdated == nil || !slices.Equal(outdated.Merged, []string{"text", "chmod"}) || !slices.Equal(outdated.Conflicts, []string{"clash"}) {
		t.Fatalf("got %#v", outdated)
	}
	must(t, w.Apply(outdated.Changes))
	shows(t, w, `cat text clash chmod | tr '\0' ' '; test -x chmod`, "T 2 mine T mine")
}

func TestApplyRefusesWhatIsNotTheTeams(t *testing.T) {
	w := newWorkspace(t, map[string]string{".git/HEAD": "", "local": "KEY=1", "d/mine": "", "file": ""})
	shelltest.Run(t, w.Dir(), "ln -s .git repo; ln -s ../local d/.env; mkfifo pipe")
	for path, reason := range map[string]string{
		".git/hooks/x": "protected", "a/.TEAMTUI/x": "protected", "a/.env": "protected", "local": "protected", "own-home/x": "protected",
		"../x": "no plain path", "repo/x": "symlink", "d": "holds d/.env", "file/x": "not a folder", "pipe": "special", "new": "twice", "new/x": "as a file too",
	} {
		if err := w.Apply([]patch.Change{{Path: "new", Created: true}, {Path: path, Created: true, After: "T"}}); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%s gave %v, want %q", path, err, reason)
		}
	}
	shows(t, w, "ls -A . .git", ".: .git d file local pipe repo .git: HEAD")
}

func TestAnEditDuringStagingIsShownFirst(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "1\n2\n3\n"})
	blobs := withBlobs(w)
	blobs.onGet = func() { _ = os.WriteFile(w.Dir()+"/a", []byte("1\n2\nmine\n"), 0o644) }
	err := w.Apply([]patch.Change{{Path: "b", Created: true, AfterBlob: blobs.hold("T")}, {Path: "a", Before: "1\n2\n3\n", After: "T\n2\n3\n"}})
	if _, ok := errors.AsType[*patch.OutdatedError](err); !ok {
		t.Errorf("got %v", err)
	}
	shows(t, w, "ls -A; cat a", "a 1 2 mine")
}

func BenchmarkApply200Files(b *testing.B) {
	changes := make([]patch.Change, 200)
	for i := range changes {
		changes[i] = patch.Change{Path: fmt.Sprintf("part%d/file%d.py", i%20, i), After: strings.Repeat("print(1)\n", 300), Created: true}
	}
	for b.Loop() {
		w, err := Open(b.TempDir())
		if err == nil {
			err = w.Apply(changes)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}

func TestAMergeNeverUndoesASaveThatComesDuringIt(t *testing.T) {
	w := newWorkspace(t, map[string]string{"a": "old\n-\nmine\n"})
	file, err := os.OpenFile(filepath.Join(w.Dir(), "a"), os.O_APPEND|os.O_WRONLY, 0)
	must(t, err)
	defer file.Close()
	saved := make(chan struct{})
	go func() {
		defer close(saved)
		for i := range 1500 {
			_, _ = fmt.Fprintln(file, i)
			time.Sleep(20 * time.Microsecond)
		}
	}()
	for saving := true; saving; {
		select {
		case <-saved:
			saving = false
		default:
		}
		outdated, ok := errors.AsType[*patch.OutdatedError](w.Apply([]patch.Change{{Path: "a", Before: "old\n-\n", After: "new\n-\n"}}))
		if !ok {
			t.Fatal("the edits went unnoticed")
		}
		if c := outdated.Changes[0]; len(outdated.Merged) > 0 && c.Before[3:] != c.After[3:] {
			t.Errorf("the merge changes %d bytes of the human's", len(c.Before)-len(c.After))
		}
	}
	<-saved
}

func TestSavesDuringAWriteNeitherConflictNorDropTheChange(t *testing.T) {
	w, random := newWorkspace(t, nil), rand.New(rand.NewPCG(1, 2))
	before := "old\n" + strings.Repeat("-\n", 20_000)
	for round := range 40 {
		name := fmt.Sprint("file", round)
		path := filepath.Join(w.Dir(), name)
		must(t, os.WriteFile(path, []byte(before+"mine\n"), 0o644))
		var human sync.WaitGroup
		human.Go(func() {
			for range mostTries / 2 {
				time.Sleep(time.Duration(random.IntN(4000)) * time.Microsecond)
				if file, err := os.OpenFile(path, os.O_APPEND|os.O_WRONLY, 0); err == nil {
					_, _ = file.WriteString("mine\n")
					_ = file.Close()
				}
			}
		})
		changes := []patch.Change{{Path: name, Before: before, After: "new" + before[3:]}}
		for {
			kept, err := w.ApplyOnce("", changes)
			outdated, isOutdated := errors.AsType[*patch.OutdatedError](err)
			if len(kept) > 0 || isOutdated && len(outdated.Conflicts) > 0 {
				t.Errorf("round %d kept %v, with %v", round, kept, err)
			}
			if !isOutdated {
				must(t, err)
				break
			}
			changes = outdated.Changes
		}
		human.Wait()
		if text, _ := os.ReadFile(path); !strings.HasPrefix(string(text), "new\n") {
			t.Errorf("round %d lost the change", round)
		}
	}
}
