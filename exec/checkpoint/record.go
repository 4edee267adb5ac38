package checkpoint

import (
	"cmp"
	"io/fs"
	"os"
	"strings"

	"teamtui/exec/workspace"
)

// Record returns the span of an Apply that has just succeeded. Its two IDs hold
// only the paths that changed, so they serve Plan and not CopyTo.
func (s *Store) Record(changes []workspace.Change) (Span, error) {
	var span Span
	err := s.use("save a checkpoint", func(o *objects, root *os.Root) (err error) {
		before, after := tree{}, tree{}
		for _, change := range changes {
			was, is := s.modes(root, change.Path)
			if !change.Created {
				if before[change.Path], err = o.putItem(cmp.Or(was, is, usualMode(change.Before)), []byte(change.Before)); err != nil {
					return err
				}
			}
			if !change.Deleted {
				if after[change.Path], err = o.putItem(cmp.Or(is, usualMode(change.After)), []byte(change.After)); err != nil {
					return err
				}
			}
			for path := parentOf(change.Path); path != ""; path = parentOf(path) {
				was, is := s.modes(root, path)
				before.addFolder(path, was, !change.Created)
				after.addFolder(path, is, !change.Deleted)
			}
		}
		if span.From, err = o.saveTree(before, nil); err != nil {
			return err
		}
		if span.To, err = o.saveTree(after, nil); err != nil {
			return err
		}
		return o.skips.forget(span)
	})
	return span, err
}

// modes returns a path's permissions before the last Apply and now, or 0 where it is missing.
func (s *Store) modes(root *os.Root, path string) (was, is fs.FileMode) {
	if info, err := root.Lstat(path); err == nil {
		is = info.Mode().Perm()
	}
	if former, known := s.workspace.FormerMode(path); known {
		return former.Perm(), is
	}
	return is, is
}

// usualMode is for a file that went before anyone noted its mode.
func usualMode(content string) fs.FileMode {
	if strings.HasPrefix(content, "#!") {
		return 0o755
	}
	return 0o644
}

// addFolder adds a folder that was seen to exist, or that must have because of a file in it.
func (t tree) addFolder(path string, seen fs.FileMode, needed bool) {
	if seen != 0 || needed {
		t[path] = item{mode: fs.ModeDir | cmp.Or(seen, usualFolder.mode)}
	}
}
