package workspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
)

// PendingSuffix ends the name of what is still being written. Such names are
// fixed, so that finishing an interrupted write also clears what it left.
const PendingSuffix = ".teamtui-new"

// flushedAtOnce lets a file system make many files durable with one wait for the disk.
const flushedAtOnce = 32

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
// is replaced, deletions come last and take the folders that they empty, and
// calling Apply again completes a call that was interrupted.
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
	for _, change := range due {
		if err := checkWritable(root, change, changes); err != nil {
			return describe(change.Path, err)
		}
	}
	w.noteModes(root, changes)
	due = slices.DeleteFunc(due, func(change Change) bool { return change.Deleted })
	if err := writeAllBeside(root, due); err != nil {
		for _, change := range due {
			_ = root.Remove(pendingName(change.Path))
		}
		return err
	}
	for _, change := range due {
		if err := root.Rename(pendingName(change.Path), change.Path); err != nil {
			return describe(change.Path, err)
		}
	}
	return deleteFiles(root, changes)
}

func deleteFiles(root *os.Root, changes []Change) error {
	for _, change := range changes {
		if !change.Deleted {
			continue
		}
		if err := root.Remove(change.Path); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return describe(change.Path, err)
		}
		for folder := filepath.Dir(change.Path); folder != "."; folder = filepath.Dir(folder) {
			_ = root.Remove(folder) // fails unless it is empty
		}
	}
	return nil
}

// FormerMode is the mode that a path had before the last Apply that wrote it or below it, and 0 if it did not exist.
func (w *Workspace) FormerMode(path string) (mode fs.FileMode, known bool) {
	w.writing.Lock()
	defer w.writing.Unlock()
	mode, known = w.former[path]
	return mode, known
}

func (w *Workspace) noteModes(root *os.Root, changes []Change) {
	for _, change := range changes {
		for path := change.Path; path != "."; path = filepath.Dir(path) {
			w.former[path] = 0
			if info, err := root.Lstat(path); err == nil {
				w.former[path] = info.Mode()
			}
		}
	}
}

// due returns the changes that are not on disk yet.
func (w *Workspace) due(changes []Change) ([]Change, error) {
	var due []Change
	outdated := &OutdatedError{Changes: slices.Clone(changes)}
	for i, change := range changes {
		if resolved, err := w.Resolve(change.Path); err == nil && resolved != change.Path {
			return nil, fmt.Errorf("%s now leads to %s, by a symlink; have the change made to that file", change.Path, resolved)
		}
		current, err := w.Read(change.Path)
		missing := errors.Is(err, fs.ErrNotExist)
		switch {
		case err != nil && !missing:
			return nil, err
		case missing && change.Deleted, !missing && !change.Deleted && current == change.After:
		case missing == change.Created && current == change.Before:
			due = append(due, change)
		default:
			rebased := change
			rebased.Before, rebased.Created = current, missing
			if merged, ok := Merge(change.Before, current, change.After); ok && !missing && !change.Created && !change.Deleted {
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
	return filepath.Join(filepath.Dir(path), "."+Hash(path)[:16]+PendingSuffix)
}

func checkWritable(root *os.Root, change Change, all []Change) error {
	existing, _ := root.Stat(change.Path)
	if existing == nil {
		return nil
	}
	if existing.Mode().Perm()&0o200 == 0 {
		return errors.New("it is read-only; make it writable first")
	}
	// Where the file system ignores case, deleting the old name would delete the new.
	for _, other := range all {
		if change.Deleted && other.Path != change.Path && strings.EqualFold(other.Path, change.Path) {
			if info, err := root.Stat(other.Path); err == nil && os.SameFile(info, existing) {
				return fmt.Errorf("it is the same file as %s here; rename it with a command", other.Path)
			}
		}
	}
	return nil
}

func writeAllBeside(root *os.Root, changes []Change) error {
	var flushes errgroup.Group
	flushes.SetLimit(flushedAtOnce)
	for _, change := range changes {
		file, err := createBeside(root, change)
		if err != nil {
			_ = flushes.Wait()
			return describe(change.Path, err)
		}
		flushes.Go(func() error {
			_, err := file.WriteString(change.After)
			if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
				return describe(change.Path, err)
			}
			return nil
		})
	}
	return flushes.Wait()
}

func createBeside(root *os.Root, change Change) (*os.File, error) {
	existing, _ := root.Stat(change.Path)
	if existing == nil && change.From != "" {
		existing, _ = root.Stat(change.From)
	}
	if err := root.MkdirAll(filepath.Dir(change.Path), 0o777); err != nil {
		return nil, err
	}
	mode := fs.FileMode(0o666)
	if IsScript(change.After) {
		mode = 0o777
	}
	pending := pendingName(change.Path)
	_ = root.Remove(pending) // whatever has the name, a link above all, must not be written through
	file, err := root.OpenFile(pending, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil || existing == nil {
		return file, err
	}
	if err := file.Chmod(existing.Mode().Perm()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
