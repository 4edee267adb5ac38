package copies

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// undone is the content of a path that has the workspace's again.
const undone = "undone"

func contentOf(v patch.Version) string { return fmt.Sprint(v.Hash(), v.IsLink()) }

// lay puts the layer in the copy, and takes out the files that commands have removed.
func (a *area) lay(layer []patch.Change, removed []string) error {
	a.layer, a.known = map[string]patch.Change{}, map[string]patch.Version{}
	for _, change := range layer {
		if !filepath.IsLocal(change.Path) || change.Path != filepath.Clean(change.Path) || change.Path == "." {
			return fmt.Errorf("%q is not a path in the workspace", change.Path)
		}
		a.layer[change.Path] = change
		delete(a.memory.Left, change.Path)
		if change.Deleted {
			removed = append(removed, change.Path)
		}
	}
	for _, path := range removed {
		// The workspace may have a folder there by now.
		if !a.files.seen[path].isFolder() && !itemOf(a.dir, path).isFolder() {
			if err := a.files.hide(path); err != nil {
				return err
			}
		}
	}
	now := time.Now().UnixNano()
	for path, change := range a.layer {
		if content := contentOf(change.New()); a.memory.Times[path].Content != content {
			a.memory.Times[path] = placed{content, now}
		}
		if err := a.place(change); err != nil {
			return err
		}
	}
	return a.hideEmptied(removed)
}

func (a *area) place(change patch.Change) error {
	t, path, v := a.files, change.Path, change.New()
	a.known[path] = v
	if !v.Exists {
		return nil
	}
	for _, original := range []string{path, change.From} {
		if actual := itemOf(a.dir, original); v.Mode == 0 && actual.Mode.IsRegular() {
			v.Mode = actual.Mode
		}
	}
	at := a.memory.Times[path].At
	if have := t.seen[path]; !have.isFile() || have.Modified != at || v.Mode != 0 && have.Mode != v.Mode {
		placed := v
		if v.IsLink() {
			placed.Text = t.inward.apply(v.Text)
		}
		if err := t.makeRoom(path); err != nil {
			return err
		}
		if err := a.store.config.Workspace.Place(t.root, path, placed); err != nil {
			return err
		}
		if err := setTime(unix.AT_FDCWD, filepath.Join(t.dir(), path), at); err != nil {
			return err
		}
		t.note(path, plain)
	}
	v.Mode = t.seen[path].Mode
	a.known[path] = v
	return nil
}

// hideEmptied takes away the folders that removals have emptied, as Apply does.
func (a *area) hideEmptied(removed []string) error {
	folders := map[string]bool{}
	for _, path := range removed {
		anyAbove(path, func(folder string) bool { folders[folder] = true; return false })
	}
	t := a.files
	for _, folder := range slices.Backward(sortedPaths(folders)) {
		if !t.seen[folder].isFolder() {
			continue
		}
		entries, _ := os.ReadDir(filepath.Join(t.dir(), folder))
		if t.overlay {
			lower, _ := os.ReadDir(filepath.Join(a.dir, folder))
			entries = append(entries, lower...)
		}
		shows := func(entry os.DirEntry) bool {
			it := t.seen[join(folder, entry.Name())]
			return !workspace.IsDisposable(entry.Name()) && (!it.Hides || it.isFolder())
		}
		if !slices.ContainsFunc(entries, shows) {
			if err := t.hide(folder); err != nil {
				return err
			}
		}
	}
	return nil
}

// renewUndone gives a new time to each file that has left the layer and is
// the workspace's older one again. What was built from the layer's is then out of date.
func (a *area) renewUndone() error {
	due, now := listing{}, time.Now().UnixNano()
	for path, last := range a.memory.Times {
		if _, isLaid := a.layer[path]; isLaid {
			continue
		}
		actual := itemOf(a.dir, path)
		if !a.showsRealFile(path) || !actual.isFile() || actual.Modified >= last.At {
			delete(a.memory.Times, path)
			continue
		}
		if last.Content != undone {
			a.memory.Times[path] = placed{undone, now}
		}
		actual.Modified = a.memory.Times[path].At
		due[path] = actual
		if err := a.files.makeRoom(path); err != nil {
			return err
		}
	}
	return a.files.bring(context.Background(), due)
}

// showsRealFile reports a path of the workspace that nothing in the copy takes the place of.
func (a *area) showsRealFile(path string) bool {
	if _, isLeft := a.memory.Left[path]; isLeft || a.isSecret(path) || a.isOutOfReach(path) {
		return false
	}
	return a.hadFile(path) && !a.files.isBlocked(path) && !a.files.seen[path].isFolder()
}

// standInTime marks the empty files that stand for others, wherever a command moves them.
const standInTime = int64(315_619_200*time.Second + 1)

// standIn puts an empty file at a path.
func (t *tree) standIn(path string) error {
	if it := t.seen[path]; it.isStandIn() {
		return nil
	}
	if err := t.makeRoom(path); err != nil {
		return err
	}
	defer t.note(path, plain)
	return cmp.Or(t.root.WriteFile(path, nil, 0o600), t.root.Chtimes(path, time.Time{}, time.Unix(0, standInTime)))
}

func (i item) isStandIn() bool { return i.Mode.IsRegular() && i.Size == 0 && i.Modified == standInTime }

func (a *area) isSecret(path string) bool {
	_, found := slices.BinarySearch(a.secrets, path)
	return found
}

// blankSecrets lays an empty file over each. Unlike a mount, that outlasts the human's saving the real one again.
func (a *area) blankSecrets() error {
	t := a.files
	for _, path := range a.secrets {
		if t.isBlocked(path) || slices.ContainsFunc(a.visits, func(v *Visit) bool { return slices.Contains(v.options.Lent, path) }) {
			continue
		}
		delete(a.memory.Left, path)
		if err := t.standIn(path); err != nil {
			return err
		}
	}
	return nil
}
