package copies

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
	"golang.org/x/sys/unix"

	"teamtui/exec/workspace"
)

// copyFiles copies files and links, with their modes and times, into folders that exist. It returns
// what it made, and the sources that it found changed since they were listed.
func copyFiles(ctx context.Context, from, to *os.Root, items listing, moved relocation, target func(path string) string) (made, newer listing, err error) {
	byFolder := map[string][]string{}
	for path, it := range items {
		if it.isFile() {
			byFolder[workspace.ParentOf(path)] = append(byFolder[workspace.ParentOf(path)], path)
		}
	}
	made, c := listing{}, &copier{moved: moved, newer: listing{}}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for folder, paths := range byFolder {
		group.Go(func() error {
			source, err := from.OpenRoot(cmp.Or(folder, "."))
			if err != nil {
				return unlessGone(err)
			}
			defer source.Close()
			destination, err := to.Open(filepath.Dir(target(paths[0])))
			if err != nil {
				return err
			}
			defer destination.Close()
			for _, path := range paths {
				name := filepath.Base(target(path))
				if err := cmp.Or(ctx.Err(), c.copy(source, path, items[path], destination, name)); err != nil {
					return err
				}
				if it := itemAt(int(destination.Fd()), name); it.exists() {
					it.Kind = items[path].Kind
					c.noting.Lock()
					made[path] = it
					c.noting.Unlock()
				}
			}
			return nil
		})
	}
	return made, c.newer, group.Wait()
}

// unlessGone passes over a source that was removed or replaced since it was listed, or is closed to the user.
func unlessGone(err error) error {
	for _, cause := range []error{fs.ErrNotExist, fs.ErrPermission, unix.ENOTDIR, unix.EINVAL, unix.ELOOP} {
		if errors.Is(err, cause) {
			return nil
		}
	}
	return err
}

type copier struct {
	moved       relocation
	cannotClone atomic.Bool

	noting sync.Mutex
	newer  listing
}

// current returns a listed file as it is now that it is open.
func (c *copier) current(source *os.File, path string, listed item) item {
	var stat unix.Stat_t
	if unix.Fstat(int(source.Fd()), &stat) != nil || stat.Ino == listed.Inode && stat.Ctim.Nano() == listed.Touched {
		return listed
	}
	now := itemFrom(&stat)
	now.Kind = listed.Kind
	c.noting.Lock()
	defer c.noting.Unlock()
	c.newer[path] = now
	return now
}

func (c *copier) copy(from *os.Root, path string, it item, folder *os.File, name string) error {
	at := int(folder.Fd())
	if it.isLink() {
		target, err := from.Readlink(filepath.Base(path))
		if err != nil {
			return unlessGone(err)
		}
		if err := unix.Symlinkat(c.moved.apply(target), at, name); err != nil {
			return err
		}
		return setTime(at, name, it.Modified)
	}
	source, err := from.OpenFile(filepath.Base(path), os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return unlessGone(err)
	}
	defer source.Close()
	// The root follows a link that has taken the file's place, which could lead to a secret beside it.
	if !itemAt(unix.AT_FDCWD, source.Name()).Mode.IsRegular() {
		return nil
	}
	it = c.current(source, path, it)
	var content io.Reader = source
	if c.moved.appliesTo(path, it) {
		text, err := io.ReadAll(source)
		if err != nil {
			return err
		}
		content = strings.NewReader(c.moved.applyToScript(string(text)))
	} else if !c.cannotClone.Load() {
		if clone(source, folder, name) == nil {
			return cmp.Or(unix.Fchmodat(at, name, uint32(it.Mode.Perm()), 0), setTime(at, name, it.Modified))
		}
		c.cannotClone.Store(true)
	}
	fd, err := unix.Openat(at, name, unix.O_WRONLY|unix.O_CREAT|unix.O_EXCL|unix.O_CLOEXEC, 0o600)
	if err != nil {
		return &fs.PathError{Op: "copy", Path: path, Err: err}
	}
	file := os.NewFile(uintptr(fd), path)
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Chmod(it.Mode.Perm()), file.Close(), setTime(at, name, it.Modified))
}

func setTime(folder int, name string, nanoseconds int64) error {
	moment := unix.NsecToTimespec(nanoseconds)
	return unix.UtimesNanoAt(folder, name, []unix.Timespec{moment, moment}, unix.AT_SYMLINK_NOFOLLOW)
}
