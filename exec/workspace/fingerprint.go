package workspace

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// maxHashed is the most files whose content a fingerprint reads.
const maxHashed = 5000

// Fingerprint changes when one of Files does or, ignored or not, a path in also. It leaves out what skip
// names, which may be nil. Among more than maxHashed files, touching one that is not in also changes it too.
func (w *Workspace) Fingerprint(also []string, skip func(path string) bool) string {
	isSkipped := func(entry *Entry) bool { return skip != nil && skip(entry.Path) }
	var hashed []*Entry
	isNamed := make(map[string]bool, len(also))
	for _, path := range also {
		entry := &Entry{Path: path}
		if !isNamed[path] && !isSkipped(entry) && entry.stat(unix.AT_FDCWD, filepath.Join(w.dir, path)) == nil && entry.Mode.IsRegular() {
			hashed, isNamed[path] = append(hashed, entry), true
		}
	}
	others := w.stamped(func(entry *Entry) bool { return entry.isListed() && !isNamed[entry.Path] && !isSkipped(entry) })
	if len(hashed)+len(others) <= maxHashed {
		hashed, others = append(hashed, others...), nil
	}
	w.fillHashes(hashed)
	slices.SortFunc(hashed, func(a, b *Entry) int { return strings.Compare(a.Path, b.Path) })
	digest := sha256.New()
	out := bufio.NewWriter(digest)
	for _, file := range hashed {
		_, _ = out.WriteString(file.Path + "\x00" + cmp.Or(file.hash, file.StandIn()) + "\x00")
	}
	for _, file := range others {
		line := append(append(out.AvailableBuffer(), file.Path...), 0)
		for _, number := range [...]int64{file.Size, file.Modified, file.Touched} {
			line = binary.LittleEndian.AppendUint64(line, uint64(number))
		}
		_, _ = out.Write(line)
	}
	_ = out.Flush() // a digest takes everything
	return hex.EncodeToString(digest.Sum(nil)[:16])
}
