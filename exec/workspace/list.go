package workspace

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sys/unix"
)

// Dependencies and caches are never the team's work, with or without a .gitignore.
var (
	dependencies = []string{"node_modules", ".venv", ".tox"}
	caches       = []string{"__pycache__", ".pytest_cache", ".mypy_cache", ".ruff_cache", ".DS_Store"}
)

// Entry is a file, a link or a folder.
type Entry struct {
	Path    string
	Mode    fs.FileMode // its type and permissions
	Ignored bool        // left out of Files, by an ignore rule or as a key
	Closed  bool        // not to be looked into: dependencies, .git, .env, or unreadable
	Hash    string      // of Content, once FillHashes has read it
	Stamp
}

// IsDisposable reports whether a name is that of a cache or of a half-written file.
func IsDisposable(name string) bool {
	return slices.Contains(caches, name) || strings.HasSuffix(name, PendingSuffix)
}

// Files lists the regular files that are neither ignored nor protected, in path order.
func (w *Workspace) Files() []string {
	var files []string
	top, _ := w.walk(walker{})
	top.each(func(entry *Entry) {
		if entry.isListed() {
			files = append(files, entry.Path)
		}
	})
	return files
}

// Entries lists everything, ignored or not, but for what is disposable,
// special files and teamtui's own folders. A folder comes before what it holds.
func (w *Workspace) Entries() ([]*Entry, error) {
	return w.entries(walker{stamps: true, ignored: true})
}

func (w *Workspace) entries(how walker) ([]*Entry, error) {
	var entries []*Entry
	top, err := w.walk(how)
	top.each(func(entry *Entry) { entries = append(entries, entry) })
	return entries, err
}

func (e *Entry) isListed() bool { return e.Mode.IsRegular() && !e.Ignored && !e.Closed }

type node struct {
	Entry
	children []node
}

func (n *node) each(visit func(*Entry)) {
	for i := range n.children {
		visit(&n.children[i].Entry)
		n.children[i].each(visit)
	}
}

type walker struct {
	stamps  bool // ask the system about each entry
	ignored bool // go into ignored folders

	*Workspace
	helpers chan struct{}
}

func (w *Workspace) walk(how walker) (*node, error) {
	how.Workspace, how.helpers = w, make(chan struct{}, runtime.GOMAXPROCS(0))
	top := &node{}
	return top, how.enter(top, unix.AT_FDCWD, w.dir, w.outerRules())
}

// enter opens each folder from its parent, so that none can turn into a link on the way.
func (k *walker) enter(folder *node, parent int, name string, rules []rule) error {
	prefix := strings.TrimPrefix(folder.Path+"/", "/")
	fd, err := unix.Openat(parent, name, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		folder.Closed = true
		return describe(name, err)
	}
	file := os.NewFile(uintptr(fd), k.dir+"/"+prefix)
	defer file.Close()
	found, err := file.ReadDir(-1)
	if err != nil || prefix != "" && slices.ContainsFunc(found, marksEnvironment) {
		folder.Closed = true
		return err
	}
	slices.SortFunc(found, func(a, b os.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	if slices.ContainsFunc(found, func(entry os.DirEntry) bool { return entry.Name() == ".gitignore" }) {
		rules = slices.Concat(rules, parseRules(prefix, readSmall(file.Name()+".gitignore")))
	}
	folder.children = make([]node, 0, len(found))
	for _, item := range found {
		if entry, ok := k.judge(fd, prefix, item); ok {
			entry.Ignored = entry.Ignored || folder.Ignored || isIgnored(rules, entry.Path, item.Name(), entry.Mode.IsDir())
			folder.children = append(folder.children, node{Entry: entry})
		}
	}
	var below sync.WaitGroup
	defer below.Wait()
	for i := range folder.children {
		child := &folder.children[i]
		if !child.Mode.IsDir() || child.Closed || child.Ignored && !k.ignored {
			continue
		}
		descend := func() { _ = k.enter(child, fd, child.Path[len(prefix):], rules) } // a failure marks it Closed
		select {
		case k.helpers <- struct{}{}:
			below.Go(func() { descend(); <-k.helpers })
		default:
			descend()
		}
	}
	return nil
}

func (k *walker) judge(folder int, prefix string, item os.DirEntry) (Entry, bool) {
	name := item.Name()
	entry := Entry{Path: prefix + name, Mode: item.Type(), Ignored: isProtected(name)}
	if entry.Mode&^(fs.ModeDir|fs.ModeSymlink) != 0 || IsDisposable(name) || slices.Contains(k.hidden, entry.Path) {
		return entry, false
	}
	entry.Closed = entry.Ignored && !isKey(name) || slices.Contains(dependencies, name)
	if k.stamps {
		err := entry.stat(folder, name)
		entry.Closed = entry.Closed || err != nil
		return entry, !errors.Is(err, fs.ErrNotExist)
	}
	return entry, true
}

// marksEnvironment finds virtual environments and build caches whatever their folder is called.
func marksEnvironment(entry os.DirEntry) bool {
	return entry.Name() == "pyvenv.cfg" || entry.Name() == "CACHEDIR.TAG"
}

func readSmall(path string) []byte { return readInto(nil, path) }

// readInto reuses buffer, and gives nothing for a link, a huge file, or a pipe, whose reading would never end.
func readInto(buffer []byte, path string) []byte {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return buffer[:0]
	}
	defer unix.Close(fd)
	var stat unix.Stat_t
	if unix.Fstat(fd, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG || stat.Size > MaxFileSize {
		return buffer[:0]
	}
	buffer = slices.Grow(buffer[:0], int(stat.Size))[:stat.Size]
	n, _ := io.ReadFull(descriptor(fd), buffer)
	return buffer[:n]
}

// descriptor reads without the several system calls that setting up an os.File costs.
type descriptor int

func (d descriptor) Read(buffer []byte) (int, error) {
	n, err := unix.Read(int(d), buffer)
	if n <= 0 {
		return 0, errors.Join(io.EOF, err)
	}
	return n, nil
}
