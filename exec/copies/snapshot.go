package copies

import (
	"errors"
	"io/fs"
	"os"
	"time"

	"teamtui/exec/workspace"
)

// An overlay shows the workspace live. A command could then read a file between two of the human's saves,
// and the first would count as the command's work. So the recorded bases lie between the two, as files.

// snapshotSuffix names a snapshot, which lies beside its slot so that it lasts from visit to visit.
const snapshotSuffix = ".snapshot"

// freezeBases brings the slot's snapshot in step with the bases, and has the overlay use it.
func (a *area) freezeBases() error {
	dir := a.slot.dir + snapshotSuffix
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	pairs := a.files.topPair(root)
	for path, b := range a.bases {
		if b.isFolder() {
			pairs.add(path, b.item, item{}) // no command can move the snapshot's own
		}
	}
	current, err := a.thinSnapshot(root, pairs.keptSince(a.slot.lastSync().Folders[a.dir]))
	if err != nil {
		return err
	}
	for _, path := range sortedPaths(a.bases) {
		if b := a.bases[path]; !current[path] && !a.isSecret(path) {
			if err := a.freeze(root, path, b); err != nil {
				return err
			}
		}
	}
	a.view.Snapshots = map[string]string{a.dir: dir}
	return a.slot.noteSync(syncNote{Folders: map[string]folderPairs{a.dir: pairs}})
}

// thinSnapshot removes what is not as the bases have it, and returns the rest.
func (a *area) thinSnapshot(root *os.Root, keptFolders map[string]bool) (current map[string]bool, err error) {
	current = make(map[string]bool, len(a.bases))
	return current, fs.WalkDir(root.FS(), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		mayStay := entry.IsDir() || keptFolders[workspace.ParentOf(path)] && !a.isSecret(path)
		if current[path] = mayStay && holdsBase(itemOf(root.Name(), path), a.bases[path]); current[path] {
			return nil
		} else if err := root.RemoveAll(path); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
}

func holdsBase(frozen item, b base) bool {
	if b.isFolder() {
		return frozen.Mode == b.Mode|0o700
	}
	isLater := frozen.Touched > b.Touched+int64(clockTick) // than the file's last change
	return b.isFreezable() && isLater && frozen.Mode == b.Mode && frozen.Size == b.Size && frozen.Modified == b.Modified
}

func (b base) isFreezable() bool { return b.version.Exists && !b.version.IsLink() }

func (a *area) freeze(root *os.Root, path string, b base) error {
	if parent := workspace.ParentOf(path); parent != "" && !a.bases[parent].isFolder() {
		return nil // the human has just moved its folder
	}
	switch {
	case b.isFolder():
		return errors.Join(root.MkdirAll(path, 0o700), root.Chmod(path, b.Mode.Perm()|0o700))
	case b.isFreezable():
		modified := time.Unix(0, b.Modified)
		return errors.Join(root.WriteFile(path, []byte(b.version.Text), 0o600), root.Chmod(path, b.Mode.Perm()), root.Chtimes(path, modified, modified))
	}
	return nil
}
