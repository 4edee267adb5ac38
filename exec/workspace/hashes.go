package workspace

import (
	"bytes"
	"crypto/sha256"
	"encoding/gob"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// MaxHashSize is the largest file whose content is hashed. Size and time stand for a larger one's.
const MaxHashSize = 64 << 20

// Saving the hashes takes longer than reading a few files again. Both are in bytes read.
const (
	openingCost = 16 << 10
	worthSaving = 2 << 20
)

// Stamp changes whenever a file does.
type Stamp struct {
	Inode                   uint64
	Size, Modified, Touched int64
}

type hashed struct {
	Stamp Stamp
	Hash  string
}

// hashCache spares reading the files whose stamp is as it was.
type hashCache struct {
	sync.Mutex
	file    string
	known   map[string]hashed
	unsaved int64 // what the next process would read again, in bytes
}

// Hash is the hash that a file with this content has in a Snapshot.
func Hash(content string) string { return HashBytes([]byte(content)) }

// HashBytes is Hash for any content.
func HashBytes(content []byte) string {
	sum := sha256.Sum256(content)
	return hex.EncodeToString(sum[:])
}

// StandIn takes the place of the hash of a file that is not read.
func (s Stamp) StandIn() string { return Hash(fmt.Sprint(s.Size, s.Modified)) }

// settled is false for a file that can still change within the same tick of its file system's clock.
func (s Stamp) settled(now time.Time) bool {
	tick := 50 * time.Millisecond
	if s.Touched%int64(time.Millisecond) == 0 {
		tick = 2 * time.Second
	}
	return s.Touched < now.Add(-tick).UnixNano()
}

func (e *Entry) stat(folder int, name string) error {
	var stat unix.Stat_t
	if err := unix.Fstatat(folder, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
		return err
	}
	e.Mode = fs.FileMode(stat.Mode) & fs.ModePerm
	switch stat.Mode & unix.S_IFMT {
	case unix.S_IFREG:
	case unix.S_IFDIR:
		e.Mode |= fs.ModeDir
	case unix.S_IFLNK:
		e.Mode = fs.ModeSymlink
	default:
		e.Mode |= fs.ModeIrregular
	}
	e.Stamp = Stamp{Inode: stat.Ino, Size: stat.Size, Modified: stat.Mtim.Nano(), Touched: stat.Ctim.Nano()}
	return nil
}

// Content returns a file's bytes or a link's target, given the workspace as root.
func (e *Entry) Content(root *os.Root) ([]byte, error) {
	if e.Mode&fs.ModeSymlink != 0 {
		target, err := root.Readlink(e.Path)
		return []byte(target), err
	}
	file, err := root.OpenFile(e.Path, os.O_RDONLY|unix.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() || info.Sys().(*syscall.Stat_t).Ino != e.Inode || info.Size() > MaxHashSize {
		return nil, errors.Join(err, fmt.Errorf("%s was replaced, or is too large", e.Path))
	}
	content := make([]byte, info.Size())
	_, err = io.ReadFull(file, content)
	return content, err
}

// FillHashes gives a Hash to each of these files and links that is readable and at most MaxHashSize.
func (w *Workspace) FillHashes(entries []*Entry) {
	cache := w.lockHashes()
	defer cache.Unlock()
	var unknown []*Entry
	for _, entry := range entries {
		if entry.Hash != "" || entry.Size > MaxHashSize {
			continue
		}
		if known := cache.known[entry.Path]; known.Stamp == entry.Stamp {
			entry.Hash = known.Hash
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
	inParallel(len(unknown), func() func(int) bool {
		return func(i int) bool {
			if content, err := unknown[i].Content(root); err == nil {
				unknown[i].Hash = HashBytes(content)
			}
			return true
		}
	})
	for _, entry := range unknown {
		if entry.Hash != "" && entry.settled(started) {
			cache.known[entry.Path] = hashed{entry.Stamp, entry.Hash}
			cache.unsaved += entry.Size + openingCost
		}
	}
}

// KeepHashesIn names the file that SaveHashes writes. It is read when the first hash is needed.
func (w *Workspace) KeepHashesIn(file string) {
	w.hashes.Lock()
	defer w.hashes.Unlock()
	w.hashes.file = file
}

func (w *Workspace) lockHashes() *hashCache {
	cache := &w.hashes
	cache.Lock()
	if cache.known == nil {
		data, _ := os.ReadFile(cache.file)
		if gob.NewDecoder(bytes.NewReader(data)).Decode(&cache.known) != nil || cache.known == nil {
			cache.known = map[string]hashed{}
		}
	}
	return cache
}

// SaveHashes keeps the hashes of these entries for the next process, and forgets
// the rest. Processes must take turns at it. A failure costs nothing but time.
func (w *Workspace) SaveHashes(entries []*Entry) {
	cache := w.lockHashes()
	defer cache.Unlock()
	if cache.unsaved < worthSaving {
		return
	}
	kept := make(map[string]hashed, len(entries))
	for _, entry := range entries {
		if known, ok := cache.known[entry.Path]; ok {
			kept[entry.Path] = known
		}
	}
	cache.known, cache.unsaved = kept, 0
	var data bytes.Buffer
	pending := cache.file + PendingSuffix
	if gob.NewEncoder(&data).Encode(kept) == nil && os.WriteFile(pending, data.Bytes(), 0o600) == nil {
		_ = os.Remove(cache.file) // renaming over it would make ext4 wait for the disk
		_ = os.Rename(pending, cache.file)
	}
}

// inParallel deals the numbers below n, in order, to a worker on each core, until the workers return false.
func inParallel(n int, newWorker func() func(i int) bool) {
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
