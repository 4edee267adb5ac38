package engine

import (
	"slices"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
)

// Status is where a session, a step or a role stands, in one word.
type Status string

// The statuses.
const (
	StatusIdle     Status = "idle"
	StatusWorking  Status = "working"
	StatusWaiting  Status = "waiting" // at a gate
	StatusStopped  Status = "stopped" // by the human, by an error, or handed back
	StatusDone     Status = "done"
	StatusFailed   Status = "failed" // its last handoff failed
	StatusStale    Status = "stale"  // done, but what it rests on has changed since
	StatusSkipped  Status = "skipped"
	StatusAccepted Status = "accepted"
)

// Status is that of the whole session.
func (s *State) Status() Status {
	switch {
	case s.Accepted && !s.Job.Answered:
		return StatusAccepted
	case len(s.Gates) > 0:
		return StatusWaiting
	case s.Busy():
		return StatusWorking
	case len(s.Halts()) > 0:
		return StatusStopped
	}
	return StatusIdle
}

// Busy reports whether anything can still happen without the human.
func (s *State) Busy() bool {
	return s.Restoring != nil || s.surveys() || slices.ContainsFunc(s.Team.Steps, s.awaitsWork) ||
		slices.ContainsFunc(s.ActiveRuns(), func(run *record.Run) bool { return run.Retired || !run.Serving })
}

// StepStatus is that of one step.
func (s *State) StepStatus(name string) Status {
	step, p := s.Team.Step(name), s.Steps[name]
	switch {
	case p.IsHalted():
		return StatusStopped
	case p.Phase == Waiting:
		return StatusWaiting
	case p.Phase == Joining && slices.ContainsFunc(s.Gates, func(gate Gate) bool { return gate.Base == name }):
		return StatusWaiting
	case p.Phase != Idle:
		return StatusWorking
	case step.Kind == team.Acceptance && s.Accepted && !s.Job.Answered:
		return StatusDone
	case p.Done == 0 || step.Kind == team.Acceptance:
		return StatusIdle
	case p.Skipped:
		return StatusSkipped
	case s.LastHandoff(name).Result != "" && s.LastHandoff(name).Result != team.Stands:
		return StatusFailed
	case s.IsStale(step):
		return StatusStale
	case anyHook(step, func(h *Hooks) bool { return h.WasInVain != nil && h.WasInVain(s, step) }):
		return StatusSkipped
	}
	return StatusDone
}

// IsStale reports whether what a step rests on has changed, or is changing.
func (s *State) IsStale(step team.Step) bool {
	isDone := func(need team.Step) bool { return s.Steps[need.Name].Done > 0 }
	return s.IsOutdated(step) || slices.ContainsFunc(s.Team.Upstream(step, isDone), func(need team.Step) bool {
		p := s.Steps[need.Name]
		return p.Phase != Idle && !p.AnswerOnly || s.IsOutdated(need)
	})
}

// RoleStatus is the most pressing status among a role's steps.
func (s *State) RoleStatus(role string) Status {
	for _, status := range []Status{StatusWaiting, StatusWorking, StatusStopped, StatusStale, StatusDone, StatusSkipped} {
		if slices.ContainsFunc(s.Team.Steps, func(step team.Step) bool {
			return step.Role == role && s.Steps[step.Name].Phase != Joining && s.StepStatus(step.Name) == status
		}) {
			return status
		}
	}
	return StatusIdle
}

// Halts gives the reason of each stopped step, without repeats.
func (s *State) Halts() (reasons []notice.Notice) {
	for _, step := range s.Team.Steps {
		p := s.Steps[step.Name]
		if p.IsHalted() && !slices.ContainsFunc(reasons, func(other notice.Notice) bool { return other.String() == p.Halt.String() }) {
			reasons = append(reasons, p.Halt)
		}
	}
	return reasons
}

// Outage says what kept the team from working through no fault of its own: a model that
// could not be called, or a command that could not start. It is "" if nothing did.
func (s *State) Outage() string {
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; p.IsHalted() && p.Phase == Calling && limitIn(p.Halt) == "" && !s.AtCap() {
			return p.Halt.String()
		}
	}
	for _, run := range s.Runs {
		if o := run.Outcome; o != nil && o.Ending == record.NotStarted && len(o.Exposed) == 0 && !run.OnOldFiles() && run.Kind != record.FormatRun {
			return o.Text
		}
	}
	return ""
}
