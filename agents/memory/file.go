package memory

import (
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"go.etcd.io/bbolt"
	berrors "go.etcd.io/bbolt/errors"

	"teamtui/internal/boltfile"
	"teamtui/internal/locale"
)

// formatVersion covers the index too: what retrieval.Terms and Wording yield is part of the format.
const formatVersion = 1

const lockPatience = 10 * time.Second

var (
	metaBucket    = []byte("meta")
	lessonsBucket = []byte("lessons")
	indexBucket   = []byte("index")
	versionKey    = []byte("version")
)

// refusal is an error of the request, which leaves the file beyond suspicion.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

// shelf is the file's content during one transaction.
type shelf struct {
	lessons, index *bbolt.Bucket
	pending        map[string][]byte // index changes, which bbolt takes far faster in order; nil deletes
}

// view does not call read while nothing is stored.
func (s *Store) view(read func(*shelf) error) error {
	if info, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return nil
	}
	return s.explain(boltfile.Use(s.path, bbolt.Options{ReadOnly: true, Timeout: lockPatience}, func(db *bbolt.DB) error {
		return db.View(func(tx *bbolt.Tx) error {
			if isBlank(tx) {
				return nil
			}
			return s.withShelf(tx, read)
		})
	}))
}

// update keeps all of a change or none.
func (s *Store) update(change func(*shelf) error) error {
	if err := os.MkdirAll(filepath.Dir(s.path), 0o700); err != nil {
		return s.explain(err)
	}
	return s.explain(boltfile.Use(s.path, bbolt.Options{Timeout: lockPatience}, func(db *bbolt.DB) error {
		return db.Update(func(tx *bbolt.Tx) error {
			if isBlank(tx) {
				if err := layOut(tx); err != nil {
					return err
				}
			}
			return s.withShelf(tx, change)
		})
	}))
}

func isBlank(tx *bbolt.Tx) bool {
	first, _ := tx.Cursor().First()
	return first == nil
}

func layOut(tx *bbolt.Tx) error {
	for _, name := range [][]byte{metaBucket, lessonsBucket, indexBucket} {
		if _, err := tx.CreateBucket(name); err != nil {
			return err
		}
	}
	return tx.Bucket(metaBucket).Put(versionKey, []byte(strconv.Itoa(formatVersion)))
}

func (s *Store) withShelf(tx *bbolt.Tx, work func(*shelf) error) error {
	version := 0
	if meta := tx.Bucket(metaBucket); meta != nil {
		version, _ = strconv.Atoi(string(meta.Get(versionKey)))
	}
	sh := &shelf{lessons: tx.Bucket(lessonsBucket), index: tx.Bucket(indexBucket), pending: map[string][]byte{}}
	if version > formatVersion {
		return refusal{locale.Errorf("%s has format %d and this teamtui reads up to %d; upgrade teamtui", s.path, version, formatVersion)}
	} else if version < 1 || sh.lessons == nil || sh.index == nil {
		return boltfile.ErrDamaged
	}
	if err := work(sh); err != nil {
		return err
	}
	return sh.flush()
}

func (s *Store) explain(err error) error {
	_, refused := errors.AsType[refusal](err)
	_, fromSystem := errors.AsType[*fs.PathError](err)
	switch {
	case err == nil || refused:
		return err
	case errors.Is(err, berrors.ErrTimeout):
		return locale.Errorf("another program holds the lessons in %s; close it and try again", s.path)
	case fromSystem:
		return locale.Errorf("cannot use the lessons: %v; check the folder's permissions and free space", err)
	}
	return locale.Errorf("cannot read the lessons in %s: %v; restore the file from a backup, or delete it to start with none", s.path, err)
}

func (sh *shelf) get(id int) (l Lesson, err error) {
	data := sh.lessons.Get(idKey(id))
	if data == nil {
		return l, noLesson(id)
	}
	err = json.Unmarshal(data, &l)
	return l, err
}

func noLesson(id int) error {
	return refusal{locale.Errorf("there is no lesson %d; `teamtui memory` lists them", id)}
}

// twin returns the id of the lesson that says the same as l, or 0.
func (sh *shelf) twin(l Lesson) int {
	key := twinKey(l)
	id, changed := sh.pending[key]
	if !changed {
		id = sh.index.Get([]byte(key))
	}
	if id == nil {
		return 0
	}
	return idOf(id)
}

func (sh *shelf) put(l Lesson) error {
	data, err := json.Marshal(l)
	if err != nil {
		return err
	}
	maps.Copy(sh.pending, entries(l))
	return sh.lessons.Put(idKey(l.ID), data)
}

// take removes a lesson and returns it.
func (sh *shelf) take(id int) (Lesson, error) {
	l, err := sh.get(id)
	if err != nil {
		return l, err
	}
	for key := range entries(l) {
		sh.pending[key] = nil
	}
	return l, sh.lessons.Delete(idKey(id))
}

func (sh *shelf) flush() (err error) {
	for _, key := range slices.Sorted(maps.Keys(sh.pending)) {
		if value := sh.pending[key]; value == nil {
			err = sh.index.Delete([]byte(key))
		} else {
			err = sh.index.Put([]byte(key), value)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
