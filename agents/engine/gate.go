package engine

import (
	"cmp"
	"slices"
	"strconv"

	"teamtui/agents/team"
	"teamtui/exec/grant"
)

// GateKind is what waits at a gate.
type GateKind string

// The kinds of gate.
const (
	HandoffGate    GateKind = "handoff"    // a role's handoff
	ReportGate     GateKind = "report"     // the report of the checks
	CommandGate    GateKind = "command"    // a role's `run` call, with what it has staged so far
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
	Handoff Handoff       `json:"-"`
	Drafted []string      `json:"-"` // the steps that have drafted ahead of it
}

func gateID(seq int) string { return "g" + strconv.Itoa(seq) }

// Editable reports whether the gate has a handoff that the human can change.
func (g Gate) Editable() bool {
	return g.Kind != AcceptanceGate && g.Kind != RerunGate && g.Kind != ToolGate
}

// Repeats reports whether a standing rule for the gate's step could ever pass one like it.
func (g Gate) Repeats() bool { return g.Editable() && g.Kind != QuestionGate || g.Kind == ToolGate }

// rule is what "always" at this gate approves. A tool outside the sandbox is approved by itself, and not with its step.
func (g Gate) rule() string { return cmp.Or(g.Tool, g.Base) }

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

// Mode says which gates wait for the human.
type Mode string

// The modes.
const (
	EveryGate     Mode = "every"
	DocumentGates Mode = "documents"
	NoGates       Mode = "none"
)

// Modes lists the modes, from the most careful.
var Modes = []Mode{EveryGate, DocumentGates, NoGates}

// Rules are the human's approvals in advance.
type Rules struct {
	Mode           Mode     `json:"mode"`
	Always         []string `json:"always,omitempty"`          // steps and MCP tools approved from now on
	Network        bool     `json:"network,omitempty"`         // they also approve commands that use the network
	NetworkGranted bool     `json:"network_granted,omitempty"` // the same, for as long as the workspace has that grant
	AllowExposed   bool     `json:"allow_exposed,omitempty"`
	DraftAhead     bool     `json:"draft_ahead,omitempty"` // the next step drafts while a gate waits

	Grants    []grant.Grant `json:"grants,omitempty"`     // for every command of the session
	MaxTokens int           `json:"max_tokens,omitempty"` // uncached; 0 means DefaultMaxTokens
	MaxCost   float64       `json:"max_cost,omitempty"`   // in USD; 0 means no cap
}

func (r Rules) cover(gate Gate) bool {
	if gate.Kind == RerunGate {
		return len(gate.Exposed) > 0 && r.AllowExposed
	}
	// An MCP tool can reach the network, so a mode passes it only as it would a command that does.
	needsNetwork := gate.Handoff.usesNetwork() || gate.Kind == ToolGate && !slices.Contains(r.Always, gate.rule())
	if gate.Held || !gate.Repeats() || needsNetwork && !r.Network && !r.NetworkGranted {
		return false
	}
	isDocument := gate.Kind == HandoffGate && !gate.Handoff.acts() || gate.Kind == PickGate
	return slices.Contains(r.Always, gate.rule()) || r.Mode == NoGates || r.Mode == DocumentGates && !isDocument
}
