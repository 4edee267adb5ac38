package engine

import (
	"cmp"
	"slices"

	"teamtui/exec/grant"
)

// Mode says which gates wait for the human.
type Mode string

// The modes.
const (
	EveryGate     Mode = "every"
	ChangeGates   Mode = "changes"
	DocumentGates Mode = "documents"
	NoGates       Mode = "none"

	DefaultMode = ChangeGates
)

// Modes lists the modes, from the most careful.
var Modes = []Mode{EveryGate, ChangeGates, DocumentGates, NoGates}

// Rules are the human's approvals in advance.
type Rules struct {
	Mode           Mode     `json:"mode"`
	Always         []string `json:"always,omitempty"`          // what is approved from now on, as Gate.rule names it
	Network        bool     `json:"network,omitempty"`         // they also approve commands that use the network
	NetworkGranted bool     `json:"network_granted,omitempty"` // the same, for as long as the workspace has that grant
	AllowExposed   bool     `json:"allow_exposed,omitempty"`
	DraftAhead     bool     `json:"draft_ahead,omitempty"` // the next step drafts while a gate waits

	Grants    []grant.Grant `json:"grants,omitempty"`     // for every command of the session
	MaxTokens int           `json:"max_tokens,omitempty"` // uncached; 0 means DefaultMaxTokens
	MaxCost   float64       `json:"max_cost,omitempty"`   // in USD; 0 means no cap

	Seed *int64 `json:"seed,omitempty"` // of the first world; nil leaves it to chance
	Seat string `json:"seat,omitempty"` // that the human takes in a world
}

// rule is what "always" at this gate approves: one MCP tool, one command that uses the network,
// a step's other commands, or a step's handoffs. No step's name holds a space, so these never meet.
func (g Gate) rule() string {
	switch {
	case g.Kind == ToolGate:
		return g.Tool
	case g.Kind == CommandGate && g.Handoff.UsesNetwork():
		return "$ " + g.Handoff.Commands[0].Script
	case g.Kind == CommandGate:
		return g.Base + " commands"
	}
	return cmp.Or(g.Rule, g.Base)
}

func (r Rules) cover(gate Gate) bool {
	if gate.Kind == RerunGate {
		return len(gate.Exposed) > 0 && r.AllowExposed
	}
	isAllowed := slices.Contains(r.Always, gate.rule())
	// An MCP tool can reach the network, so a mode passes it only as it would a command that does.
	needsNetwork := gate.Handoff.UsesNetwork() || gate.Kind == ToolGate
	switch {
	case gate.Held || !gate.Repeats():
		return false
	case isAllowed && (gate.Kind == ToolGate || gate.Kind == CommandGate):
		return true
	case needsNetwork && !r.Network && !r.NetworkGranted:
		return false
	case gate.ShownNext && r.Mode != EveryGate:
		return true
	case isAllowed || gate.Kind == CommandGate && slices.Contains(r.Always, gate.Base):
		return true
	}
	switch r.Mode {
	case DocumentGates:
		return !gate.endsStep() || gate.Kind == ReportGate || gate.Kind == HandoffGate && gate.Handoff.Acts()
	case ChangeGates:
		return gate.Routine
	}
	return r.Mode == NoGates
}
