package ui

import (
	"slices"

	"teamtui/agents/engine"
)

// scope is a place in which bindings apply. Those of overlays are declared with them.
type scope struct {
	name          string   // as the help shows it
	under         []*scope // whose bindings apply here too, the strongest first
	searchable    bool     // the bindings of an open search come first
	takesText     bool     // printable keys are typed
	typesInFooter bool     // typing changes no pane, so none is drawn again
	ignoresClicks bool
}

var (
	inInput      = &scope{name: "In the input", under: []*scope{anywhere}, takesText: true, typesInFooter: true}
	inCommand    = &scope{name: "In a running command", takesText: true}
	inPane       = &scope{name: "In any pane", under: []*scope{anywhere}, searchable: true}
	inRuns       = &scope{name: "In the run pane", under: []*scope{inPane, anywhere}, searchable: true}
	inBoard      = &scope{name: "On the task board", under: []*scope{inPane, anywhere}, searchable: true}
	atGate       = &scope{name: "At a gate", under: []*scope{inDiff, inPane, anywhere}, searchable: true}
	atAcceptance = &scope{name: "At acceptance", under: []*scope{inDiff, inPane, anywhere}, searchable: true}

	// These apply only under others.
	inDiff          = &scope{name: "In the diff view"}
	anywhere        = &scope{name: "In the input and any pane"}
	outsideCommands = &scope{name: "Everywhere but in a command"}
)

// stack lists the scopes that apply while the human is in this one, the strongest first.
func (s *scope) stack() []*scope {
	stack := slices.Concat([]*scope{s}, s.under)
	if s.searchable {
		stack = slices.Insert(stack, 0, inSearch)
	}
	if s != inCommand {
		stack = append(stack, outsideCommands)
	}
	return stack
}

func (s *scope) decidesGate() bool { return s == atGate || s == atAcceptance }

// scope is the one that the human is in.
func (m *model) scope() *scope {
	if top := m.overlays.top(); top != nil {
		return top.scope()
	}
	switch {
	case m.typesIntoCommand():
		return inCommand
	case m.focus == nil:
		return inInput
	case m.focus == m.board:
		return inBoard
	case m.focus == m.runs:
		return inRuns
	case m.focus == m.gates:
		return m.gateScope()
	}
	return inPane
}

func (m *model) gateScope() *scope {
	if m.gates.Gate().Kind == engine.AcceptanceGate {
		return atAcceptance
	}
	return atGate
}
