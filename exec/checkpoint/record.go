package checkpoint

import (
	"cmp"
	"io/fs"
	"os"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// Record returns the span of an Apply that has just succeeded. It leaves out the changes that were on disk already.
func (s *Store) Record(changes []patch.Change) (patch.Span, error) {
	written, folders, err := s.workspace.Written(changes)
	if err != nil {
		return patch.Span{}, err
	}
	var span patch.Span
	err = s.use("save a checkpoint", func(o *objects, root *os.Root) (err error) {
		before, after := tree{}, tree{}
		for _, change := range written {
			if err := o.addVersion(before, change.Path, change.Old()); err != nil {
				return err
			}
			if err := o.addVersion(after, change.Path, change.New()); err != nil {
				return err
			}
		}
		before.addFolders(written, func(path string) fs.FileMode { return folders[path] })
		after.addFolders(written, func(path string) fs.FileMode {
			mode := workspace.FolderMode(root, path)
			if mode == 0 {
				return 0
			}
			return cmp.Or(folders[path], mode) // Apply changes no folder's mode, so a new one is the human's
		})
		if span.From, err = o.saveTree(before); err != nil {
			return err
		}
		if span.To, err = o.saveTree(after); err != nil {
			return err
		}
		return o.skips.forget(span)
	})
	return span, err
}

func (o *objects) addVersion(t tree, path string, v patch.Version) (err error) {
	if !v.Exists {
		return nil
	}
	if v.Blob == "" {
		v.Blob, err = o.putContent(strings.NewReader(v.Text))
	}
	t[path] = item{v.Mode, v.Blob}
	return err
}

// addFolders adds those at and above the changes' paths that have a mode, or must have been there for a file in them.
func (t tree) addFolders(changes []patch.Change, modeOf func(path string) fs.FileMode) {
	for _, change := range changes {
		needed := false
		for path := change.Path; path != ""; path = workspace.ParentOf(path) {
			if !t[path].exists() && !t.isBelowFile(path) {
				if mode := modeOf(path); mode != 0 || needed {
					t[path] = item{mode: cmp.Or(mode, usualFolder.mode)}
				}
			}
			needed = t[path].exists()
		}
	}
}

func (t tree) isBelowFile(path string) bool {
	parent := workspace.ParentOf(path)
	return parent != "" && (t[parent].hasContent() || t.isBelowFile(parent))
}

// Removals returns the span of what has gone since a checkpoint of the whole
// workspace, such as a released version took before a command that was then killed.
func (s *Store) Removals(since patch.Checkpoint) (patch.Span, error) {
	var span patch.Span
	err := s.use("find the removed files", func(o *objects, root *os.Root) error {
		steps, err := o.compare(nil, "", "", string(since))
		if err != nil {
			return err
		}
		before, after := tree{}, tree{}
		for _, s := range steps {
			parent := workspace.ParentOf(s.path)
			if parent != "" && !before[parent].isFolder() {
				continue
			}
			switch info, err := workspace.Lstat(root, s.path); {
			case err != nil:
			case info == nil:
				before[s.path] = s.to
			case info.IsDir() && s.to.isFolder():
				before[s.path], after[s.path] = s.to, s.to
			}
		}
		if span.From, err = o.saveTree(before); err == nil {
			span.To, err = o.saveTree(after)
		}
		return err
	})
	return span, err
}
