package copies

import (
	"bytes"
	"context"
	"encoding/gob"
	"os"
	"path/filepath"

	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
	"teamtui/internal/atomicfile"
)

// memory is all that a copy keeps between visits.
type memory struct {
	folder string
	stored bool

	Slot  string // of its last visit
	Tree  string // the folder there that stood for the workspace
	Left  map[string]leftover
	Times map[string]placed
}

// leftover is a file, a link or a new folder that stays behind, or the removal of a file.
type leftover struct {
	Item    item
	Base    workspace.Stamp // of the workspace's own, which wins once it has another
	Ignored bool
}

// placed is the time at which a path got its content in the copy. Build tools go by it.
type placed struct {
	Content string
	At      int64
}

func (m *memory) file() string     { return filepath.Join(m.folder, "memory") }
func (m *memory) previous() string { return m.file() + ".old" }
func (m *memory) parked() string   { return filepath.Join(m.folder, "files") }

// loadMemory gives an empty one if none can be read. All in it can be made again.
func loadMemory(folder string) *memory {
	m := &memory{folder: folder, Left: map[string]leftover{}, Times: map[string]placed{}}
	for _, file := range []string{m.file(), m.previous()} {
		if data, err := os.ReadFile(file); err == nil && gob.NewDecoder(bytes.NewReader(data)).Decode(m) == nil {
			m.stored = true
			break
		}
	}
	return m
}

func (c *named) load(ctx context.Context) error {
	if c.memory != nil {
		return nil
	}
	if err := reclaim(ctx, loadMemory(c.folder)); err != nil {
		return err
	}
	c.memory = loadMemory(c.folder)
	return nil
}

func (m *memory) save() error {
	if !m.stored && len(m.Left)+len(m.Times) == 0 {
		return nil
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(m); err != nil {
		return err
	}
	_ = os.Rename(m.file(), m.previous()) // replacing a file would make ext4 wait for the disk
	if err := atomicfile.Write(m.file(), data.Bytes(), atomicfile.Options{}); err != nil {
		return err
	}
	m.stored = true
	_ = os.Remove(m.previous())
	return nil
}

// forgetFolder keeps a note of the file that the folder took the place of, if there was one.
func (m *memory) forgetFolder(path string) {
	if left := m.Left[path]; left.Base == (workspace.Stamp{}) {
		delete(m.Left, path)
	} else {
		m.Left[path] = leftover{Base: left.Base, Ignored: left.Ignored}
	}
}

// isTop reports a leftover that is moved by itself, with all that it holds.
func (m *memory) isTop(path string) bool {
	return m.Left[path].Item.exists() && !m.Left[workspace.ParentOf(path)].Item.isFolder()
}

// isIntact reports whether a leftover is as it was collected. Moving it does not count.
func (m *memory) isIntact(path string, it item) bool {
	left := m.Left[path].Item
	left.Touched, left.Hides = it.Touched, it.Hides
	return it.exists() && left.same(it)
}

// park takes the leftovers out of the slot. What was written since they were collected is dropped.
func (m *memory) park() {
	var tops []string
	for path := range m.Left {
		if m.isTop(path) && m.isIntact(path, itemOf(m.Tree, path)) {
			tops = append(tops, path)
		}
	}
	root, err := os.OpenRoot(m.Tree)
	if err != nil {
		return
	}
	defer root.Close()
	for _, one := range (&scanner{top: m.Tree, own: true, packages: true}).scan(cache, tops...) {
		if !m.isIntact(one.path, one.item) {
			_ = removeBelow(root, one.path) // what stays is taken for a new file at worst
		}
	}
	for _, path := range tops {
		if place := filepath.Join(m.parked(), path); os.MkdirAll(filepath.Dir(place), 0o700) == nil {
			_ = os.Rename(filepath.Join(m.Tree, path), place) // what is lost was never the workspace's
		}
	}
}

// unpark puts the leftovers in a tree, and returns the paths at which commands removed a file.
func (m *memory) unpark(t *tree) (removed []string, err error) {
	var tops []string
	for path, left := range m.Left {
		if !left.Item.exists() {
			removed = append(removed, path)
		} else if m.isTop(path) && itemOf(m.parked(), path).exists() {
			tops = append(tops, path)
		}
	}
	for _, path := range tops {
		if err := t.makeRoom(path); err != nil {
			return nil, err
		}
		if err := os.Rename(filepath.Join(m.parked(), path), filepath.Join(t.dir(), path)); err != nil {
			return nil, err
		}
	}
	sandbox.Remove(m.parked())
	moved := listingOf((&scanner{top: t.dir(), own: true, overlay: t.overlay, packages: true}).scan(cache, tops...))
	for path, left := range m.Left {
		if it, ok := moved[path]; ok {
			it.Kind = left.Item.Kind
			t.seen[path] = it
		} else if left.Item.exists() {
			delete(m.Left, path)
		}
	}
	return removed, nil
}
