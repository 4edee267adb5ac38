package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"teamtui/exec/patch"
	"teamtui/internal/atomicfile"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"
)

const (
	// PendingSuffix ends the name of what is still being written. A batch's names are
	// fixed, so that finishing an interrupted write also clears what it left.
	PendingSuffix = atomicfile.PendingSuffix
	// rescuedSuffix ends the name of an edit that was displaced and could not go back, since a later one is there.
	rescuedSuffix = ".teamtui-kept"
	// begunMark is in a batch's folder once the workspace may have changed.
	begunMark = "begun"
	// flushedAtOnce lets a file system make many files durable with one wait for the disk.
	flushedAtOnce = 32
)

// batch replaces files without losing an edit that is saved at the same moment, or its place at a kill.
//
// All is first written in a folder of its own, so a full disk changes nothing. There the file "7" means that
// the eighth change is still due, and holds its content. To be carried out, it is renamed "7-OLD-NEW" and
// exchanged with its target. What then has that name tells the outcome, to this process or the next.
type batch struct {
	*Workspace
	root    *os.Root
	folder  string
	changes []patch.Change
	rescued []string
}

// swap is a change as it is carried out. Its versions are exact, and old was seen on disk.
type swap struct {
	index     int
	old, next patch.Version
	seen      fs.FileInfo // just before old was read
}

// inBatch runs work while no other teamtui writes the workspace, after settling what a killed one left of these changes.
func (w *Workspace) inBatch(changes []patch.Change, work func(*batch) error) error {
	w.writing.Lock()
	defer w.writing.Unlock()
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	lock, err := root.Open(".")
	if err != nil {
		return err
	}
	defer lock.Close()
	for errors.Is(unix.Flock(int(lock.Fd()), unix.LOCK_EX), unix.EINTR) {
		continue // any other failure means a file system without locks, where the exchange still loses nothing
	}
	defer func() { _ = unix.Flock(int(lock.Fd()), unix.LOCK_UN) }() // a child that is starting may share the descriptor
	b := &batch{Workspace: w, root: root, folder: "." + keyOf(changes)[:16] + PendingSuffix, changes: changes}
	if err := b.settle(); err != nil {
		return err
	}
	err = work(b)
	if err == nil || !b.has(begunMark) {
		b.discard()
	}
	return err
}

// keyOf is the same for the same changes.
func keyOf(changes []patch.Change) string {
	var all strings.Builder
	for _, change := range changes {
		all.WriteString(change.Path + "\x00" + markOf(change.Old()) + markOf(change.New()))
	}
	return patch.Hash(all.String())
}

func markOf(v patch.Version) string { return patch.Hash(v.Hash() + v.Mode.String())[:24] }

func (b *batch) slot(index int) string { return b.folder + "/" + strconv.Itoa(index) }

func (b *batch) has(name string) bool {
	_, err := b.root.Lstat(b.folder + "/" + name)
	return err == nil
}

func (b *batch) isDue(index int) bool { return b.has(strconv.Itoa(index)) }

// discard leaves the .gitignore for last, so that git never sees what a kill leaves.
func (b *batch) discard() {
	_ = b.root.Remove(b.folder + "/" + begunMark)
	names, _ := fs.ReadDir(b.root.FS(), b.folder)
	for _, name := range names {
		if name.Name() != ignoreFile {
			_ = b.root.RemoveAll(b.folder + "/" + name.Name())
		}
	}
	_ = b.root.RemoveAll(b.folder)
}

// stage makes each swap due, durably, and gives it the mode that its file has got.
func (b *batch) stage(swaps []swap) error {
	if !b.has(ignoreFile) {
		if err := errors.Join(b.root.MkdirAll(b.folder, 0o700), b.root.WriteFile(b.folder+"/"+ignoreFile, []byte("*\n"), 0o600)); err != nil {
			return describe(b.dir, err)
		}
	}
	var flushes errgroup.Group
	flushes.SetLimit(flushedAtOnce)
	for i := range swaps {
		s := &swaps[i]
		flushes.Go(func() error {
			if err := b.stageOne(s); err != nil {
				return describe(b.changes[s.index].Path, err)
			}
			return nil
		})
	}
	return flushes.Wait()
}

func (b *batch) stageOne(s *swap) error {
	slot := b.slot(s.index)
	part := slot + ".part"
	_ = b.root.Remove(part)
	err := b.create(b.root, part, s.next, func(file *os.File) error {
		info, err := file.Stat()
		if err == nil && s.next.Exists {
			s.next.Mode, err = info.Mode().Perm(), file.Sync()
		}
		return errors.Join(err, file.Close())
	})
	if err != nil {
		return err
	}
	return b.root.Rename(part, slot)
}

// run carries out staged swaps. Those whose target changed meanwhile stay due.
// Deletions come last, but for the writes that they were in the way of.
func (b *batch) run(swaps []swap) error {
	if err := b.root.WriteFile(b.folder+"/"+begunMark, nil, 0o600); err != nil {
		return describe(b.dir, err)
	}
	var deletions, blocked []swap
	var failure error
	for _, s := range swaps {
		if !s.next.Exists {
			deletions = append(deletions, s)
		} else if failure = b.try(s); failure != nil {
			break
		} else if !s.old.Exists && b.isDue(s.index) {
			blocked = append(blocked, s)
		}
	}
	for _, s := range append(deletions, blocked...) {
		if failure == nil {
			failure = b.try(s)
		}
	}
	if folder, err := b.root.Open(b.folder); err == nil {
		_ = folder.Sync() // some file systems cannot
		_ = folder.Close()
	}
	return errors.Join(failure, b.settle())
}

func (b *batch) try(s swap) error {
	path, slot := b.changes[s.index].Path, b.slot(s.index)
	now, err := Lstat(b.root, path)
	live := slot + "-" + markOf(s.old) + "-" + markOf(s.next)
	switch {
	case err != nil:
		return err
	case s.old.Exists && !isUnchanged(s.seen, now):
		return nil
	case !s.old.Exists && now != nil && (!now.IsDir() || !removeHollow(b.root, path)):
		return nil
	case !s.old.Exists:
		if err = makeFolder(b.root, ParentOf(path)); err == nil {
			err = b.rename(slot, path, renameNoReplace)
		}
	case !s.next.Exists:
		err = b.root.Rename(path, live)
	default:
		if err = b.root.Rename(slot, live); err == nil {
			err = b.rename(live, path, renameExchange)
		}
	}
	if errors.Is(err, unix.EXDEV) {
		if err = b.replaceInPlace(path, s.next); err == nil {
			err = errors.Join(b.root.RemoveAll(live), b.root.RemoveAll(slot))
		}
	}
	if err == nil || errors.Is(err, fs.ErrExist) || errors.Is(err, fs.ErrNotExist) || errors.Is(err, unix.ENOTDIR) {
		return nil
	}
	return describe(path, err)
}

func isUnchanged(seen, now fs.FileInfo) bool {
	if seen == nil || now == nil {
		return seen == now
	}
	return os.SameFile(seen, now) && seen.Mode() == now.Mode() && seen.Size() == now.Size() && seen.ModTime().Equal(now.ModTime())
}

// replaceInPlace is for a path on another mount than the batch's folder.
func (b *batch) replaceInPlace(path string, v patch.Version) error {
	if !v.Exists {
		return b.root.Remove(path)
	}
	beside := prefixOf(ParentOf(path)) + "." + patch.Hash(path)[:16] + PendingSuffix
	_ = b.root.Remove(beside)
	defer func() { _ = b.root.Remove(beside) }()
	if err := b.create(b.root, beside, v, func(file *os.File) error { return errors.Join(file.Sync(), file.Close()) }); err != nil {
		return err
	}
	return b.root.Rename(beside, path)
}

// rename falls back on a plain one where the file system knows no flags.
func (b *batch) rename(from, to string, flag uint) error {
	var folders [2]int
	for i, path := range [...]string{from, to} {
		folder, err := b.root.OpenFile(filepath.Dir(path), os.O_RDONLY|unix.O_DIRECTORY, 0)
		if err != nil {
			return err
		}
		defer folder.Close()
		folders[i] = int(folder.Fd())
	}
	err := renameWith(folders[0], filepath.Base(from), folders[1], filepath.Base(to), flag)
	if !errors.Is(err, unix.EINVAL) && !errors.Is(err, errors.ErrUnsupported) {
		return err
	}
	if _, err := b.root.Lstat(to); err == nil && flag == renameNoReplace {
		return fs.ErrExist
	}
	return b.root.Rename(from, to)
}

// settle looks at what was exchanged, and puts back whatever is not what was expected.
func (b *batch) settle() error {
	names, err := fs.ReadDir(b.root.FS(), b.folder)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	for _, name := range names {
		parts := strings.Split(name.Name(), "-")
		if index, bad := strconv.Atoi(parts[0]); bad == nil && len(parts) == 3 && index < len(b.changes) {
			err = errors.Join(err, b.settleOne(index, b.folder+"/"+name.Name(), parts[1], parts[2]))
		}
	}
	return err
}

func (b *batch) settleOne(index int, live, old, next string) error {
	path, slot := b.changes[index].Path, b.slot(index)
	holds := func(path, mark string) bool {
		v, info, err := Look(b.root, path)
		return err == nil && (v.Exists || info == nil) && markOf(v) == mark
	}
	if holds(live, old) {
		return errors.Join(b.root.RemoveAll(slot), b.root.Remove(live))
	}
	if b.changes[index].Deleted {
		if makeFolder(b.root, ParentOf(path)) == nil && b.rename(live, path, renameNoReplace) == nil {
			return nil
		}
	} else {
		isStaged := holds(live, next)
		if !isStaged && holds(path, next) {
			if err := errors.Join(b.root.WriteFile(slot, nil, 0o600), b.rename(live, path, renameExchange)); err != nil {
				return describe(path, err)
			}
			if isStaged = holds(live, next); !isStaged { // a still later edit came out, and has the right to the name
				_ = b.rename(live, path, renameExchange)
			}
		}
		if isStaged {
			return b.root.Rename(live, slot)
		}
	}
	return b.rescue(live, path)
}

func (b *batch) rescue(live, path string) error {
	if makeFolder(b.root, ParentOf(path)) != nil {
		path = filepath.Base(path)
	}
	for {
		path += rescuedSuffix
		if err := b.rename(live, path, renameNoReplace); err == nil {
			b.rescued = append(b.rescued, path)
			return nil
		} else if !errors.Is(err, fs.ErrExist) {
			return describe(path, err)
		}
	}
}

// Replace carries out the changes whose path holds just what they expect, modes included, and returns
// the paths that hold something else. It is for undoing: it merges nothing, and removes no emptied folder.
// Calling it again completes a call that was interrupted.
func (w *Workspace) Replace(changes []patch.Change) (kept []string, err error) {
	err = w.inBatch(changes, func(b *batch) error {
		var swaps []swap
		for i, change := range changes {
			now, seen, err := Look(b.root, change.Path)
			switch {
			case err == nil && markOf(now) == markOf(change.New()):
			case err == nil && markOf(now) == markOf(change.Old()):
				swaps = append(swaps, swap{i, now, change.New(), seen})
			default:
				kept = append(kept, change.Path)
			}
		}
		if len(swaps) > 0 {
			if err := b.stage(swaps); err != nil {
				return err
			}
			if err := b.run(swaps); err != nil {
				return err
			}
		}
		for _, s := range swaps {
			if b.isDue(s.index) {
				kept = append(kept, changes[s.index].Path)
			}
		}
		kept = append(kept, b.rescued...)
		return nil
	})
	return kept, err
}
