package workspace

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"teamtui/exec/patch"
)

// maxHashSize is the largest file whose content is hashed. Size and time stand for a larger one's.
const maxHashSize = 64 << 20

type hashed struct {
	Stamp Stamp
	Hash  string
}

// hashCache spares reading the files whose stamp is as it was.
type hashCache struct {
	sync.Mutex
	known map[string]hashed
}

// StandIn takes the place of the hash of a file that is not read.
func (s Stamp) StandIn() string { return patch.Hash(fmt.Sprint(s.Size, s.Modified)) }

// HashAt is the Hash of a file's content or a link's target.
func HashAt(root *os.Root, path string, isLink bool) (string, error) {
	content, err := OpenContent(root, path, isLink)
	if err != nil {
		return "", err
	}
	defer content.Close()
	digest := sha256.New()
	if _, err := io.Copy(digest, content); err != nil {
		return "", describe(path, err)
	}
	return hex.EncodeToString(digest.Sum(nil)), nil
}

// fillHashes gives a hash to each of these files and links that is readable and at most maxHashSize.
func (w *Workspace) fillHashes(entries []*Entry) {
	cache := &w.hashes
	cache.Lock()
	defer cache.Unlock()
	var unknown []*Entry
	for _, entry := range entries {
		if entry.hash != "" || entry.Size > maxHashSize {
			continue
		}
		if known := cache.known[entry.Path]; known.Stamp == entry.Stamp {
			entry.hash = known.Hash
		} else {
			unknown = append(unknown, entry)
		}
	}
	root, err := os.OpenRoot(w.dir)
	if err != nil {
		return
	}
	defer root.Close()
	started := time.Now()
	InParallel(len(unknown), func() func(int) bool {
		return func(i int) bool {
			unknown[i].hash, _ = HashAt(root, unknown[i].Path, unknown[i].Mode&fs.ModeSymlink != 0)
			return true
		}
	})
	for _, entry := range unknown {
		if entry.hash != "" && entry.settled(started) {
			cache.known[entry.Path] = hashed{entry.Stamp, entry.hash}
		}
	}
}

// InParallel deals the numbers below n, in order, to a worker on each core, until the workers return false.
func InParallel(n int, newWorker func() func(i int) bool) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, runtime.GOMAXPROCS(0), 8) {
		workers.Go(func() {
			for work := newWorker(); ; {
				if i := int(next.Add(1)) - 1; i >= n || !work(i) {
					return
				}
			}
		})
	}
	workers.Wait()
}
