package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Version is the state of one file.
type Version struct {
	Hash    string // of its content
	Touched int64  // its change time, which a program cannot set back
}

// Snapshot is the state of a workspace's files, by path.
type Snapshot map[string]Version

// Hash is the hash that a file with this content has in a Snapshot.
func Hash(content string) string {
	sum := sha256.Sum256([]byte(content))
	return hex.EncodeToString(sum[:])
}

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
	w.hashing.Lock()
	defer w.hashing.Unlock()
	// A file touched just now can change again within the same tick of the clock.
	settled := time.Now().Add(-2 * time.Second).UnixNano()
	snapshot, cache := Snapshot{}, map[string]Version{}
	for _, path := range append(w.Files(), also...) {
		full := filepath.Join(w.dir, path)
		var stat unix.Stat_t
		if _, done := snapshot[path]; done || unix.Lstat(full, &stat) != nil || stat.Mode&unix.S_IFMT != unix.S_IFREG {
			continue
		}
		version := w.hashes[path]
		if touched := stat.Ctim.Nano(); version.Touched != touched {
			version = Version{Hash: hashFile(full, stat), Touched: touched}
		}
		snapshot[path] = version
		if version.Touched < settled {
			cache[path] = version
		}
	}
	w.hashes = cache
	return snapshot
}

// hashFile lets size and time stand for the content of a huge or unreadable file.
func hashFile(path string, stat unix.Stat_t) string {
	if stat.Size <= MaxFileSize {
		if data, err := os.ReadFile(path); err == nil {
			return Hash(string(data))
		}
	}
	return Hash(fmt.Sprint(stat.Size, stat.Mtim.Nano()))
}
