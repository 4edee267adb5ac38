package copies

import (
	"os"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// existed reports whether a command saw a file at a path, when the copy was last looked at.
func (a *area) existed(path string) bool {
	t := a.files
	if it := t.seen[path]; it.exists() || !t.overlay {
		return it.isFile()
	}
	return a.hadFile(path) && !anyAbove(path, func(folder string) bool { return t.seen[folder].covers() })
}

// hadFile reports whether the workspace had a file at a path, when the copy took it over.
func (a *area) hadFile(path string) bool {
	if !a.files.overlay {
		return a.files.source[path].isFile()
	}
	entry := a.names.find(path)
	return entry != nil && !entry.Mode.IsDir()
}

// isUnchanged reports whether the workspace still has at a path what the copy took over. It returns what is there.
func (a *area) isUnchanged(path string) (item, bool) {
	now := itemOf(a.dir, path)
	if a.hadFile(path) != now.isFile() {
		return now, false
	}
	if b, isRecorded := a.bases[path]; a.files.overlay && isRecorded {
		return now, b.same(now)
	} else if a.files.overlay {
		return now, !now.isFile() || now.Touched <= a.began && !a.wasReplaced(workspace.ParentOf(path))
	}
	return now, !now.isFile() || a.files.source[path].same(now)
}

// wasReplaced reports a folder whose name the human has given to another during the visit, whose files keep their times.
func (a *area) wasReplaced(folder string) bool {
	entry := a.names.find(folder)
	return entry != nil && entry.Inode != itemOf(a.dir, folder).Inode
}

// recordedBase returns what the workspace had at a path that it has changed since, if that was kept.
func (a *area) recordedBase(path string) (patch.Version, bool) {
	if !a.hadFile(path) {
		return patch.Version{}, true
	}
	b := a.bases[path]
	return b.version, b.version.Exists && (a.files.overlay || b.same(a.files.source[path]))
}

// compare reports whether a path differs from what the layer or the workspace had there.
func (a *area) compare(path string) (content, mode bool) {
	t := a.files
	it := t.seen[path]
	old, isKnown := a.known[path]
	if !isKnown {
		if actual, _ := a.isUnchanged(path); actual.isFile() && it.isFile() {
			differs := actual.isLink() != it.isLink() || !it.isLink() && actual.Size != it.Size || hashOf(t.actual, path, actual) != hashOf(t.root, path, it)
			if _, isUnchanged := a.isUnchanged(path); isUnchanged {
				return differs, actual.Mode != it.Mode
			}
		}
		if old, isKnown = a.recordedBase(path); !isKnown {
			return true, true
		}
	}
	if !old.Exists || !it.isFile() {
		return old.Exists != it.isFile(), false
	}
	return old.IsLink() != it.isLink() || old.Hash() != hashOf(t.root, path, it), old.Mode != it.Mode
}

// hashOf is as patch.Hash. What cannot be read gets a hash that is like no other.
func hashOf(root *os.Root, path string, it item) string {
	hash, err := workspace.HashAt(root, path, it.isLink())
	if err != nil {
		return root.Name()
	}
	return hash
}

// readInCopy reads an ignore file as a command would.
func (a *area) readInCopy(path string) ([]byte, bool) {
	root, it := a.files.root, a.files.seen[path]
	if !it.exists() && a.existed(path) {
		root, it = a.files.actual, itemOf(a.dir, path)
	}
	if !it.exists() || !it.Mode.IsRegular() || it.Size > workspace.MaxFileSize {
		return nil, false
	}
	data, err := root.ReadFile(path)
	return data, err == nil
}
