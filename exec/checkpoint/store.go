// Package checkpoint keeps earlier states of a workspace.
package checkpoint

import (
	"errors"

	"teamtui/exec/workspace"
)

// ID names a state of the workspace.
type ID string

// Span is what one action did. Reversed, it undoes it.
type Span struct {
	From ID `json:"from"`
	To   ID `json:"to"`
}

// Plan is what playing spans would do.
type Plan struct {
	Span     Span     `json:"span"`
	Restored []string `json:"restored,omitempty"`
	Merged   []string `json:"merged,omitempty"`
	Kept     []string `json:"kept,omitempty"`
	Lost     []string `json:"lost,omitempty"`
}

// Store holds one workspace's checkpoints.
type Store struct{ w *workspace.Workspace }

// New does no I/O.
func New(_ string, w *workspace.Workspace) *Store { return &Store{w} }

// Take saves the workspace.
func (s *Store) Take(also []string) (ID, workspace.Snapshot, error) {
	return "", s.w.Snapshot(also), nil
}

// Record gives the span of an Apply.
func (s *Store) Record([]workspace.Change) (Span, error) { return Span{}, nil }

// Plan plays spans on paper.
func (s *Store) Plan([]Span, []string) (Plan, error) { return Plan{}, errors.ErrUnsupported }

// Restore carries a plan out.
func (s *Store) Restore(Span) error { return errors.ErrUnsupported }

// CopyTo writes a checkpoint into dir.
func (s *Store) CopyTo(ID, string) error { return errors.ErrUnsupported }
