package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The name is fixed, so that finishing an interrupted Apply also clears what it left.
const pendingSuffix = ".teamtui-new"

// OutdatedError means that files changed after the changes were staged, and nothing was written.
type OutdatedError struct {
	Changes   []Change // all of them, against today's files
	Merged    []string // paths in which both changes survive
	Conflicts []string // paths in which Changes would replace the other change
}

func (e *OutdatedError) Error() string {
	return strings.Join(slices.Concat(e.Merged, e.Conflicts), ", ") + " changed meanwhile"
}

// Apply writes the changes. Every file is written beside its target before any
// is replaced, and calling Apply again completes a call that was interrupted.
func (w *Workspace) Apply(changes []Change) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	due, err := w.due(changes)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	for i, change := range due {
		if err := writeBeside(root, change); err != nil {
			for _, written := range due[:i+1] {
				_ = root.Remove(pendingName(written.Path))
			}
			return describe(change.Path, err)
		}
	}
	for _, change := range due {
		if err := root.Rename(pendingName(change.Path), change.Path); err != nil {
			return describe(change.Path, err)
		}
	}
	return nil
}

// due returns the changes that are not on disk yet.
func (w *Workspace) due(changes []Change) ([]Change, error) {
	var due []Change
	outdated := &OutdatedError{Changes: slices.Clone(changes)}
	for i, change := range changes {
		current, err := w.Read(change.Path)
		missing := errors.Is(err, fs.ErrNotExist)
		switch {
		case err != nil && !missing:
			return nil, err
		case !missing && current == change.After:
		case missing == change.Created && current == change.Before:
			due = append(due, change)
		default:
			rebased := Change{Path: change.Path, Before: current, After: change.After, Created: missing}
			if merged, ok := Merge(change.Before, current, change.After); ok && !missing && !change.Created {
				rebased.After = merged
				outdated.Merged = append(outdated.Merged, change.Path)
			} else {
				outdated.Conflicts = append(outdated.Conflicts, change.Path)
			}
			outdated.Changes[i] = rebased
		}
	}
	if len(outdated.Merged)+len(outdated.Conflicts) > 0 {
		return nil, outdated
	}
	return due, nil
}

func pendingName(path string) string {
	return filepath.Join(filepath.Dir(path), "."+Hash(path)[:16]+pendingSuffix)
}

func writeBeside(root *os.Root, change Change) error {
	existing, err := root.Stat(change.Path)
	if err == nil && existing.Mode().Perm()&0o200 == 0 {
		return fmt.Errorf("it is read-only; make it writable first")
	}
	if err := root.MkdirAll(filepath.Dir(change.Path), 0o777); err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if strings.HasPrefix(change.After, "#!") {
		mode = 0o777
	}
	pending := pendingName(change.Path)
	_ = root.Remove(pending) // whatever has the name, a link above all, must not be written through
	file, err := root.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if existing != nil {
		err = file.Chmod(existing.Mode().Perm())
	}
	_, written := file.WriteString(change.After)
	return errors.Join(err, written, file.Sync(), file.Close())
}
