package ui

import (
	"slices"

	"teamtui/agents/engine"
)

// scope is where a binding applies, by the name that the help gives it.
type scope string

const (
	inInput      scope = "In the input"
	atGate       scope = "At a gate"
	atAcceptance scope = "At acceptance"
	inPane       scope = "In any pane"
	inCommand    scope = "In a running command"
	inEditor     scope = "While editing"
	inReason     scope = "While giving a reason"
	inChoice     scope = "While choosing"
	inDiff       scope = "In the diff view"
	inRuns       scope = "In the run pane"
	inBoard      scope = "On the task board"
	inLessons    scope = "In /memory"
	inForget     scope = "When asked to forget"
	inTimeline   scope = "In the timeline"
	inRewind     scope = "When asked to rewind"
	inDoubt      scope = "When asked again"
	inPage       scope = "In this help, /usage, /team or /vars"
	inQuery      scope = "While typing a search"
	inSearch     scope = "In a search"
	inPalette    scope = "In the palette"
	anywhere     scope = "In the input and any pane"

	outsideCommands scope = "Everywhere but in a command"
)

// takesText reports whether printable keys are typed in this scope.
func (s scope) takesText() bool {
	return slices.Contains([]scope{inInput, inCommand, inEditor, inReason, inLessons, inPalette, inQuery}, s)
}

// stack lists the scopes that apply while the human is in this one, the strongest first.
func (s scope) stack() []scope {
	switch s {
	case inCommand:
		return []scope{s}
	case inInput:
		return []scope{s, anywhere, outsideCommands}
	case inPane:
		return []scope{inSearch, s, anywhere, outsideCommands}
	case inBoard, inRuns:
		return []scope{inSearch, s, inPane, anywhere, outsideCommands}
	case atGate, atAcceptance:
		return []scope{inSearch, s, inDiff, inPane, anywhere, outsideCommands}
	case inPage:
		return []scope{inSearch, s, outsideCommands}
	}
	return []scope{s, outsideCommands}
}

// scope is the one that the human is in.
func (m *model) scope() scope {
	switch {
	case m.search.typing:
		return inQuery
	case m.palette != nil:
		return inPalette
	case m.page != nil:
		return inPage
	case m.editor != nil && m.editor.isReason:
		return inReason
	case m.editor != nil:
		return inEditor
	case m.rewinding != nil && m.rewinding.asked:
		return inRewind
	case m.rewinding != nil:
		return inTimeline
	case m.lessons != nil && m.lessons.asked:
		return inForget
	case m.lessons != nil:
		return inLessons
	case m.choice != nil:
		return inChoice
	case m.doubted != "":
		return inDoubt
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

func (m *model) gateScope() scope {
	if m.gates.Gate().Kind == engine.AcceptanceGate {
		return atAcceptance
	}
	return atGate
}
