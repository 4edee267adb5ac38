package engine

import (
	"cmp"
	"maps"
	"slices"

	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Action is one write of the team's to the workspace. Rewinds and commits take these, and nothing else.
type Action struct {
	ID      int
	Step    string // or the step whose part that is
	Role    string
	Span    patch.Span
	Changes []patch.Change
}

func (s *State) noteAction(step team.Step, span patch.Span, changes []patch.Change) {
	if span.From != span.To || len(changes) > 0 {
		s.Actions = append(s.Actions, Action{s.Seq, step.Base(), step.Role, span, changes})
	}
}

// ActionsSince lists those at a moment or after it.
func (s *State) ActionsSince(seq int) []Action {
	first, _ := slices.BinarySearchFunc(s.Actions, seq, func(action Action, seq int) int { return action.ID - seq })
	return s.Actions[first:]
}

// writesBetween leaves out ignored files.
func (s *State) writesBetween(from, to int) (writes [][]patch.Change) {
	for _, action := range s.ActionsSince(from) {
		if _, visible := patch.Split(action.Changes, patch.IsIgnored); action.ID <= to && len(visible) > 0 {
			writes = append(writes, visible)
		}
	}
	return writes
}

// ChangesSince is one change for each file that the team has written since a moment.
func (s *State) ChangesSince(from int) []patch.Change {
	return patch.Compose(s.writesBetween(from, s.Seq)...)
}

// UndoneInJob is the layer that takes back some of what the team has written in this job.
func (s *State) UndoneInJob(undoes func(Action, patch.Change) bool) []patch.Change {
	var layer []patch.Change
	seen := map[string]bool{}
	for _, action := range s.ActionsSince(s.Job.ID) {
		for _, change := range action.Changes {
			if !seen[change.Path] && undoes(action, change) {
				seen[change.Path] = true
				layer = append(layer, patch.Between(change.Path, change.New(), change.Old()))
			}
		}
	}
	return layer
}

func (s *State) noteWritten(change patch.Change, handoff int, role, keeper string) {
	// An edit keeps lines that the role has not seen, and its next whole file must not undo them.
	if c := s.Roles[role]; c != nil && !change.Created {
		if believed := cmp.Or(c.Read[change.Path], s.Known[change.Path]); believed != "" && believed != change.Before {
			defer func() { c.Read[change.Path] = believed }()
		}
	}
	if earlier := s.Files[change.Path]; earlier.Handoff > s.Job.ID {
		change = patch.Between(change.Path, earlier.Old(), change.New())
		change.From = earlier.From
	}
	own(s, &s.Files, maps.Clone)[change.Path] = File{Change: change, Handoff: handoff, Role: role, Keeper: keeper}
	s.learn(map[string]string{change.Path: change.After})
	if s.Unwatched[change.Path] {
		delete(own(s, &s.Unwatched, maps.Clone), change.Path)
	}
}

// learn notes contents that every role is about to be given.
func (s *State) learn(contents map[string]string) {
	maps.Copy(own(s, &s.Known, maps.Clone), contents)
	for _, conversation := range s.Roles {
		for path := range contents {
			delete(conversation.Read, path)
		}
	}
}

// Unwatch makes a file one that no evidence rests on. It is for events.
func (s *State) Unwatch(path string) { own(s, &s.Unwatched, maps.Clone)[path] = true }

// Covered lists the files that the fingerprint covers even if they are ignored.
func (s *State) Covered() []string { return append(s.Watched(), s.Inputs()...) }

// Inputs are the data files that the job works from, rather than those that it has made.
func (s *State) Inputs() []string {
	if s.Job.Overview == nil {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(s.Job.Overview.Data), func(path string) bool { return s.Unwatched[path] })
}

// Watched lists the files that the team has written.
func (s *State) Watched() []string { return slices.Sorted(maps.Keys(s.Files)) }
