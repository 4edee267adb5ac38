package engine

import (
	"fmt"
	"maps"
	"slices"

	"teamtui/agents/model"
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
	StatusFailed   Status = "failed" // not all checks passed, or its cell was given up
	StatusStale    Status = "stale"  // done, but what it rests on has changed since
	StatusSkipped  Status = "skipped"
	StatusAccepted Status = "accepted"
)

// Status is that of the whole session.
func (s *State) Status() Status {
	switch {
	case s.Accepted:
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
		slices.ContainsFunc(s.ActiveRuns(), func(run *Run) bool { return run.Retired || !run.Serving })
}

// StepStatus is that of one step.
func (s *State) StepStatus(name string) Status {
	step, p := s.Team.Step(name), s.Steps[name]
	switch {
	case p.Halt != "":
		return StatusStopped
	case p.Phase == Waiting:
		return StatusWaiting
	case p.Phase == Joining && slices.ContainsFunc(s.Gates, func(gate Gate) bool { return gate.Base == name }):
		return StatusWaiting
	case p.Phase != Idle:
		return StatusWorking
	case step.Kind == team.Acceptance && s.Accepted:
		return StatusDone
	case p.Done == 0 || step.Kind == team.Acceptance:
		return StatusIdle
	case p.Skipped:
		return StatusSkipped
	case s.lastHandoff(name).Result != "":
		return StatusFailed
	case s.stale(step):
		return StatusStale
	}
	return StatusDone
}

func (s *State) stale(step team.Step) bool {
	isDone := func(need team.Step) bool { return s.Steps[need.Name].Done > 0 }
	return s.outdated(step) || slices.ContainsFunc(s.Team.Upstream(step, isDone), func(need team.Step) bool {
		p := s.Steps[need.Name]
		return p.Phase != Idle && !p.Aside || s.outdated(need)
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
func (s *State) Halts() []string {
	var reasons []string
	for _, step := range s.Team.Steps {
		if reason := s.Steps[step.Name].Halt; reason != "" && !slices.Contains(reasons, reason) {
			reasons = append(reasons, reason)
		}
	}
	return reasons
}

// Usage is the sum over all roles, and the drafts that none of them has used.
func (s *State) Usage() model.Usage {
	total := s.Ahead.unused()
	for _, role := range slices.Sorted(maps.Keys(s.Roles)) {
		total = addUsage(total, s.Roles[role].Usage)
	}
	return total
}

// addUsage keeps the price unknown if it is unknown for any part.
func addUsage(a, b model.Usage) model.Usage {
	if a == (model.Usage{}) {
		return b
	} else if b == (model.Usage{}) {
		return a
	}
	return model.Usage{
		Input: a.Input + b.Input, Cached: a.Cached + b.Cached, Output: a.Output + b.Output,
		Cost: a.Cost + b.Cost, Priced: a.Priced && b.Priced,
	}
}

// DescribeUsage gives tokens and cost in words.
func DescribeUsage(u model.Usage) string {
	cost := "cost unknown"
	if u.Priced {
		cost = fmt.Sprintf("$%.4f", u.Cost)
	}
	return fmt.Sprintf("%d tokens in (%d cached), %d out, %s", u.Input, u.Cached, u.Output, cost)
}
