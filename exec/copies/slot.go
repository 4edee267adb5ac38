package copies

import (
	"bytes"
	"context"
	"encoding/gob"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"

	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

// The pools. A folder that is mounted at the workspace's path is a true
// copy, while one that is used at its own has that path in its environments.
const (
	overlayPool = "overlay"
	mountedPool = "mounted"
	movedPool   = "moved"
)

const (
	// slotsKept is how many folders of a pool outlast a session.
	slotsKept = 3
	// endingPatience is how long the command of a killed teamtui may take to end.
	endingPatience = 10 * time.Second
)

// slot is a place in which copies are put together, one at a time. Its lock holds against every process.
type slot struct {
	dir  string
	lock *os.File // which also holds its syncNote
}

// syncNote tells when a slot's files were last brought in step, and between which folders.
// Renaming a folder changes no time of the files in it, so only its inode shows that they are others.
type syncNote struct {
	Started, Finished int64
	Folders           map[string]folderPairs // by the real top
}

// folderPairs holds, by path, the inodes of a real folder and of the one that stands for it.
type folderPairs map[string]struct{ Actual, Own uint64 }

func (p folderPairs) add(path string, actual, own item) {
	p[path] = struct{ Actual, Own uint64 }{actual.Inode, own.Inode}
}

// keptSince returns the folders that are the same on both sides as they were.
func (p folderPairs) keptSince(earlier folderPairs) map[string]bool {
	kept := make(map[string]bool, len(p))
	for path, pair := range p {
		kept[path] = pair == earlier[path]
	}
	return kept
}

func (s *slot) path(names ...string) string {
	return filepath.Join(append([]string{s.dir}, names...)...)
}

// takeSlot takes the preferred slot if it is a free one of the pool, and otherwise the first that is.
func takeSlot(pool, preferred string) (*slot, error) {
	if filepath.Dir(preferred) == pool {
		if s, err := trySlot(preferred); s != nil || err != nil {
			return s, err
		}
	}
	for i := 0; ; i++ {
		if s, err := trySlot(filepath.Join(pool, strconv.Itoa(i))); s != nil || err != nil {
			return s, err
		}
	}
}

// trySlot returns nil for a slot that is in use.
func trySlot(dir string) (*slot, error) {
	if err := os.MkdirAll(filepath.Dir(dir), 0o700); err != nil {
		return nil, err
	}
	// The lock lies beside the slot and is never removed, so all who ask for it mean the same file.
	lock, err := os.OpenFile(dir+".lock", os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return nil, err
	}
	if err := unix.Flock(int(lock.Fd()), unix.LOCK_EX|unix.LOCK_NB); err != nil {
		lock.Close()
		if errors.Is(err, unix.EWOULDBLOCK) {
			err = nil
		}
		return nil, err
	}
	s := &slot{dir: dir, lock: lock}
	if owner := ownerOf(dir); owner != "" { // which was killed
		s.vacate(loadMemory(owner))
	}
	return s, nil
}

// ownerOf returns the folder of the copy whose leftovers are in a slot, or "".
func ownerOf(dir string) string {
	owner, _ := os.Readlink(filepath.Join(dir, "owner"))
	return owner
}

func (s *slot) occupy(m *memory) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return os.Symlink(m.folder, s.path("owner"))
}

// vacate gives a copy its leftovers back, and removes what no later visit can use.
func (s *slot) vacate(m *memory) {
	if m.Slot == s.dir {
		m.park()
	}
	sandbox.Remove(s.path("lent"))
	if filepath.Base(filepath.Dir(s.dir)) == overlayPool {
		sandbox.Remove(s.dir)
	}
	_ = os.Remove(s.path("owner")) // or else the next to come does all this again
}

// release unlocks at once. Closing alone would wait for any child that is just being started.
func (s *slot) release() {
	_ = unix.Flock(int(s.lock.Fd()), unix.LOCK_UN)
	s.lock.Close()
}

func (s *slot) lastSync() (last syncNote) {
	if gob.NewDecoder(io.NewSectionReader(s.lock, 0, math.MaxInt64)).Decode(&last) != nil {
		return syncNote{} // a new slot has none
	}
	return last
}

func (s *slot) noteSync(last syncNote) error {
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(last); err != nil {
		return err
	}
	_, err := s.lock.WriteAt(data.Bytes(), 0) // what stays of a longer one is never read
	return err
}

// reclaim waits until the slot in which a killed teamtui had this copy has given its leftovers back.
func reclaim(ctx context.Context, m *memory) error {
	for deadline := time.Now().Add(endingPatience); m.Slot != "" && ownerOf(m.Slot) == m.folder; time.Sleep(10 * time.Millisecond) {
		s, err := trySlot(m.Slot)
		switch {
		case s != nil:
			s.release()
			return nil
		case err != nil:
			return err
		case ctx.Err() != nil:
			return ctx.Err()
		case time.Now().After(deadline):
			return errors.New("a command of an earlier teamtui still runs in this copy; try again once it has ended")
		}
	}
	return nil
}

func trimPools(dir string) {
	for _, pool := range []string{overlayPool, mountedPool, movedPool} {
		pool = filepath.Join(workspace.RealPath(dir), pool)
		entries, _ := os.ReadDir(pool) // most machines use one of them
		for _, entry := range entries {
			name := strings.TrimSuffix(entry.Name(), snapshotSuffix)
			if number, err := strconv.Atoi(name); err != nil || number < slotsKept {
				continue
			}
			if s, _ := trySlot(filepath.Join(pool, name)); s != nil {
				sandbox.Remove(filepath.Join(pool, entry.Name()))
				s.release()
			}
		}
	}
}
