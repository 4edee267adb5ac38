package engine

import (
	"maps"
	"slices"
	"sync/atomic"
)

// A state shares all that it can with the one before it, so that a step costs the same however
// long the session is. Lists that only grow keep their array: the earlier state never looks past
// its own length. Only one later state may use that room, and any other gets a copy.

// part is something large that a state copies only when it first changes it in place.
type part uint8

const (
	runsPart part = 1 << iota
	handoffsPart
	filesPart
	knownPart
	unwatchedPart
	everyPart = 1<<iota - 1
)

// own makes a part safe to change.
func (s *State) own(p part) {
	if s.shared&p == 0 {
		return
	}
	switch s.shared &^= p; p {
	case runsPart:
		s.Runs = append(make([]*Run, 0, len(s.Runs)+1), s.Runs...)
	case handoffsPart:
		s.Handoffs = slices.Clone(s.Handoffs)
	case filesPart:
		s.Files = maps.Clone(s.Files)
	case knownPart:
		s.Known = maps.Clone(s.Known)
	case unwatchedPart:
		s.Unwatched = maps.Clone(s.Unwatched)
	}
}

// successor returns a copy to change, and a function that gives it up unseen.
func (s *State) successor() (next *State, giveUp func()) {
	if !s.roomTaken.CompareAndSwap(false, true) {
		return s.forked(), func() {}
	}
	return s.borrowed(), func() { s.roomTaken.Store(false) }
}

// borrowed is a copy that grows into the room of this state's lists.
func (s *State) borrowed() *State {
	c := *s
	c.shared, c.roomTaken = everyPart, &atomic.Bool{}
	c.Steps, c.Roles = make(map[string]*Progress, len(s.Steps)), make(map[string]*Conversation, len(s.Roles))
	for name, progress := range s.Steps {
		p := *progress
		p.Summons, p.Failures = slices.Clip(p.Summons), slices.Clip(p.Failures)
		c.Steps[name] = &p
	}
	for name, conversation := range s.Roles {
		r := *conversation
		r.Briefed, r.Read = slices.Clip(r.Briefed), maps.Clone(r.Read)
		c.Roles[name] = &r
	}
	c.Models, c.Granted = maps.Clone(s.Models), maps.Clone(s.Granted)
	c.Gates, c.Checks, c.Servers, c.active = slices.Clone(s.Gates), slices.Clone(s.Checks), slices.Clone(s.Servers), slices.Clone(s.active)
	return &c
}

// forked is a copy that leaves that room alone.
func (s *State) forked() *State {
	c := s.borrowed()
	for _, r := range c.Roles {
		r.Messages, r.Inbox, r.Sent = slices.Clip(r.Messages), slices.Clip(r.Inbox), slices.Clip(r.Sent)
	}
	c.Handoffs, c.Runs, c.Entries = slices.Clip(c.Handoffs), slices.Clip(c.Runs), slices.Clip(c.Entries)
	c.Timeline, c.Actions, c.plotted = slices.Clip(c.Timeline), slices.Clip(c.Actions), slices.Clip(c.plotted)
	return c
}
