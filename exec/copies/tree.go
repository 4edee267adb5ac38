package copies

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"time"

	"golang.org/x/sys/unix"

	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

// clockTick is longer than a file's time can lag behind the clock.
const clockTick = 50 * time.Millisecond

// tree is the folder that stands for a real one: a whole copy, or the upper layer of an overlay.
// It is written through its root, since a command that still runs there could put a link in the way.
type tree struct {
	actual, root *os.Root
	overlay      bool
	kind         kind // of its top
	known        func(path string) (kind, bool)
	inward       relocation

	seen   listing // what it held when it was last looked at
	source listing // what a whole copy was last made from
}

func (t *tree) dir() string { return t.root.Name() }

func (t *tree) scan(packages bool) []found {
	s := scanner{top: t.dir(), own: true, overlay: t.overlay, packages: packages, known: t.known}
	return s.scan(t.kind, "")
}

// note records what teamtui itself has put at a path.
func (t *tree) note(path string, k kind) {
	it := itemOf(t.dir(), path)
	it.Kind = k
	t.seen[path] = it
}

// remove takes away what the tree itself holds at a path.
func (t *tree) remove(path string) error {
	if t.seen[path].isFolder() {
		for below := range t.seen {
			if workspace.Within(below, path) {
				delete(t.seen, below)
			}
		}
	}
	delete(t.seen, path)
	return removeBelow(t.root, path)
}

func removeBelow(root *os.Root, path string) error {
	err := root.RemoveAll(path)
	if errors.Is(err, fs.ErrPermission) {
		sandbox.Remove(filepath.Join(root.Name(), path))
		err = root.RemoveAll(path)
	}
	return err
}

// makeFolder replaces whatever is in the way of a folder, which gets the real one's mode.
func (t *tree) makeFolder(path string) error {
	if path == "" || t.seen[path].isFolder() {
		return nil
	}
	parent := workspace.ParentOf(path)
	if err := t.makeFolder(parent); err != nil {
		return err
	}
	if t.seen[path].exists() {
		if err := t.remove(path); err != nil {
			return err
		}
	}
	if err := t.root.Mkdir(path, 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return err
	}
	if actual := itemOf(t.actual.Name(), path); actual.isFolder() {
		_ = t.root.Chmod(path, actual.Mode.Perm()|0o700) // some disks have no modes
	}
	k := cmp.Or(t.seen[parent].Kind, t.kind)
	if k == plain {
		k, _ = t.known(path)
	}
	t.note(path, k)
	return nil
}

// makeRoom leaves nothing at a path, and a folder above it.
func (t *tree) makeRoom(path string) error {
	if err := t.makeFolder(workspace.ParentOf(path)); err != nil {
		return err
	}
	return t.remove(path)
}

// isBlocked reports a path that cannot exist, since the tree has something else in place of one of its folders.
func (t *tree) isBlocked(path string) bool {
	return anyAbove(path, func(folder string) bool { return t.seen[folder].exists() && !t.seen[folder].isFolder() })
}

// hide makes a path absent for a command.
func (t *tree) hide(path string) error {
	if t.isBlocked(path) {
		return nil
	}
	if !t.overlay || !itemOf(t.actual.Name(), path).exists() {
		return t.remove(path)
	}
	if err := t.makeRoom(path); err != nil {
		return err
	}
	defer t.note(path, plain)
	return unix.Mknod(filepath.Join(t.dir(), path), unix.S_IFCHR, 0) // a whiteout, which needs no privilege
}

// bring copies real items to paths at which the tree has nothing. One that has gone or cannot be read is left out.
func (t *tree) bring(ctx context.Context, items listing) error {
	var size int64
	var largest string
	for path, it := range items {
		if it.Mode.IsRegular() {
			size += it.Size
			if largest == "" || it.Size > items[largest].Size {
				largest = path
			}
		}
	}
	if err := needRoom(t.dir(), size+roomToWork); err != nil && largest != "" && !t.canClone(largest) {
		return err
	}
	for path, it := range items {
		if !it.isFolder() {
			path = workspace.ParentOf(path)
		}
		if err := t.makeFolder(path); err != nil {
			return err
		}
	}
	made, newer, err := copyFiles(ctx, t.actual, t.root, items, t.inward, func(path string) string { return path })
	if maps.Copy(t.seen, made); !t.overlay {
		maps.Copy(t.source, newer) // or the human's save would count as a command's
	}
	return err
}

// canClone reports whether a copy of a real file takes no room.
func (t *tree) canClone(path string) bool {
	source, err := t.actual.OpenFile(path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return false
	}
	defer source.Close()
	top, err := t.root.Open(".")
	if err != nil {
		return false
	}
	defer top.Close()
	defer func() { _ = t.root.Remove(workspace.PendingSuffix) }() // there is none after a failure
	return clone(source, top, workspace.PendingSuffix) == nil
}
