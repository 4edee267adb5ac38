package checkpoint

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"teamtui/exec/patch"
	"teamtui/internal/boltfile"
)

const (
	packFile    = "content"
	placeLength = 16
	chunkedMark = "c" // follows the place of a list of chunks
)

var errDamaged = errors.New("a checkpoint is missing or damaged")

// objects is content by its hash: one file that grows at its end, and an index of
// places in it. However much is added, making it durable takes one flush of each.
type objects struct {
	pack  *os.File
	end   int64
	index *bbolt.Bucket
	added map[string][]byte // index entries, which bbolt takes far faster in order
	skips skips

	buffer []byte // for putContent
}

// use is locked for work that needs the workspace.
func (s *Store) use(purpose string, work func(*objects, *os.Root) error) error {
	return s.locked(purpose, func(o *objects) error {
		root, err := os.OpenRoot(s.workspace.Dir())
		if err != nil {
			return err
		}
		defer root.Close()
		return work(o, root)
	})
}

// locked runs work while nobody else uses the store, and keeps what it added only if it succeeds.
func (s *Store) locked(purpose string, work func(*objects) error) error {
	s.using.Lock()
	defer s.using.Unlock()
	err := s.transact(work)
	switch {
	case err == nil:
		return nil
	case errors.Is(err, syscall.ENOSPC), errors.Is(err, syscall.EDQUOT):
		return fmt.Errorf("cannot %s: %w; free some disk space and try again", purpose, err)
	case errors.Is(err, berrors.ErrTimeout):
		return fmt.Errorf("cannot %s: another teamtui holds %s; close it and try again", purpose, s.dir)
	case errors.Is(err, errDamaged), errors.Is(err, boltfile.ErrDamaged), errors.Is(err, berrors.ErrInvalid), errors.Is(err, berrors.ErrChecksum),
		strings.Contains(err.Error(), "file size too small"): // bbolt has no error value for that
		return fmt.Errorf("cannot %s: %w; if it goes on, move %s away, after which earlier work can no longer be rewound", purpose, err, s.dir)
	}
	return fmt.Errorf("cannot %s with the checkpoints in %s: %w", purpose, s.dir, err)
}

func (s *Store) transact(work func(*objects) error) error {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return err
	}
	return boltfile.Use(filepath.Join(s.dir, "index"), bbolt.Options{Timeout: 2 * time.Minute}, func(db *bbolt.DB) error {
		return s.commit(db, work)
	})
}

func (s *Store) commit(db *bbolt.DB, work func(*objects) error) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	o := &objects{added: map[string][]byte{}}
	if o.index, err = tx.CreateBucketIfNotExists([]byte("objects")); err != nil {
		return err
	}
	if o.skips.bucket, err = tx.CreateBucketIfNotExists([]byte("skips")); err != nil {
		return err
	}
	saved := int64(o.index.Sequence())
	if err := s.settlePruned(saved); err != nil {
		return err
	}
	if o.pack, err = os.OpenFile(filepath.Join(s.dir, packFile), os.O_RDWR|os.O_CREATE, 0o600); err != nil {
		return err
	}
	defer o.pack.Close()
	if info, err := o.pack.Stat(); err != nil || info.Size() < saved {
		return errors.Join(errDamaged, err)
	}
	o.end = saved
	if err := work(o); err != nil || o.end == saved && len(o.added) == 0 && !o.skips.changed {
		_ = o.pack.Truncate(saved) // a full disk gets its space back
		return err
	}
	for _, hash := range slices.Sorted(maps.Keys(o.added)) {
		if err := o.index.Put([]byte(hash), o.added[hash]); err != nil {
			return err
		}
	}
	if err := errors.Join(o.index.SetSequence(uint64(o.end)), o.pack.Sync()); err != nil {
		return err
	}
	return tx.Commit()
}

// place is an offset and a length, or nil.
func (o *objects) place(hash string) []byte {
	if place := o.added[hash]; place != nil {
		return place
	}
	return o.index.Get([]byte(hash))
}

func (o *objects) put(content []byte) (string, error) {
	hash := patch.HashBytes(content)
	if o.place(hash) != nil {
		return hash, nil
	}
	return hash, o.add(hash, content, "")
}

func (o *objects) add(hash string, data []byte, mark string) error {
	if _, err := o.pack.WriteAt(data, o.end); err != nil {
		return err
	}
	o.added[hash] = append(placeOf(o.end, len(data)), mark...)
	o.end += int64(len(data))
	return nil
}

func (o *objects) isChunked(hash string) bool { return len(o.place(hash)) > placeLength }

func placeOf(offset int64, length int) []byte {
	return binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, uint64(offset)), uint64(length))
}

func (o *objects) get(hash string) ([]byte, error) {
	var content bytes.Buffer
	err := o.writeContent(hash, &content)
	return content.Bytes(), err
}

// read does not check what it reads.
func (o *objects) read(hash string) ([]byte, error) {
	place := o.place(hash)
	if len(place) < placeLength || binary.BigEndian.Uint64(place[8:]) > uint64(o.end) {
		return nil, errDamaged
	}
	content := make([]byte, binary.BigEndian.Uint64(place[8:]))
	if _, err := o.pack.ReadAt(content, int64(binary.BigEndian.Uint64(place))); err != nil {
		return nil, errors.Join(errDamaged, err)
	}
	return content, nil
}
