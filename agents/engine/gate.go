package engine

import (
	"slices"
	"strconv"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/grant"
)

// GateKind is what waits at a gate.
type GateKind string

// The kinds of gate.
const (
	HandoffGate    GateKind = "handoff"    // a role's handoff
	ReportGate     GateKind = "report"     // the report of the checks
	CommandGate    GateKind = "command"    // a role's `run` call
	QuestionGate   GateKind = "question"   // a reply with nothing of the expected form; rejecting it answers it
	RerunGate      GateKind = "rerun"      // a command that was interrupted, or that the sandbox cannot fully confine
	ToolGate       GateKind = "tool"       // a role's call of an MCP tool
	PickGate       GateKind = "pick"       // one of the candidates
	AcceptanceGate GateKind = "acceptance" // the finished work
)

// ProgramStep stands for the step of a gate about the program that the human starts.
const ProgramStep = "run"

// Gate is where something waits for the human.
type Gate struct {
	ID      string        `json:"-"`
	Version int           `json:"-"` // changes whenever Handoff does
	Kind    GateKind      `json:"kind"`
	Step    string        `json:"step"`
	Role    string        `json:"role,omitempty"`
	Tool    string        `json:"tool,omitempty"`    // of a ToolGate
	Base    string        `json:"-"`                 // the step whose task it is, or else Step
	Next    string        `json:"next,omitempty"`    // the steps that get the handoff
	Notice  string        `json:"notice,omitempty"`  // what the human should know before deciding
	Held    bool          `json:"held,omitempty"`    // no standing rule can pass it
	Run     int           `json:"run,omitempty"`     // the run that a RerunGate would repeat
	Exposed []string      `json:"exposed,omitempty"` // promises that the sandbox cannot keep for that run
	Wants   []grant.Grant `json:"wants,omitempty"`   // what a failed command seems to have been denied

	Routine   bool `json:"routine,omitempty"`    // it is no document, and passing it changes nothing outside a copy
	ShownNext bool `json:"shown_next,omitempty"` // acceptance comes next, and shows it
	OfCommand bool `json:"of_command,omitempty"` // it holds what an approved command changed, which could not simply be written

	Handoff Handoff  `json:"-"`
	Drafted []string `json:"-"` // the steps that have drafted ahead of it
}

func gateID(seq int) string { return "g" + strconv.Itoa(seq) }

// Editable reports whether the gate has a handoff that the human can change.
func (g Gate) Editable() bool {
	return g.Kind != AcceptanceGate && g.Kind != RerunGate && g.Kind != ToolGate
}

// Repeats reports whether a standing rule for the gate's step could ever pass one like it.
func (g Gate) Repeats() bool {
	return g.Editable() && g.Kind != QuestionGate && !g.OfCommand || g.Kind == ToolGate
}

// isRoutine reports whether what a step offers can pass unseen under ChangeGates.
func (s *State) isRoutine(step team.Step, kind GateKind) bool {
	draft := s.Steps[step.Name].Draft
	changesWorkspace := len(draft.Paths()) > 0 || slices.ContainsFunc(draft.Commands, func(command reply.Command) bool { return !command.Check })
	switch {
	case kind != HandoffGate:
		return kind == ReportGate
	case isDocument(step) || step.Kind == team.Reflection:
		return false
	case draft.Reaches && draft.acts(): // a trial runs a candidate's files
		return false
	}
	return !changesWorkspace || s.isApart(step)
}

// Gate returns an open gate by its ID.
func (s *State) Gate(id string) (Gate, bool) {
	return s.findGate(func(gate Gate) bool { return gate.ID == id })
}

// Acceptance returns the gate of acceptance, if it is open.
func (s *State) Acceptance() (Gate, bool) {
	return s.gateOf(s.Team.StepOfKind(team.Acceptance).Name)
}

func (s *State) gateOf(step string) (Gate, bool) {
	return s.findGate(func(gate Gate) bool { return gate.Step == step })
}

func (s *State) findGate(matches func(Gate) bool) (Gate, bool) {
	if i := slices.IndexFunc(s.Gates, matches); i >= 0 {
		return s.Gates[i], true
	}
	return Gate{}, false
}
