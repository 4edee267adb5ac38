package engine

import (
	"cmp"
	"slices"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

func (s *State) enter(step string, phase Phase) *Progress {
	p := s.Steps[step]
	p.Phase, p.Work = phase, s.Seq
	return p
}

// RerunRequested means that a step must run although it may be done.
type RerunRequested struct {
	Step    string `json:"step"`
	Why     string `json:"why,omitempty"`
	Handoff int    `json:"handoff,omitempty"`
	Failure string `json:"failure,omitempty"` // a signature when a route led here, and "" when the human did
	Planned bool   `json:"planned,omitempty"` // a route led here, for one of a set number of rounds
}

func (e RerunRequested) Apply(s *State) {
	p := s.Steps[e.Step]
	p.Reruns = append(p.Reruns, RerunRequest{e.Why, e.Handoff})
	if e.Planned {
		return
	}
	if e.Failure != "" {
		p.Failures = append(p.Failures, e.Failure)
		return
	}
	for _, p := range s.Steps {
		p.Failures = nil
	}
}

// StepBegan opens a turn, or a round of commands.
type StepBegan struct {
	Step       string `json:"step"`
	AnswerOnly bool   `json:"aside,omitempty"`
}

func (e StepBegan) Apply(s *State) {
	p := s.Steps[e.Step]
	*p = Progress{Began: s.Seq, Done: p.Done, Skipped: p.Skipped, Failures: p.Failures, Replaced: p.Replaced, AnswerOnly: e.AnswerOnly}
}

// PhaseEntered moves a step on, and names the work that it then waits for.
type PhaseEntered struct {
	Step  string `json:"step"`
	Phase Phase  `json:"phase"`
}

func (e PhaseEntered) Apply(s *State) { s.enter(e.Step, e.Phase) }

// StepDone means that what needs the step may begin.
type StepDone struct {
	Step    string `json:"step"`
	Skipped bool   `json:"skipped,omitempty"`
}

func (e StepDone) Apply(s *State) {
	p := s.enter(e.Step, Idle)
	p.Done, p.Skipped = s.Seq, e.Skipped
}

// StepDropped ends a step's turn with nothing handed on.
type StepDropped struct {
	Step string `json:"step"`
}

func (e StepDropped) Apply(s *State) {
	p := s.enter(e.Step, Idle)
	p.Halt, p.Reruns, p.Draft = notice.Notice{}, nil, record.Handoff{}
}

type halted struct {
	Step   string        `json:"step"`
	Reason notice.Notice `json:"reason"`
}

func (e halted) Apply(s *State) { s.Steps[e.Step].Halt = e.Reason }

type continued struct {
	Step string `json:"step"`
}

func (e continued) Apply(s *State) {
	p := s.Steps[e.Step]
	p.Halt, p.Work, p.Failures, p.Calls = notice.Notice{}, s.Seq, nil, 0
}

type gateOpened struct {
	Gate Gate `json:"gate"`
}

func (e gateOpened) Apply(s *State) {
	gate := e.Gate
	step := s.Team.Step(gate.Step)
	gate.ID, gate.Version, gate.Base = cmp.Or(gate.Name, gateID(s.Seq)), s.Seq, cmp.Or(step.Base(), gate.Step)
	if s.Steps[gate.Step] != nil {
		gate.Handoff = gate.show(s.enter(gate.Step, Waiting).Draft)
	}
	if gate.Kind == RerunGate {
		gate.Handoff = record.Handoff{Commands: []reply.Command{s.Run(gate.Run).Command}}
	}
	if gate.Kind == ToolGate {
		gate.Handoff = record.Handoff{Prose: describeCall(s.pendingCall(step))}
	}
	s.Gates = append(s.Gates, gate)
}

// closing is how a gate closed.
type closing string

const (
	byApproval  closing = "approved"
	byRule      closing = "standing rule"
	byRejection closing = "rejected"
	withdrawn   closing = "withdrawn"
)

type gateClosed struct {
	Gate string  `json:"gate"`
	How  closing `json:"how"`
}

func (e gateClosed) Apply(s *State) {
	gate, _ := s.Gate(e.Gate)
	if p := s.Steps[gate.Step]; p != nil {
		p.Draft.ByHuman, p.SentBack, p.Reminded = e.How == byApproval, 0, false
		s.noteReplaced(gate, e.How == byApproval || e.How == byRule)
	}
	if (e.How == byApproval || e.How == byRule) && gate.Kind != RerunGate {
		s.Timeline = append(s.Timeline, Point{Seq: s.Seq - 1, Step: gate.Step, Role: gate.Role, Label: gate.Handoff.Label(), Unseen: e.How == byRule})
	}
	s.Gates = slices.DeleteFunc(s.Gates, func(open Gate) bool { return open.ID == e.Gate })
}

// HandedOn means that a step's draft has passed and its files are on disk.
type HandedOn struct {
	Step     string            `json:"step"`
	Criteria []reply.Criterion `json:"criteria,omitempty"`
	Program  string            `json:"program,omitempty"`
	Keepers  map[string]string `json:"keepers,omitempty"` // by path
	Span     patch.Span        `json:"span,omitzero"`
}

func (e HandedOn) Apply(s *State) {
	p, step := s.Steps[e.Step], s.Team.Step(e.Step)
	handoff, role := p.Draft, step.Role
	handoff.ID, handoff.Step, handoff.Base, handoff.Role, handoff.Apart = s.Seq, e.Step, step.Base(), role, s.IsApart(step)
	s.Handoffs = append(s.Handoffs, handoff)
	p.Draft, p.Wrote = record.Handoff{}, p.Wrote || len(handoff.Changes) > 0
	if handoff.Apart {
		return
	}
	if e.Program != "" {
		s.Program, s.Outside = e.Program, ""
	}
	for _, change := range handoff.Changes {
		s.noteWritten(change, s.Seq, role, e.Keepers[change.Path])
	}
	s.noteAction(step, e.Span, handoff.Changes)
}

// GaveUp marks a step's last handoff as failed, for its route to take on.
type GaveUp struct {
	Step string `json:"step"`
}

func (e GaveUp) Apply(s *State) {
	own(s, &s.Handoffs, slices.Clone)
	s.HandoffsSince(s.LastHandoff(e.Step).ID)[0].Result = team.Failed
}

// StepReset has a step done anew, as if it had never begun.
type StepReset struct {
	Step string `json:"step"`
}

func (e StepReset) Apply(s *State) { s.Steps[e.Step] = &Progress{} }
