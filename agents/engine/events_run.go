package engine

import (
	"cmp"
	"slices"

	"teamtui/exec/grant"
	"teamtui/exec/patch"
)

type queueSet struct {
	Step  string `json:"step"`
	Queue []Run  `json:"queue,omitempty"`
}

func (e queueSet) apply(s *State) { s.enter(e.Step, Running).Queue = e.Queue }

type granted struct {
	Scripts []string    `json:"scripts"`
	Grant   grant.Grant `json:"grant"`
}

func (e granted) apply(s *State) {
	for _, script := range e.Scripts {
		s.Granted[script] = append(slices.Clip(s.Granted[script]), e.Grant)
	}
}

type runStarted struct {
	Run Run `json:"run"`
}

func (e runStarted) apply(s *State) {
	e.Run.ID = s.Seq
	s.Runs, s.active = append(s.Runs, &e.Run), append(s.active, s.Seq)
}

// changeRun returns a copy to change, since earlier states share the original.
func (s *State) changeRun(id int) *Run {
	s.own(runsPart)
	i, _ := s.runIndex(id)
	run := *s.Runs[i]
	s.Runs[i] = &run
	return &run
}

// runPrepared is only in sessions from before copies.
type runPrepared struct {
	Run    int              `json:"run"`
	Before patch.Checkpoint `json:"before"`
}

func (e runPrepared) apply(s *State) { s.changeRun(e.Run).Before = e.Before }

type runListening struct {
	Run   int    `json:"run"`
	Ports []Port `json:"ports,omitempty"`
}

func (e runListening) apply(s *State) {
	run := s.changeRun(e.Run)
	run.Serving, run.Listened, run.Ports = true, s.Seq, e.Ports
}

type runRetired struct {
	Run int `json:"run"`
}

func (e runRetired) apply(s *State) { s.changeRun(e.Run).Retired = true }

type runEnded struct {
	Run     int     `json:"run"`
	Outcome Outcome `json:"outcome"`
}

func (e runEnded) apply(s *State) {
	run := s.changeRun(e.Run)
	run.Outcome, run.Ended = &e.Outcome, s.Seq
	s.active = slices.DeleteFunc(s.active, func(id int) bool { return id == e.Run })
	s.plotted = append(s.plotted, e.Outcome.Plots...)
	s.noteAction(s.Team.Step(run.Step).Role, e.Outcome.Span, e.Outcome.Edits)
	s.Notebook = cmp.Or(e.Outcome.Notebook, s.Notebook)
	for i, check := range s.Checks {
		if run.Kind == CheckRun && check.Command.Script == run.Command.Script && check.Of == run.Of {
			s.Checks[i].Run = run.ID
		}
	}
}
