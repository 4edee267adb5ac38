package engine

import (
	"slices"

	"teamtui/agents/record"
	"teamtui/exec/patch"
)

// QueueSet gives a step the commands that it is still to run.
type QueueSet struct {
	Step  string       `json:"step"`
	Queue []record.Run `json:"queue,omitempty"`
}

func (e QueueSet) Apply(s *State) { s.enter(e.Step, Running).Queue = e.Queue }

type runStarted struct {
	Run record.Run `json:"run"`
}

func (e runStarted) Apply(s *State) {
	e.Run.ID = s.Seq
	s.Runs, s.Active = append(s.Runs, &e.Run), append(s.Active, s.Seq)
}

// changeRun returns a copy to change, since earlier states share the original.
func (s *State) changeRun(id int) *record.Run {
	i, _ := s.runIndex(id)
	run := *s.Runs[i]
	own(s, &s.Runs, slices.Clone)[i] = &run
	return &run
}

// runPrepared is only in sessions from before copies.
type runPrepared struct {
	Run    int              `json:"run"`
	Before patch.Checkpoint `json:"before"`
}

func (e runPrepared) Apply(s *State) { s.changeRun(e.Run).Before = e.Before }

type runListening struct {
	Run   int           `json:"run"`
	Ports []record.Port `json:"ports,omitempty"`
}

func (e runListening) Apply(s *State) {
	run := s.changeRun(e.Run)
	run.Serving, run.Listened, run.Ports = true, s.Seq, e.Ports
}

// RunRetired has a server stopped.
type RunRetired struct {
	Run int `json:"run"`
}

func (e RunRetired) Apply(s *State) { s.changeRun(e.Run).Retired = true }

// RunEnded gives a run its outcome.
type RunEnded struct {
	Run     int            `json:"run"`
	Outcome record.Outcome `json:"outcome"`
}

func (e RunEnded) Apply(s *State) {
	run := s.changeRun(e.Run)
	e.Outcome.Pictures = s.WithData(e.Outcome.Pictures)
	run.Outcome, run.Ended = &e.Outcome, s.Seq
	s.Active = slices.DeleteFunc(s.Active, func(id int) bool { return id == e.Run })
	s.noteAction(s.Team.Step(run.Step), e.Outcome.Span, e.Outcome.Edits)
}
