package engine

import (
	"slices"

	"teamtui/agents/record"
	"teamtui/agents/team"
)

// EntriesSince lists those added at a moment or after it.
func (s *State) EntriesSince(seq int) []Entry {
	first, _ := slices.BinarySearchFunc(s.Entries, seq, func(entry Entry, id int) int { return entry.ID - id })
	return s.Entries[first:]
}

// LastHandoff returns the step's latest handoff in this job, or the zero Handoff.
func (s *State) LastHandoff(step string) record.Handoff {
	for _, handoff := range slices.Backward(s.JobHandoffs()) {
		if handoff.Step == step {
			return handoff
		}
	}
	return record.Handoff{}
}

// JobHandoffs lists those of the job in hand.
func (s *State) JobHandoffs() []record.Handoff { return s.HandoffsSince(s.Job.ID) }

// HandoffsSince lists those that passed at a moment or after it.
func (s *State) HandoffsSince(seq int) []record.Handoff {
	first, _ := slices.BinarySearchFunc(s.Handoffs, seq, func(h record.Handoff, id int) int { return h.ID - id })
	return s.Handoffs[first:]
}

// Run returns a run by its ID, or nil.
func (s *State) Run(id int) *record.Run {
	if i, found := s.runIndex(id); found {
		return s.Runs[i]
	}
	return nil
}

func (s *State) runIndex(id int) (int, bool) {
	return slices.BinarySearchFunc(s.Runs, id, func(run *record.Run, id int) int { return run.ID - id })
}

// RunsSince lists the runs that started at a moment or after it.
func (s *State) RunsSince(seq int) []*record.Run {
	first, _ := s.runIndex(seq)
	return s.Runs[first:]
}

// ActiveRuns lists those that have not ended: servers, at most one other for each step, and one of the human's.
func (s *State) ActiveRuns() []*record.Run {
	var active []*record.Run
	for _, id := range s.Active {
		active = append(active, s.Run(id))
	}
	return active
}

// IsRunning reports whether a command runs, of the team's or of the human's. Servers do not count.
func (s *State) IsRunning(forTeam bool) bool {
	return slices.ContainsFunc(s.ActiveRuns(), func(run *record.Run) bool { return !run.Serving && (run.Step != "") == forTeam })
}

// FinalRuns lists the matching runs since a moment that have ended, without those that were started again.
func (s *State) FinalRuns(since int, matches func(*record.Run) bool) []*record.Run {
	var runs []*record.Run
	for _, run := range s.RunsSince(since) {
		if matches(run) {
			runs = append(slices.DeleteFunc(runs, func(earlier *record.Run) bool { return earlier.Command.Script == run.Command.Script }), run)
		}
	}
	return slices.DeleteFunc(runs, func(run *record.Run) bool { return run.Outcome == nil })
}

// LastRunOf returns the zero Run if the step has run nothing in this turn.
func (s *State) LastRunOf(step team.Step) record.Run {
	for _, run := range slices.Backward(s.RunsSince(s.Steps[step.Name].Began)) {
		if run.Step == step.Name {
			return *run
		}
	}
	return record.Run{}
}

// RolesBut names the team's roles, but for one.
func (s *State) RolesBut(name string) []string {
	var names []string
	for _, role := range s.Team.Roles {
		if role.Name != name {
			names = append(names, role.Name)
		}
	}
	return names
}

// LatestRun returns the last run of a kind and script since a moment, if it has ended.
func (s *State) LatestRun(kind record.RunKind, script string, since int) *record.Run {
	for _, run := range slices.Backward(s.RunsSince(since)) {
		if run.Kind == kind && run.Command.Script == script && run.Outcome != nil {
			return run
		}
	}
	return nil
}
