package workspace

import (
	"bytes"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"teamtui/exec/grant"
	"teamtui/exec/secret"
)

// folder remembers a listing and what was made of it, so that an unchanged folder costs one stat.
type folder struct {
	stamp      folderStamp
	reusable   bool // while the folder has that stamp
	items      []item
	unreadable bool

	hasIgnoreFile, isEnvironment, isBuildCache bool

	ignoreFile []byte
	verdict    verdict
	inodes     []uint64 // of the items, once they were needed

	watch  *watch
	seen   int         // the watch's events when the folder was last looked at
	stamps []fileStamp // of the items, while it has had no other
}

// watch counts what has happened in a folder and to its files.
type watch struct{ events int }

func (f *folder) isQuiet() bool { return f.watch != nil && f.watch.events == f.seen }

// item is a name in a folder.
type item struct {
	entry *Entry // replaced and never changed, since callers keep it
	name  string
	below *folder // for a folder that is looked into
}

// folderStamp changes whenever a folder's names or permissions do, and no program can set it.
type folderStamp struct {
	device, inode uint64
	touched       int64
}

func folderStampOf(stat *unix.Stat_t) folderStamp {
	return folderStamp{uint64(stat.Dev), stat.Ino, stat.Ctim.Nano()} //nolint:unconvert // macOS has a narrower Dev
}

// grounds are what the last listing was judged by, besides the workspace's own .gitignore files.
type grounds struct {
	outer   []rule
	tracked *tracked
}

type walker struct {
	*Workspace
	helpers chan struct{}
}

// refresh brings w.top up to date. The caller holds w.listing.
func (w *Workspace) refresh() {
	top, gitDirs := Repository(w.dir)
	now := grounds{w.outerRules(top, gitDirs), w.trackedNow(gitDirs)}
	changed := now.tracked != w.grounds.tracked || !slices.EqualFunc(now.outer, w.grounds.outer, rule.equals)
	w.grounds = now
	// A large workspace is watched, since a stat for each of its files takes too long.
	if w.watcher == nil && w.namesRead.Load() > maxHashed {
		w.watcher = newWatcher()
	}
	if w.watcher != nil {
		w.watcher.drain()
	}
	k := walker{w, make(chan struct{}, runtime.GOMAXPROCS(0)-1)}
	k.enter(&w.top, Entry{}, verdict{rules: now.outer}, changed)
}

// enter refreshes the folder of an entry, and returns the entry with what that showed.
func (k *walker) enter(f *folder, entry Entry, above verdict, rejudge bool) Entry {
	relisted := k.list(f, entry.Path)
	isTop := entry.Path == ""
	entry.Inode, entry.Dependency = f.stamp.inode, f.isEnvironment && !isTop
	entry.Closed = f.unreadable || entry.Dependency || f.isBuildCache && !isTop
	if entry.Dependency {
		f.reusable, f.items = false, nil
		return entry
	}
	var ignores []byte
	if f.hasIgnoreFile {
		ignores = readSmall(k.dir + "/" + prefixOf(entry.Path) + ignoreFile)
	}
	if rejudge = rejudge || !bytes.Equal(ignores, f.ignoreFile); rejudge || relisted {
		f.ignoreFile, f.verdict = ignores, above.within(entry.Path, ignores)
	}
	var below sync.WaitGroup
	for i := range f.items {
		it := &f.items[i]
		if it.below == nil {
			if rejudge || relisted {
				it.update(k.judge(it, f))
			}
			continue
		}
		descend := func() {
			it.update(k.enter(it.below, k.judge(it, f), f.verdict, rejudge))
		}
		select {
		case k.helpers <- struct{}{}:
			below.Go(func() { descend(); <-k.helpers })
		default:
			descend()
		}
	}
	below.Wait()
	return entry
}

func (it *item) update(entry Entry) {
	if *it.entry != entry {
		it.entry = new(entry)
	}
}

// judge says what an item is, by its name and the ignore rules.
func (k *walker) judge(it *item, in *folder) Entry {
	entry := Entry{Path: it.entry.Path, Mode: it.entry.Mode, Closed: isClosedName(it.name)}
	isFolder := entry.Mode.IsDir()
	entry.Dependency = isFolder && IsDependency(it.name)
	entry.Secret = !isFolder && secret.IsFile(entry.Path)
	entry.Ignored = entry.Secret || grant.IsReadOnlyName(it.name) ||
		in.verdict.excludes(entry.Path, isFolder) && !k.grounds.tracked.has(entry.Path, isFolder)
	return entry
}

func isClosedName(name string) bool { return IsDependency(name) || grant.IsReadOnlyName(name) }

// list reads a folder again unless it is unchanged, and reports whether it did.
func (w *Workspace) list(f *folder, path string) bool {
	dir := w.dir
	if path != "" {
		if f.isQuiet() {
			return false
		}
		dir += "/" + path
	}
	f.watch, f.stamps = nil, nil
	if f.reusable && w.watcher != nil {
		f.watch, f.seen = w.watcher.add(dir) // before the stat, so that no change falls between them
	}
	var stat unix.Stat_t
	if f.reusable && unix.Lstat(dir, &stat) == nil && folderStampOf(&stat) == f.stamp {
		return false
	}
	earlier := f.items
	found, stamp, reusable, err := readFolder(dir)
	if stamp.device != f.stamp.device || stamp.inode != f.stamp.inode {
		earlier = nil // they are another folder's, and so are their watches
	}
	w.namesRead.Add(int64(len(found) - len(earlier)))
	*f = folder{stamp: stamp, reusable: reusable, unreadable: err != nil, ignoreFile: f.ignoreFile, items: make([]item, 0, len(found))}
	entries, prefix := make([]Entry, len(found)), prefixOf(path)
	for i, one := range found {
		name := one.Name()
		f.hasIgnoreFile = f.hasIgnoreFile || name == ignoreFile
		f.isEnvironment = f.isEnvironment || slices.Contains(environmentMarks, name)
		f.isBuildCache = f.isBuildCache || name == BuildCacheMark
		entries[i] = Entry{Path: prefix + name, Mode: one.Type()}
		if one.Type()&^(fs.ModeDir|fs.ModeSymlink) != 0 || IsDisposable(name) || slices.Contains(w.hidden, entries[i].Path) {
			continue
		}
		it := item{entry: &entries[i], name: entries[i].Path[len(prefix):]}
		if one.IsDir() && !isClosedName(name) {
			it.below = &folder{}
			at, known := slices.BinarySearchFunc(earlier, name, func(it item, name string) int { return strings.Compare(it.name, name) })
			if known && earlier[at].below != nil {
				it.below = earlier[at].below
				it.below.watch = nil // it may be a new folder: a removed one says nothing while a program holds it
			}
		}
		f.items = append(f.items, it)
	}
	return true
}

// readFolder's result is not reusable where the next change could leave the folder's
// time as it is, since a stale listing would hide a secret file.
func readFolder(dir string) (found []os.DirEntry, stamp folderStamp, reusable bool, err error) {
	fd, err := openFolder(dir)
	if err != nil {
		return nil, stamp, false, err
	}
	file := os.NewFile(uintptr(fd), dir)
	defer file.Close()
	var stat unix.Stat_t
	now := time.Now()
	if unix.Fstat(fd, &stat) == nil {
		stamp, reusable = folderStampOf(&stat), (Stamp{Touched: stat.Ctim.Nano()}).settled(now) && keepsExactTimes(fd)
	}
	if found, err = file.ReadDir(-1); err != nil {
		return nil, stamp, false, err
	}
	slices.SortFunc(found, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return found, stamp, reusable, nil
}

func openFolder(dir string) (int, error) {
	return unix.Open(dir, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
}

// each visits a folder before what it holds, and that only if visit returns true.
func (f *folder) each(visit func(in *folder, i int) bool) {
	for i := range f.items {
		if below := f.items[i].below; visit(f, i) && below != nil {
			below.each(visit)
		}
	}
}
