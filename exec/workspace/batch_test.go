package workspace

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"teamtui/exec/patch"
	"teamtui/internal/shelltest"
)

// reopened is the workspace as another process has it.
func reopened(t *testing.T, dir string) *Workspace {
	t.Helper()
	w, err := Open(dir + "/work")
	must(t, err)
	w.KeepReceiptsIn(dir + "/receipts")
	return w
}

func TestAnEditAtTheLastMomentGoesBackInPlace(t *testing.T) {
	for _, isKilled := range []bool{false, true} {
		w := newWorkspace(t, map[string]string{"edited": "old", "deleted": "old"})
		changes := []patch.Change{
			patch.Between("edited", patch.Version{Exists: true, Text: "old", Mode: 0o644}, patch.Version{Exists: true, Text: "new", Mode: 0o644}),
			patch.Between("deleted", patch.Version{Exists: true, Text: "old", Mode: 0o644}, patch.Version{}),
		}
		killed := errors.New("killed")
		err := w.inBatch(changes, func(b *batch) error {
			swaps, err := b.check()
			must(t, err, b.stage(swaps))
			for i, s := range swaps {
				path := changes[s.index].Path
				put(t, w, path, "mine")
				swaps[i].seen, _ = Lstat(b.root, path) // as if it was saved after the last look
			}
			if !isKilled {
				return b.run(swaps)
			}
			must(t, b.root.WriteFile(b.folder+"/"+begunMark, nil, 0o600), b.try(swaps[0]), b.try(swaps[1]))
			shows(t, w, "ls; cat edited", "edited new")
			return killed
		})
		if kept, again := w.Replace(changes); errors.Is(err, killed) != isKilled || again != nil || len(kept) != 2 {
			t.Errorf("got %v, and then %v, %v", err, kept, again)
		}
		shows(t, w, "ls -A; cat edited deleted", "deleted edited minemine")
	}
}

func TestAFinishedWriteIsNotRepeatedForTheSameID(t *testing.T) {
	dir := t.TempDir()
	changes := []patch.Change{{Path: "a", Before: "1", After: "2"}, {Path: "b", Created: true}}
	w := reopened(t, dir)
	shelltest.Run(t, w.Dir(), "printf 1 >a; chmod 700 a")
	_, err := w.ApplyOnce("first", changes)
	shelltest.Run(t, w.Dir(), "printf mine >a; chmod 644 a; mv b c")
	w = reopened(t, dir)
	_, again := w.ApplyOnce("first", changes)
	written, _, unknown := w.Written(changes)
	if must(t, err, again, unknown); len(written) != 2 || written[0].BeforeMode != 0o700 || written[0].AfterMode != 0o700 {
		t.Errorf("got %+v", written)
	}
	shows(t, w, "ls -A; cat a; printf 1 >a", "a c mine")
	_, err = w.ApplyOnce("second", changes)
	must(t, err)
	shows(t, w, "ls -A; cat a", "a b c 2")
}

func manyChanges() (changes []patch.Change) {
	for i := range 60 {
		path := fmt.Sprintf("d%d/%d", i%5, i)
		switch change := (patch.Change{Path: path, Before: "1\n2\n3\n", After: "T\n2\n3\n"}); i % 3 {
		case 0:
			changes = append(changes, change)
		case 1:
			changes = append(changes, patch.Between(path, patch.Version{}, change.New()))
		default:
			changes = append(changes, patch.Between(path, change.Old(), patch.Version{}))
		}
	}
	return changes
}

func TestAKilledApplyIsCompletedAroundTheHumansEdits(t *testing.T) {
	changes := manyChanges()
	if dir := os.Getenv("APPLY_IN"); dir != "" {
		_, err := reopened(t, dir).ApplyOnce("job", changes)
		must(t, err)
		_, _ = bufio.NewReader(os.Stdin).ReadByte()
		return
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range 10 {
		dir := t.TempDir()
		w := reopened(t, dir)
		for _, change := range changes {
			if !change.Created {
				put(t, w, change.Path, change.Before)
			}
		}
		child := osexec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "APPLY_IN="+dir)
		_, err := child.StdinPipe()
		must(t, err, child.Start())
		for sign, started := changes[3*random.IntN(20)+1].Path, time.Now(); time.Since(started) < time.Minute; {
			if _, err := os.Lstat(w.Dir() + "/" + sign); err == nil {
				break
			}
		}
		must(t, child.Process.Kill())
		_ = child.Wait()

		want, conflicts := map[string]string{}, []string(nil)
		for _, change := range changes {
			text, err := os.ReadFile(w.Dir() + "/" + change.Path)
			if want[change.Path] = change.After; err != nil || random.IntN(2) == 0 {
				continue
			}
			edited := strings.Replace(string(text), "T", "tweaked", 1) + "mine\n"
			put(t, w, change.Path, edited)
			if want[change.Path] = edited; change.Deleted {
				conflicts = append(conflicts, change.Path)
			} else if string(text) == change.Before {
				want[change.Path] = change.After + "mine\n"
			}
		}
		kept, err := w.ApplyOnce("job", changes)
		written, _, unknown := w.Written(changes)
		if must(t, err, unknown); !slices.Equal(kept, conflicts) || len(written)+len(kept) != len(changes) {
			t.Errorf("kept %q, want %q; %d are written", kept, conflicts, len(written))
		}
		for path, text := range want {
			if got, _ := os.ReadFile(w.Dir() + "/" + path); string(got) != text {
				t.Errorf("%s holds %q, want %q", path, got, text)
			}
		}
		shows(t, w, "ls -A", "d0 d1 d2 d3 d4")
	}
}
