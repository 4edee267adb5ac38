package engine

import (
	"slices"

	"teamtui/agents/reply"
	"teamtui/agents/team"
)

type cellsKept struct {
	Step string `json:"step"`
	Runs []int  `json:"runs,omitempty"`
}

func (e cellsKept) apply(s *State) {
	p := s.Steps[e.Step]
	p.Cells = slices.Concat(p.Cells, e.Runs)
}

// gaveUp marks a step's last handoff as failed, for its route to take on.
type gaveUp struct {
	Step string `json:"step"`
}

func (e gaveUp) apply(s *State) {
	s.own(handoffsPart)
	s.HandoffsSince(s.lastHandoff(e.Step).ID)[0].Result = team.Failed
}

// stepReset has a task done anew.
type stepReset struct {
	Step string `json:"step"`
}

func (e stepReset) apply(s *State) { s.Steps[e.Step] = &Progress{} }

type cellCheck struct {
	Of      int           `json:"of"`
	Command reply.Command `json:"command"`
}

type cellsChecked struct {
	Criteria []reply.Criterion `json:"criteria,omitempty"`
	Checks   []cellCheck       `json:"checks,omitempty"`
}

func (e cellsChecked) apply(s *State) {
	s.Criteria = e.Criteria
	s.Checks = slices.DeleteFunc(s.Checks, func(check Check) bool { return check.Command.Cell })
	for _, check := range e.Checks {
		s.Checks = append(s.Checks, Check{Command: check.Command, Job: s.Job.ID, Of: check.Of})
	}
}

// cellsDropped gives up the cells of earlier jobs, but for the first few.
type cellsDropped struct {
	Keep int `json:"keep"`
}

func (e cellsDropped) apply(s *State) { s.EarlierCells = s.EarlierCells[:e.Keep] }

// reopened means that accepted work goes on, because the human edited what it rests on.
type reopened struct{}

func (reopened) apply(s *State) { s.Accepted = false }
