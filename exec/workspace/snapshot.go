package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"golang.org/x/sys/unix"
)

// Sighting is the state of one file.
type Sighting struct {
	Hash    string // of its content
	Touched int64  // its change time, which a program cannot set back
}

// Snapshot is the state of a workspace's files, by path.
type Snapshot map[string]Sighting

// Fingerprint is equal for two snapshots whose files are, leaving out those that skip names.
func (s Snapshot) Fingerprint(skip func(path string) bool) string {
	digest := sha256.New()
	for _, path := range slices.Sorted(maps.Keys(s)) {
		if !skip(path) {
			fmt.Fprintf(digest, "%s\x00%s\x00", path, s[path].Hash)
		}
	}
	return hex.EncodeToString(digest.Sum(nil)[:16])
}

// Snapshot covers Files and, ignored or not, the paths in also. It reads only
// the files that were touched since the last one.
func (w *Workspace) Snapshot(also []string) Snapshot {
	return w.SnapshotOf(w.stamped(w.entries((*Entry).isListed)), also)
}

// SnapshotOf is Snapshot for a caller that has the Entries already.
func (w *Workspace) SnapshotOf(entries []*Entry, also []string) Snapshot {
	files := slices.DeleteFunc(slices.Clone(entries), func(entry *Entry) bool { return !entry.isListed() })
	for _, path := range also {
		if entry := (&Entry{Path: path}); entry.stat(unix.AT_FDCWD, filepath.Join(w.dir, path)) == nil && entry.Mode.IsRegular() {
			files = append(files, entry)
		}
	}
	w.FillHashes(files)
	snapshot := make(Snapshot, len(files))
	for _, file := range files {
		version := Sighting{Hash: file.Hash, Touched: file.Touched}
		if version.Hash == "" {
			version.Hash = file.StandIn()
		}
		snapshot[file.Path] = version
	}
	return snapshot
}
