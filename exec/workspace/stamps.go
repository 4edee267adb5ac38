package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Stamp changes whenever a file does.
type Stamp struct {
	Inode                   uint64
	Size, Modified, Touched int64
}

// settled is false for a file that can still change within the same tick of its file system's clock.
func (s Stamp) settled(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Touched%int64(time.Millisecond) == 0 {
		tick = 2 * time.Second
	}
	return s.Touched < now.Add(-tick).UnixNano()
}

// fileStamp is what a stat tells.
type fileStamp struct {
	Stamp
	mode    fs.FileMode
	foreign bool
	watched bool // its folder's watch hears of each change, which is not so of a folder or a hard link
}

var ownUser, ownGroup = uint32(os.Geteuid()), uint32(os.Getegid())

// IsForeign reports a file of another owner or group than this process.
func IsForeign(stat *unix.Stat_t) bool { return stat.Uid != ownUser || stat.Gid != ownGroup }

func stampAt(folder int, name string) (fileStamp, error) {
	var stat unix.Stat_t
	if err := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return fileStamp{}, err
	}
	mode := fs.FileMode(stat.Mode) & fs.ModePerm
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		mode |= fs.ModeDir
	case unix.S_IFLNK:
		mode = fs.ModeSymlink
	default:
		mode |= fs.ModeIrregular
	}
	stamp := Stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Touched: stat.Ctim.Nano()}
	return fileStamp{Stamp: stamp, mode: mode, foreign: IsForeign(&stat), watched: !mode.IsDir() && stat.Nlink == 1}, nil
}

func (e *Entry) take(s fileStamp) { e.Stamp, e.Mode, e.Foreign = s.Stamp, s.mode, s.foreign }

func (e *Entry) stat(folder int, name string) error {
	stamp, err := stampAt(folder, name)
	if err == nil {
		e.take(stamp)
	}
	return err
}

// neighbours are wanted items that follow each other in one folder, which is then opened once.
type neighbours struct {
	in          *folder
	from, count int // among its items
	at          int // in the result
}

// stamped returns copies with stamps, of the wanted entries that still exist.
func (w *Workspace) stamped(wanted func(*Entry) bool) []*Entry {
	w.listing.Lock()
	defer w.listing.Unlock()
	w.refresh()
	var groups []neighbours
	total := 0
	w.top.each(func(in *folder, i int) bool {
		entry := in.items[i].entry
		if wanted(entry) {
			if last := len(groups) - 1; last < 0 || groups[last].in != in || groups[last].from+groups[last].count != i {
				groups = append(groups, neighbours{in: in, from: i, at: total})
			}
			if in.stamps == nil && in.watch != nil {
				in.stamps = make([]fileStamp, len(in.items))
			}
			groups[len(groups)-1].count++
			total++
		}
		return !entry.Closed
	})
	stamped := make([]*Entry, total)
	InParallel(len(groups), func() func(int) bool {
		return func(i int) bool {
			groups[i].stamp(w.dir, stamped[groups[i].at:])
			return true
		}
	})
	return slices.DeleteFunc(stamped, func(entry *Entry) bool { return entry == nil })
}

func (g neighbours) stamp(top string, into []*Entry) {
	copies, folder := make([]Entry, g.count), -1
	for n := range copies {
		it, entry := g.in.items[g.from+n], &copies[n]
		if *entry = *it.entry; g.in.stamps != nil && g.in.stamps[g.from+n].watched {
			entry.take(g.in.stamps[g.from+n])
			into[n] = entry
			continue
		}
		if folder < 0 {
			var err error
			if folder, err = openFolder(filepath.Join(top, ParentOf(entry.Path))); err != nil {
				return
			}
			defer unix.Close(folder)
		}
		stamp, err := stampAt(folder, it.name)
		if errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if into[n] = entry; err != nil {
			entry.Closed = true
			continue
		}
		if entry.take(stamp); g.in.stamps != nil {
			g.in.stamps[g.from+n] = stamp
		}
	}
}
