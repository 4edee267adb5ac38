package copies

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"sync"

	"golang.org/x/sys/unix"

	"teamtui/exec/grant"
	"teamtui/exec/workspace"
)

// kind says what becomes of writes to a path. All that a folder holds is of its kind, unless that is plain.
type kind uint8

const (
	plain      kind = iota
	cache           // they stay behind, unlisted
	dependency      // they are dropped, or put in the real place
	protected       // they are dropped
)

// item is what a path holds. The zero item is nothing.
type item struct {
	workspace.Stamp
	Mode    fs.FileMode
	Kind    kind
	Hides   bool // what lies below it in an overlay: it is a whiteout or an opaque folder
	foreign bool // its owner or group is not the user's
}

func (i item) exists() bool   { return i.Stamp != workspace.Stamp{} }
func (i item) isFolder() bool { return i.Mode.IsDir() }
func (i item) isLink() bool   { return i.Mode&fs.ModeSymlink != 0 }

// isFile includes links.
func (i item) isFile() bool { return i.exists() && (i.Mode.IsRegular() || i.isLink()) }

// covers reports whether nothing of an overlay's lower layer shows at or below an upper item.
func (i item) covers() bool { return i.Hides || i.exists() && !i.isFolder() }

// same is true of a folder whatever happened in it.
func (i item) same(other item) bool {
	if i.isFolder() && other.isFolder() {
		return i.Inode == other.Inode && i.Hides == other.Hides
	}
	return i.Stamp == other.Stamp && i.Mode == other.Mode
}

// listing holds items by their path from some top.
type listing map[string]item

func itemAt(folder int, name string) item {
	var stat unix.Stat_t
	if unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil {
		return item{}
	}
	return itemFrom(&stat)
}

func itemFrom(stat *unix.Stat_t) item {
	it := item{Mode: fs.FileMode(stat.Mode).Perm(), foreign: workspace.IsForeign(stat)}
	it.Inode, it.Size, it.Modified, it.Touched = stat.Ino, stat.Size, stat.Mtim.Nano(), stat.Ctim.Nano()
	switch format := stat.Mode & unix.S_IFMT; {
	case format == unix.S_IFDIR:
		it.Mode |= fs.ModeDir
	case format == unix.S_IFLNK:
		it.Mode = fs.ModeSymlink
	case format != unix.S_IFREG:
		it.Mode, it.Hides = fs.ModeIrregular, format == unix.S_IFCHR && stat.Rdev == 0
	}
	return it
}

func itemOf(top, path string) item { return itemAt(unix.AT_FDCWD, filepath.Join(top, path)) }

func join(folder, name string) string {
	if folder == "" {
		return name
	}
	return folder + "/" + name
}

// found is an item with its path.
type found struct {
	path string
	item
}

func listingOf(all []found) listing {
	l := make(listing, len(all))
	for _, one := range all {
		l[one.path] = one.item
	}
	return l
}

// scanner lists a folder, and follows no link.
type scanner struct {
	top      string
	own      bool                           // it is a copy, so a folder that a command locked is opened again
	overlay  bool                           // it is an upper layer
	packages bool                           // look into dependency folders
	known    func(path string) (kind, bool) // the kind that a path had before the command, if any

	mutex   sync.Mutex
	helpers chan struct{}
	working sync.WaitGroup
	found   [][]found // by folder
}

// scan returns these paths and all below them. The path "" is the top, which is not listed itself.
func (s *scanner) scan(within kind, paths ...string) []found {
	s.found, s.helpers = nil, make(chan struct{}, runtime.GOMAXPROCS(0))
	var tops []found
	for _, path := range paths {
		it := itemOf(s.top, path)
		it.Kind = within
		if !s.enter(unix.AT_FDCWD, filepath.Join(s.top, path), path, it) && it.exists() && path != "" {
			tops = append(tops, found{path, it})
		}
	}
	s.working.Wait()
	return slices.Concat(append(s.found, tops)...)
}

// enter reports whether it lists an item, as a folder with what it holds.
func (s *scanner) enter(parent int, name, path string, it item) bool {
	if !it.isFolder() || it.Kind == protected || it.Kind == dependency && !s.packages {
		return false
	}
	if s.own && it.Mode&0o700 != 0o700 {
		_ = unix.Fchmodat(parent, name, uint32(it.Mode.Perm()|0o700), 0) // the opening tells
	}
	fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return false
	}
	select {
	case s.helpers <- struct{}{}:
		s.working.Go(func() { s.list(fd, path, it); <-s.helpers })
	default:
		s.list(fd, path, it)
	}
	return true
}

func (s *scanner) list(fd int, path string, it item) {
	folder := os.NewFile(uintptr(fd), path)
	defer folder.Close()
	names, _ := folder.Readdirnames(-1) // it fails for a folder that has just gone
	it.Hides = s.overlay && isOpaque(fd)
	if it.Kind == plain && path != "" && s.known != nil && kindByMarks(names) != plain {
		if _, isKnown := s.known(path); !isKnown {
			it.Kind = kindByMarks(names)
		}
	}
	if it.Kind == dependency && !s.packages {
		names = nil
	}
	items := make([]found, 0, len(names)+1)
	if path != "" {
		items = append(items, found{path, it})
	}
	for _, name := range names {
		below, child := join(path, name), itemAt(fd, name)
		child.Kind = s.kindOf(below, name, child, it.Kind)
		if !s.enter(fd, name, below, child) && child.exists() {
			items = append(items, found{below, child})
		}
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.found = append(s.found, items)
}

func (s *scanner) kindOf(path, name string, it item, within kind) kind {
	switch {
	case name[0] == '.' && grant.IsReadOnlyName(name):
		return protected
	case within != plain:
		return within
	case workspace.IsDisposable(name):
		return cache
	case it.isFile() || s.known == nil:
		return plain
	}
	if earlier, isKnown := s.known(path); isKnown && earlier != plain {
		return earlier
	}
	if it.isFolder() && workspace.IsDependency(name) {
		return dependency
	}
	return plain
}

func kindByMarks(names []string) kind {
	switch {
	case slices.ContainsFunc(names, workspace.MarksDependency):
		return dependency
	case slices.Contains(names, workspace.BuildCacheMark):
		return cache
	}
	return plain
}
