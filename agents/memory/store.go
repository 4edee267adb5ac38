package memory

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/settings"
)

// Store is the user's file of lessons. It is safe for concurrent use.
type Store struct{ path string }

// Open does no I/O. Nothing is on disk until a lesson is added.
func Open(dirs settings.Dirs) *Store { return &Store{filepath.Join(dirs.Data, "memory.db")} }

// Add stores all the lessons or none. One that repeats a stored lesson, for the same
// role and scope, refreshes it: the id stays, with the higher importance and both topics.
// A lesson without a time gets the present.
func (s *Store) Add(lessons []Lesson) (err error) {
	if len(lessons) == 0 {
		return nil
	}
	lessons = slices.Clone(lessons)
	for i := range lessons {
		if lessons[i], err = lessons[i].tidy(); err != nil {
			return err
		}
	}
	return s.update(func(sh *shelf) error {
		for _, l := range lessons {
			if err := sh.add(l); err != nil {
				return err
			}
		}
		return nil
	})
}

func (sh *shelf) add(l Lesson) error {
	l.Updated = cmp.Or(l.Updated, time.Now())
	if l.ID = sh.twin(l); l.ID == 0 {
		id, err := sh.lessons.NextSequence()
		if err != nil {
			return err
		}
		l.ID = int(id)
		return sh.put(l)
	}
	old, err := sh.take(l.ID)
	if err != nil {
		return err
	}
	l.Importance = max(l.Importance, old.Importance)
	if strings.Contains(old.Topic, l.Topic) {
		l.Topic = old.Topic
	} else {
		l.Topic = phrase.Clip(oneLine(l.Topic+" "+old.Topic), maxTopic)
	}
	return sh.put(l)
}

// List returns every lesson, the latest first.
func (s *Store) List() ([]Lesson, error) {
	var lessons []Lesson
	err := s.view(func(sh *shelf) error {
		return sh.lessons.ForEach(func(_, data []byte) error {
			lessons = append(lessons, Lesson{})
			return json.Unmarshal(data, &lessons[len(lessons)-1])
		})
	})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(lessons, func(a, b Lesson) int { return cmp.Or(b.Updated.Compare(a.Updated), b.ID-a.ID) })
	return lessons, nil
}

// Get returns the lesson with an id.
func (s *Store) Get(id int) (l Lesson, err error) {
	err = s.view(func(sh *shelf) error {
		l, err = sh.get(id)
		return err
	})
	if err == nil && l.ID == 0 {
		err = noLesson(id)
	}
	return l, err
}

// Update replaces the lesson that has l's id, as of now.
func (s *Store) Update(l Lesson) error {
	l, err := l.tidy()
	if err != nil {
		return err
	}
	l.Updated = time.Now()
	return s.remove(l.ID, func(sh *shelf) error {
		if twin := sh.twin(l); twin != 0 {
			return refusal{locale.Errorf("lesson %d says that already; forget one of the two", twin)}
		}
		return sh.put(l)
	})
}

// Forget removes a lesson. Its id is never given to another.
func (s *Store) Forget(id int) error { return s.remove(id, func(*shelf) error { return nil }) }

func (s *Store) remove(id int, then func(*shelf) error) error {
	if _, err := s.Get(id); err != nil { // so that a wrong id creates no file
		return err
	}
	return s.update(func(sh *shelf) error {
		if _, err := sh.take(id); err != nil {
			return err
		}
		return then(sh)
	})
}
