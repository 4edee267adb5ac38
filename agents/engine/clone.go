package engine

import (
	"slices"
	"sync/atomic"

	"teamtui/internal/clone"
)

// Step works on a copy of the state. Whatever grows with the session is tagged as shared, so that
// a step costs the same however long the session is.

// sharing is what one state knows of the storage that it shares with others.
type sharing struct {
	owned []any // pointers to the shared fields that it has copied
	// Appends may reuse a list's spare capacity, so only one child of a state may do so.
	hasHeir atomic.Bool
}

// successor returns a copy to change, and a function that gives it up unseen.
func (s *State) successor() (next *State, giveUp func()) {
	if !s.sharing.hasHeir.CompareAndSwap(false, true) {
		return s.clone(false), func() {}
	}
	return s.clone(true), func() { s.sharing.hasHeir.Store(false) }
}

func (s *State) clone(reusesCapacity bool) *State {
	c := clone.Of(s, reusesCapacity)
	c.sharing = &sharing{}
	return c
}

// own makes a shared field of s safe to change, and returns it.
func own[T any](s *State, field *T, copyOf func(T) T) T {
	if !slices.Contains(s.sharing.owned, any(field)) {
		*field, s.sharing.owned = copyOf(*field), append(s.sharing.owned, field)
	}
	return *field
}
