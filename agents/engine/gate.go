package engine

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
)

// GateKind is what waits at a gate.
type GateKind string

// The kinds of gate. A kind of step may add its own, which is then a decision that is never routine.
const (
	HandoffGate    GateKind = "handoff"    // a role's handoff
	ReportGate     GateKind = "report"     // the report of the checks
	CommandGate    GateKind = "command"    // a role's `run` call
	QuestionGate   GateKind = "question"   // a reply with nothing of the expected form; rejecting it answers it
	RerunGate      GateKind = "rerun"      // a command that was interrupted, or that the sandbox cannot fully confine
	ToolGate       GateKind = "tool"       // a role's call of an MCP tool
	AcceptanceGate GateKind = "acceptance" // the finished work
)

// ProgramStep stands for the step of a gate about the program that the human starts.
const ProgramStep = "run"

// Gate is where something waits for the human.
type Gate struct {
	ID      string        `json:"-"`
	Name    string        `json:"name,omitempty"` // its ID, where the usual one would tell how many events the log has
	Version int           `json:"-"`              // changes whenever Handoff does
	Kind    GateKind      `json:"kind"`
	Step    string        `json:"step"`
	Role    string        `json:"role,omitempty"`
	Seat    string        `json:"seat,omitempty"`    // whose move it holds, in a world
	Tool    string        `json:"tool,omitempty"`    // of a ToolGate
	Base    string        `json:"-"`                 // the step whose task it is, or else Step
	Next    string        `json:"next,omitempty"`    // the steps that get the handoff
	Notice  notice.Notice `json:"notice,omitzero"`   // what the human should know before deciding
	Held    bool          `json:"held,omitempty"`    // no standing rule can pass it
	Run     int           `json:"run,omitempty"`     // the run that a RerunGate would repeat
	Exposed []string      `json:"exposed,omitempty"` // promises that the sandbox cannot keep for that run
	Wants   []grant.Grant `json:"wants,omitempty"`   // what a failed command seems to have been denied

	Rule string `json:"rule,omitempty"` // what "always" approves here, if that is less than the step's handoffs

	Routine   bool `json:"routine,omitempty"`    // it is no document, and passing it changes nothing outside a copy
	ShownNext bool `json:"shown_next,omitempty"` // acceptance comes next, and shows it
	OfCommand bool `json:"of_command,omitempty"` // it holds what an approved command changed, which could not simply be written

	Handoff record.Handoff `json:"-"`
}

func gateID(seq int) string { return "g" + strconv.Itoa(seq) }

// Editable reports whether the gate has a handoff that the human can change.
func (g Gate) Editable() bool {
	return g.Kind != AcceptanceGate && g.Kind != RerunGate && g.Kind != ToolGate
}

// Repeats reports whether a standing rule for the gate's step could ever pass one like it.
func (g Gate) Repeats() bool {
	return g.Kind == ToolGate || g.Editable() && g.Kind != QuestionGate && !g.OfCommand
}

// endsStep reports whether passing the gate hands the step's work on.
func (g Gate) endsStep() bool { return g.Repeats() && g.Kind != ToolGate && g.Kind != CommandGate }

// show is the part of a draft that the gate decides on. A command's gate decides nothing about the files.
func (g Gate) show(draft record.Handoff) record.Handoff {
	if g.Kind == CommandGate {
		return draft.LastCommand()
	}
	return draft
}

// isRoutine reports whether what a step offers can pass unseen under ChangeGates.
func (s *State) isRoutine(step team.Step, kind GateKind) bool {
	draft := s.Steps[step.Name].Draft
	changesFile := func(change patch.Change) bool { return change.Old() != change.New() }
	changesWorkspace := slices.ContainsFunc(draft.Changes, changesFile) || draft.Saves != "" || slices.ContainsFunc(draft.Commands, func(command reply.Command) bool { return !command.Check })
	switch {
	case kind != HandoffGate:
		return kind == ReportGate
	case isDocument(step):
		return false
	case draft.Reaches && draft.Acts(): // even files that stay apart are run
		return false
	}
	return !changesWorkspace || s.IsApart(step)
}

// Gate returns an open gate by its ID.
func (s *State) Gate(id string) (Gate, bool) {
	return s.findGate(func(gate Gate) bool { return gate.ID == id })
}

// Acceptance returns the gate of acceptance, if it is open.
func (s *State) Acceptance() (Gate, bool) {
	return s.GateOf(s.Team.StepOfKind(team.Acceptance).Name)
}

// GateOf returns the gate at which a step waits.
func (s *State) GateOf(step string) (Gate, bool) {
	return s.findGate(func(gate Gate) bool { return gate.Step == step })
}

func (s *State) findGate(matches func(Gate) bool) (Gate, bool) {
	if i := slices.IndexFunc(s.Gates, matches); i >= 0 {
		return s.Gates[i], true
	}
	return Gate{}, false
}

// OpenGate is Gate with an error for the human.
func (s *State) OpenGate(id string) (Gate, error) {
	gate, open := s.Gate(id)
	if !open {
		return gate, fmt.Errorf("no gate %q is open; it was decided, or replaced by a newer one", id)
	}
	return gate, nil
}

// Offer puts a step's draft at a gate, which a standing rule may pass at once.
func (st *Stepper) Offer(step team.Step, gate Gate) {
	draft := st.Steps[step.Name].Draft
	gate.Step, gate.Role, gate.Routine = step.Name, step.Role, st.isRoutine(step, gate.Kind)
	if gate.Kind == HandoffGate || gate.Kind == ReportGate || gate.Kind == QuestionGate {
		next := st.nextOf(step, draft)
		isOnlyText := gate.Kind == HandoffGate && !draft.Acts() && draft.Saves == ""
		gate.Next, gate.ShownNext = strings.Join(next, ", "), isOnlyText && len(next) == 1 && st.isShownAt(next[0], step)
	}
	if draft.Saves != "" && !draft.Acts() {
		gate.Notice = notice.Join("\n\n", gate.Notice, willBeSaved.With(draft.Saves))
	}
	for h := range hooksOf(step) {
		if h.Gate != nil {
			h.Gate(st.State, step, &gate)
		}
	}
	st.Open(gate)
}

func (s *State) isShownAt(next string, step team.Step) bool {
	acceptance := s.Team.Step(next)
	return acceptance.Kind == team.Acceptance && slices.Contains(acceptance.Needs, step.Name) && !step.Stages()
}

// Open is Offer for a gate that its kind has filled in.
func (st *Stepper) Open(gate Gate) {
	st.Emit(gateOpened{gate})
	if gate = st.Gates[len(st.Gates)-1]; st.Rules.cover(gate) {
		st.pass(gate, byRule)
	}
}
