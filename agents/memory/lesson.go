// Package memory keeps lessons from one session for the next.
package memory

import (
	"time"

	"teamtui/internal/settings"
)

// Lesson is something a role should do differently next time. It is a stored format.
type Lesson struct {
	ID         int       `json:"id"`
	Text       string    `json:"text"`
	Role       string    `json:"role"`
	Project    string    `json:"project"`
	Importance int       `json:"importance"`
	Topic      string    `json:"topic"`
	Updated    time.Time `json:"updated"`
}

type Store struct{}

func Parse(section string, roles []string) []Lesson { return nil }
func Open(dirs settings.Dirs) *Store                { return &Store{} }
func (s *Store) Add(lessons []Lesson) error         { return nil }
func (s *Store) List() ([]Lesson, error)            { return nil, nil }
func (s *Store) Update(Lesson) error                { return nil }
func (s *Store) Forget(id int) error                { return nil }
func (s *Store) Recall(project, request string, roles []string, budget int) (map[string][]Lesson, error) {
	return nil, nil
}
