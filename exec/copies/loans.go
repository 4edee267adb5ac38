package copies

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/exec/workspace"
)

// Where a whole copy would take room for it, data beyond these sizes is lent read-only.
const (
	largeFile   = 64 << 20
	largeFolder = 1 << 30 // if it is ignored
)

// isOutOfReach reports a path at or below a loan or one of teamtui's own folders.
func (a *area) isOutOfReach(path string) bool {
	test := func(path string) bool { return a.loans[path] || slices.Contains(a.hidden, path) }
	return test(path) || anyAbove(path, test)
}

// chooseLoans lends what no command may change.
func (a *area) chooseLoans() {
	for _, entry := range a.names {
		if entry.Closed && kindOfEntry(entry) == protected && entry.Mode&fs.ModeSymlink == 0 {
			a.loans[entry.Path] = true
		}
	}
	for _, folder := range a.repository.gitFolders {
		if path, isInside := strings.CutPrefix(folder, a.dir+"/"); isInside && !a.isOutOfReach(path) {
			a.loans[path] = true
		}
	}
}

// lendLargeData takes it out of the source of a whole copy.
func (a *area) lendLargeData(o Options) {
	t := a.files
	own := slices.Concat(a.secrets, slices.Collect(maps.Keys(a.memory.Left)))
	for _, change := range o.Layer {
		own = append(own, change.Path)
	}
	isOwn := func(path string) bool {
		return slices.ContainsFunc(own, func(other string) bool { return workspace.Within(other, path) })
	}
	mustCopy := func(file string) bool { return isOwn(file) || o.Keeps && a.isDatabase(file) }
	var large []string
	var sample string
	for i := 0; i < len(a.names); i++ {
		entry := a.names[i]
		if it := t.source[entry.Path]; it.Mode.IsRegular() && it.Size > largeFile && !mustCopy(entry.Path) {
			large, sample = append(large, entry.Path), entry.Path
		}
		if entry.Ignored && entry.Mode.IsDir() && !entry.Closed && !isOwn(entry.Path) {
			below := a.names.from(entry.Path)
			if file, isLarge := a.isLargeFolder(below); isLarge {
				large, sample = append(large, entry.Path), file
				i += len(below) - 1
			}
		}
	}
	if len(large) == 0 || t.canClone(sample) {
		return
	}
	for _, path := range large {
		a.loans[path] = true
		for _, entry := range a.names.from(path) {
			delete(t.source, entry.Path)
		}
	}
}

// isLargeFolder leaves large files out of the sum, since lending only those keeps the folder writable. It returns one of its files.
func (a *area) isLargeFolder(below names) (file string, isLarge bool) {
	var size int64
	for _, entry := range below {
		if entry.Closed {
			return "", false
		}
		if it := a.files.source[entry.Path]; it.exists() && it.Mode.IsRegular() && it.Size <= largeFile {
			file, size = entry.Path, size+it.Size
		}
	}
	return file, size > largeFolder
}

func (a *area) isDatabase(path string) bool {
	const sqliteHeader = "SQLite format 3\x00"
	if slices.Contains([]string{".db", ".db3", ".sqlite", ".sqlite3", ".duckdb", ".ddb", ".mdb", ".rdb"}, strings.ToLower(filepath.Ext(path))) {
		return true
	}
	file, err := workspace.OpenContent(a.files.actual, path, false)
	if err != nil {
		return false
	}
	defer file.Close()
	header := make([]byte, len(sqliteHeader))
	_, _ = file.Read(header) // what is unread does not match
	return string(header) == sqliteHeader
}

func (a *area) placeLoans() error {
	for _, path := range sortedPaths(a.loans) {
		if a.files.isBlocked(path) {
			continue // the layer has replaced its folder
		}
		if err := a.lend(path, a.view.Lent); err != nil {
			return err
		}
	}
	return nil
}

// lend shows the real file or folder at a path: by a mount, for which it makes a place, or else by a link.
func (a *area) lend(path string, lent map[string]string) error {
	t, target := a.files, filepath.Join(a.dir, path)
	source := workspace.RealPath(target)
	lent[target] = source
	switch {
	case a.mounts && itemOf(source, "").isFolder():
		return t.makeFolder(path)
	case a.mounts:
		return t.standIn(path)
	}
	if err := t.makeRoom(path); err != nil {
		return err
	}
	defer t.note(path, plain)
	return t.root.Symlink(source, path)
}

// standsIn reports a stand-in, or the link to a loan, that a command has moved or copied.
func (a *area) standsIn(path string, it item) bool {
	if !it.isLink() || a.mounts {
		return it.isStandIn()
	}
	target, _ := a.files.root.Readlink(path)
	actual, isInside := strings.CutPrefix(target, a.dir+"/")
	return isInside && (a.loans[actual] || a.isSecret(actual))
}
