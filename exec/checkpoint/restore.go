package checkpoint

import (
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strconv"
	"strings"

	"teamtui/exec/workspace"
)

// Everything is written here before anything is replaced, so a full disk changes nothing.
const pendingFolder = ".restore" + workspace.PendingSuffix

// ChangedError means that Restore did all but these paths, which changed after the plan was made.
type ChangedError struct{ Paths []string }

func (e *ChangedError) Error() string {
	return strings.Join(e.Paths, ", ") + " changed meanwhile and stayed as it is"
}

// Restore carries out a plan's span. Calling it again completes a call that was interrupted.
func (s *Store) Restore(span Span) error {
	r := restorer{}
	err := s.use("restore the files", func(o *objects, root *os.Root) error {
		s.recent = nil
		steps, err := o.steps(span)
		if steps = slices.DeleteFunc(steps, step.isUnheld); err != nil || len(steps) == 0 {
			return err
		}
		defer func() { _ = root.RemoveAll(pendingFolder) }()
		if err := o.writePending(root, steps); err != nil {
			return err
		}
		r.root = root
		if r.now, _, err = s.look(root); err != nil {
			return err
		}
		return r.run(steps)
	})
	if err == nil && len(r.changed) > 0 {
		slices.Sort(r.changed)
		return &ChangedError{slices.Compact(r.changed)}
	}
	return err
}

func pendingPath(i int) string { return path.Join(pendingFolder, strconv.Itoa(i)) }

func (o *objects) writePending(root *os.Root, steps []step) error {
	if err := errors.Join(root.RemoveAll(pendingFolder), root.Mkdir(pendingFolder, 0o700)); err != nil {
		return err
	}
	for i, s := range steps {
		if s.to.hasContent() {
			if err := o.write(root, pendingPath(i), s.to); err != nil {
				return fmt.Errorf("%s: %w", s.path, err)
			}
		}
	}
	return nil
}

// write makes a file or a link where there is nothing yet.
func (o *objects) write(root *os.Root, path string, it item) error {
	content, err := o.get(it.hash)
	if err != nil {
		return err
	}
	if !it.isFile() {
		return root.Symlink(string(content), path)
	}
	file, err := root.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Chmod(it.mode.Perm()), file.Close())
}

// restorer keeps now in step with the disk. Nothing lies below a link in it, so no write goes through one.
type restorer struct {
	root    *os.Root
	now     tree
	changed []string
}

func (r *restorer) run(steps []step) error {
	for _, s := range steps {
		if current := r.now[s.path]; current.isFolder() && current.mode&0o700 != 0o700 {
			if err := r.root.Chmod(s.path, current.mode.Perm()|0o700); err != nil {
				return err
			}
		}
	}
	for _, s := range slices.Backward(steps) {
		if err := r.clear(s); err != nil {
			return err
		}
	}
	for i, s := range steps {
		if err := r.place(s, pendingPath(i)); err != nil {
			return err
		}
	}
	// Modes come last, since a folder may be read-only.
	for _, s := range slices.Backward(steps) {
		if s.to.isFolder() && r.now[s.path].isFolder() {
			if err := r.root.Chmod(s.path, s.to.mode.Perm()); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *restorer) clear(s step) error {
	current := r.now[s.path]
	switch {
	case !s.clears() || !current.exists() || s.isDone(current):
		return nil
	case current.isFolder() && s.from.isFolder():
		if emptied, err := r.emptyOfCaches(s.path); !emptied {
			return err
		}
	case current != s.from:
		r.changed = append(r.changed, s.path)
		return nil
	}
	delete(r.now, s.path)
	return r.root.Remove(s.path)
}

// emptyOfCaches empties a folder if it holds nothing else.
func (r *restorer) emptyOfCaches(folder string) (bool, error) {
	file, err := r.root.Open(folder)
	if err != nil {
		return false, err
	}
	defer file.Close()
	names, err := file.Readdirnames(-1)
	if err != nil || slices.ContainsFunc(names, func(name string) bool { return !workspace.IsDisposable(name) }) {
		return false, err
	}
	for _, name := range names {
		err = errors.Join(err, r.root.RemoveAll(path.Join(folder, name)))
	}
	return err == nil, err
}

func (s step) isDone(current item) bool {
	return current == s.to || current.isFolder() && s.to.isFolder()
}

func (r *restorer) place(s step, pending string) error {
	current, expected, parent := r.now[s.path], s.from, parentOf(s.path)
	if s.clears() {
		expected = item{}
	}
	if !s.to.exists() || s.isDone(current) {
		return nil
	}
	if current != expected || parent != "" && !r.now[parent].isFolder() {
		r.changed = append(r.changed, s.path)
		return nil
	}
	r.now[s.path] = s.to
	if s.to.isFolder() {
		return r.root.Mkdir(s.path, 0o700)
	}
	return r.root.Rename(pending, s.path)
}

// CopyTo writes what a checkpoint holds into an empty or missing folder. That leaves out dependency folders.
func (s *Store) CopyTo(id ID, dir string) error {
	return s.use("copy the earlier files", func(o *objects, _ *os.Root) error {
		if id == "" {
			return errDamaged
		}
		steps, err := o.compare(nil, "", "", string(id))
		if err := errors.Join(err, os.MkdirAll(dir, 0o700)); err != nil {
			return err
		}
		root, err := os.OpenRoot(dir)
		if err != nil {
			return err
		}
		defer root.Close()
		for _, s := range steps {
			if s.to.isFolder() {
				err = root.Mkdir(s.path, s.to.mode.Perm()|0o700) // so that the copy can be deleted
			} else if s.to.hasContent() {
				err = o.write(root, s.path, s.to)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
