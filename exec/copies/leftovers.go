package copies

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"teamtui/exec/patch"
	"teamtui/exec/secret"
	"teamtui/exec/workspace"
)

// leftoverInline is the largest text that Leftovers gives as such.
const leftoverInline = 256 << 10

// isListed is false of a removal, since keeping what is left behind must never cost the human a file.
func (l leftover) isListed(path string) bool {
	return l.Item.Kind == plain && l.Item.isFile() && !secret.IsFile(path)
}

// listed names the leftovers, each new ignored folder as one.
func (m *memory) listed() (paths []string) {
	for path, left := range m.Left {
		if !left.isListed(path) {
			continue
		}
		for folder := workspace.ParentOf(path); folder != ""; folder = workspace.ParentOf(folder) {
			if above := m.Left[folder]; above.Item.isFolder() && above.Ignored {
				path = folder + "/"
			}
		}
		paths = append(paths, path)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// forgetOverruled drops the leftovers whose place the workspace has changed, and those that would
// hide a file which is not meant to be gone. It reports whether there were any files among them.
func (a *area) forgetOverruled(layer []patch.Change) (files bool) {
	all, gone := a.memory.Left, map[string]bool{}
	for _, change := range layer {
		gone[change.Path] = change.Deleted
	}
	for _, change := range layer {
		anyAbove(change.Path, func(folder string) bool { gone[folder] = gone[folder] || !change.Deleted; return false })
	}
	stays := func(path string) bool {
		left, isLeft := all[path]
		return itemOf(a.dir, path).isFile() && !gone[path] && (!isLeft || left.Item.exists())
	}
	for _, path := range sortedPaths(all) {
		left := all[path]
		if parent := all[workspace.ParentOf(path)]; parent.Item.isFolder() {
			continue
		}
		hidesFiles := left.Item.isFile() && slices.ContainsFunc(a.names.from(path), func(below *workspace.Entry) bool {
			return below.Path != path && stays(below.Path)
		})
		if hidesFiles || anyAbove(path, stays) || itemOf(a.dir, path).Stamp != left.Base {
			delete(all, path)
			files = files || !left.Item.isFolder()
		}
	}
	return files
}

// withLeftovers calls use with the folder that holds a copy's leftovers now, unless it has none.
func (s *Store) withLeftovers(name string, use func(*memory, *os.Root) error) error {
	c := s.use(name)
	defer s.release(c)
	c.Lock()
	defer c.Unlock()
	if err := c.load(context.Background()); err != nil || len(c.memory.Left) == 0 {
		return err
	}
	if c.area != nil {
		return use(c.memory, c.area.files.root)
	}
	if err := os.MkdirAll(c.memory.parked(), 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(c.memory.parked())
	if err != nil {
		return err
	}
	defer root.Close()
	return use(c.memory, root)
}

// holds reports a leftover that the workspace has not overruled, and that is still there.
func (s *Store) holds(m *memory, root *os.Root, path string) bool {
	left, ok := m.Left[path]
	return ok && itemOf(s.config.Workspace.Dir(), path).Stamp == left.Base && itemOf(root.Name(), path).isFile() == left.Item.isFile()
}

// Read returns a text file that commands left behind in a copy.
func (s *Store) Read(name, path string) (text string, found bool, err error) {
	file, found, err := s.ReadUpTo(name, path, workspace.MaxFileSize+1)
	if text = string(file); !workspace.IsText(text) {
		return "", true, fmt.Errorf("%s is not UTF-8 text of at most %d MB; work on it with a command", filepath.Clean(path), workspace.MaxFileSize>>20)
	}
	return text, found, err
}

// ReadUpTo returns the start of any such file. It follows no link.
func (s *Store) ReadUpTo(name, path string, limit int) (file []byte, found bool, err error) {
	path = filepath.Clean(path)
	err = s.withLeftovers(name, func(m *memory, root *os.Root) error {
		if it := m.Left[path].Item; !it.exists() || !it.Mode.IsRegular() || secret.IsFile(path) || !s.holds(m, root, path) {
			return nil
		}
		if info, err := workspace.Lstat(root, path); err != nil || info == nil || !info.Mode().IsRegular() {
			return err
		}
		content, err := workspace.OpenContent(root, path, false)
		if err != nil {
			return err
		}
		defer content.Close()
		file, err = io.ReadAll(io.LimitReader(content, int64(limit)))
		found = err == nil
		return err
	})
	return file, found, err
}

// Leftovers returns what was left behind in a copy, as changes to the workspace. Caches are not among them.
func (s *Store) Leftovers(name string) (changes []patch.Change, err error) {
	w := s.config.Workspace
	err = s.withLeftovers(name, func(m *memory, root *os.Root) error {
		paths := slices.DeleteFunc(sortedPaths(m.Left), func(path string) bool { return !m.Left[path].isListed(path) || !s.holds(m, root, path) })
		if err := checkCount(paths); err != nil {
			return err
		}
		actual, err := os.OpenRoot(w.Dir())
		if err != nil {
			return err
		}
		defer actual.Close()
		old, err := w.VersionsAt(actual, paths, leftoverInline)
		if err != nil {
			return err
		}
		next, err := w.VersionsAt(root, paths, leftoverInline)
		if err != nil {
			return err
		}
		var outward relocation
		if !s.config.Sandbox.Mounts() {
			outward = relocate(map[string]string{m.Tree: w.Dir()})
		}
		for i, path := range paths {
			next[i].Text = outward.apply(next[i].Text)
			if s.holds(m, root, path) && !isSame(old[i], next[i]) {
				change := patch.Between(path, old[i], next[i])
				change.Ignored = m.Left[path].Ignored
				changes = append(changes, change)
			}
		}
		return spill(w, changes, leftoverInline)
	})
	return changes, s.explain(err)
}
