package checkpoint

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"

	"teamtui/exec/patch"
	"teamtui/exec/workspace"
)

// ChangedError means that Restore did all but these paths, which changed after the plan was made.
type ChangedError struct{ Paths []string }

func (e *ChangedError) Error() string {
	return strings.Join(e.Paths, ", ") + " changed meanwhile and stayed as it is"
}

// Restore carries out a plan's span. Calling it again completes a call that was interrupted.
func (s *Store) Restore(span patch.Span) error {
	var steps []step
	err := s.locked("restore the files", func(o *objects) (err error) {
		steps, err = o.steps(span)
		return err
	})
	if steps = slices.DeleteFunc(steps, step.isUnheld); err != nil || len(steps) == 0 {
		return err
	}
	root, err := os.OpenRoot(s.workspace.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	_ = root.RemoveAll(".restore" + workspace.PendingSuffix) // what a released version left when it was killed
	for _, s := range steps {
		if mode := workspace.FolderMode(root, s.path); mode != 0 && mode&0o700 != 0o700 {
			if err := root.Chmod(s.path, mode.Perm()|0o700); err != nil {
				return err
			}
		}
	}
	changed, err := s.workspace.Replace(changesOf(steps))
	if err != nil {
		return err
	}
	blocked, err := restoreFolders(root, steps)
	if changed = append(changed, blocked...); err == nil && len(changed) > 0 {
		slices.Sort(changed)
		return &ChangedError{slices.Compact(changed)}
	}
	return err
}

// restoreFolders returns the folders that something is in the way of.
func restoreFolders(root *os.Root, steps []step) (blocked []string, err error) {
	for _, s := range steps {
		if !s.to.isFolder() || workspace.FolderMode(root, s.path) != 0 {
			continue
		}
		if parent := workspace.ParentOf(s.path); parent != "" && workspace.FolderMode(root, parent) == 0 {
			blocked = append(blocked, s.path)
		} else if err := root.Mkdir(s.path, 0o700); errors.Is(err, fs.ErrExist) {
			blocked = append(blocked, s.path)
		} else if err != nil {
			return nil, err
		}
	}
	// Backwards, since a folder may be read-only, and is empty only after those in it have gone.
	for _, s := range slices.Backward(steps) {
		if s.to.isFolder() && workspace.FolderMode(root, s.path) != 0 {
			if err := root.Chmod(s.path, s.to.mode.Perm()); err != nil {
				return nil, err
			}
		} else if s.from.isFolder() && !s.to.exists() {
			workspace.RemoveEmpty(root, s.path)
		}
	}
	return blocked, nil
}
