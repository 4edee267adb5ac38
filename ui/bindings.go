package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/ui/scroll"
)

const leaveCommand = "ctrl+]"

// plain is the action of a binding whose keys all do the same.
func plain(do func(*model)) func(*model, string) { return func(m *model, _ string) { do(m) } }

// direction is -1 for the keys that go up or back, and 1 for the others.
func direction(key string) int {
	if slices.Contains([]string{"up", "k", "pgup", "b", "left", "shift+tab"}, key) {
		return -1
	}
	return 1
}

func scrollLine(m *model, key string) { m.scroll(direction(key)) }
func scrollPage(m *model, key string) { m.scroll(direction(key) * m.page()) }

func inputIsEmpty(m *model) bool { return m.input.Text() == "" }
func isBusy(m *model) bool       { return m.state.Busy() }
func isEditable(m *model) bool   { return m.gates.Gate().Editable() }
func hasDiff(m *model) bool      { return m.gates.HasDiff() }

// bindings is the table of keys. Of those that share a key in a scope, the first that is available acts.
func bindings() []binding {
	return slices.Concat(inputBindings(), gateBindings(), paneBindings(), writingBindings())
}

func inputBindings() []binding {
	next := plain(func(m *model) { m.moveFocus(1) })
	return []binding{
		{scope: inInput, keys: "enter", hint: "send", help: "Send; on an empty input, go on with what was stopped",
			when: func(m *model) bool { return !inputIsEmpty(m) }, do: plain((*model).send)},
		{scope: inInput, keys: "enter", hint: "go on", when: func(m *model) bool { return len(m.state.Halts()) > 0 },
			do: plain(func(m *model) { m.give(sending(engine.Continue{}), nil) })},
		{scope: inInput, keys: "tab", hint: "complete", help: "Complete a @role or /command; else go to the gate, or the next pane",
			when: func(m *model) bool { return len(m.suggestions()) > 0 }, do: plain((*model).complete)},
		{scope: inInput, keys: "tab", hint: "to the gate", when: func(m *model) bool { return len(m.state.Gates) > 0 }, do: next},
		{scope: inInput, keys: "tab", hint: "type into the command", when: func(m *model) bool { return m.runs.Running != nil }, do: next},
		{scope: inInput, keys: "esc", hint: "stop", help: "Stop every turn and command", when: isBusy, do: plain(func(m *model) { m.stop("") })},
		{scope: inInput, keys: "ctrl+j alt+enter shift+enter", hint: "new line", help: "Start a new line",
			do: plain(func(m *model) { m.input.Insert("\n") })},
		{scope: inInput, keys: "up down", help: "Recall what you sent before", do: func(m *model, key string) { m.moveInInput(direction(key)) }},
	}
}

func gateBindings() []binding {
	approve, reject := plain(func(m *model) { m.approve(false) }), plain((*model).askReason)
	return []binding{
		{scope: atGate, keys: "a", hint: "hand on", help: "Approve, or hand a reply on as it is", do: approve,
			when: func(m *model) bool { return m.gates.Gate().Kind == engine.QuestionGate }},
		{scope: atGate, keys: "a", hint: "approve", do: approve},
		{scope: atGate, keys: "A", hint: "always", help: "Approve, and this step from now on",
			when: func(m *model) bool { return m.gates.Gate().Repeats() }, do: plain(func(m *model) { m.approve(true) })},
		{scope: atGate, keys: "e", hint: "edit", help: "Edit the text, a file or a command in place",
			when: isEditable, do: plain(func(m *model) { m.edit(false) })},
		{scope: atGate, keys: "E", hint: "$EDITOR", help: "The same in $VISUAL or $EDITOR",
			when: isEditable, do: plain(func(m *model) { m.edit(true) })},
		{scope: atGate, keys: "d", hint: "diff", help: "Show only the diff, zoomed", when: hasDiff, do: plain((*model).toggleDiff)},
		{scope: atGate, keys: "r", hint: "reject", help: "Reject, with a reason for the author", do: reject},

		{scope: atAcceptance, keys: "a", hint: "accept", help: "Accept the work", do: plain((*model).accept)},
		{scope: atAcceptance, keys: "s", hint: "start it", help: "Start the program in the run pane",
			when: func(m *model) bool { return m.state.Program != "" }, do: plain((*model).startProgram)},
		{scope: atAcceptance, keys: "d", hint: "diff", help: "Show only the diff, zoomed", when: hasDiff, do: plain((*model).toggleDiff)},
		{scope: atAcceptance, keys: "c", hint: "recheck", help: "Run the checks again",
			do: plain(func(m *model) { m.decide(sending(engine.Recheck{}), nil) })},
		{scope: atAcceptance, keys: "r", hint: "send back", help: "Send the work back, with a note", do: reject},

		{scope: inDoubt, keys: "y", hint: "accept anyway", help: "Accept work whose checks did not all pass", do: approve},
		{scope: inDoubt, keys: "n", hint: "look again", help: "Do not; any other key does the same", do: plain(func(m *model) { m.doubted = "" })},
	}
}

func paneBindings() []binding {
	number := (*model).chooseNumber
	return []binding{
		{scope: inPane, keys: "up down k j", label: "↑ ↓ k j", hint: "scroll", help: "Scroll by a line", do: scrollLine},
		{scope: inPane, keys: "space b", help: "Scroll by a page", do: scrollPage},
		{scope: inPane, keys: "g home", help: "Go to the start", do: plain(func(m *model) { m.scroll(scroll.ToStart) })},
		{scope: inPane, keys: "G end", help: "Go to the end, and follow it", do: plain(func(m *model) { m.scroll(scroll.ToEnd) })},
		{scope: inPane, keys: "left right", label: "← →", hint: "other gate", help: "Show another open gate",
			when: func(m *model) bool { return m.focus == m.gates && len(m.state.Gates) > 1 },
			do:   func(m *model, key string) { m.showGate(m.gates.Index() + direction(key)) }},
		{scope: inPane, keys: "tab", hint: "back to the gate", do: plain(func(m *model) { m.focusOn(m.gates) }),
			when: func(m *model) bool { return m.focus == m.runs && m.ownLeads && len(m.state.Gates) > 0 }},
		{scope: inPane, keys: "z", hint: "zoom", help: "Zoom in or out", do: plain(func(m *model) { m.zoomed = !m.zoomed })},
		{scope: inPane, keys: "t", hint: "unfold", help: "Unfold or fold a role's reasoning and your long messages",
			when: func(m *model) bool { return m.focusedRole() != nil }, do: plain(func(m *model) { m.focusedRole().Unfold() })},
		{scope: inPane, keys: "1 2 3 4 5 6 7 8 9 0", label: "1…9 0", help: "Go to a role's pane, or with 0 the run pane", do: number},
		{scope: inPane, keys: "esc", hint: "stop its turn", help: "Stop the turn of the role in focus; else zoom out, or go to the input",
			when: func(m *model) bool { return m.focusedRole() != nil && m.focusedRole().Streams() },
			do:   plain(func(m *model) { m.stop(m.focusedRole().Role.Name) })},
		{scope: inPane, keys: "esc", hint: "back", do: plain((*model).back)},
		{scope: inPane, keys: "i enter " + leaveCommand, hint: "input", help: "Go to the input", do: plain((*model).focusInput)},

		{scope: inCommand, keys: leaveCommand, hint: "leave", help: "Go to the input; the command gets every other key", do: plain((*model).focusInput)},

		{scope: anywhere, keys: "tab shift+tab", hint: "next pane", help: "Go to the next or previous pane",
			do: func(m *model, key string) { m.moveFocus(direction(key)) }},
		{scope: anywhere, keys: "alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+7 alt+8 alt+9 alt+0", label: "alt+1…9 alt+0", help: "Go to a pane by its number", do: number},
		{scope: anywhere, keys: "pgup pgdown", help: "Scroll by a page", do: scrollPage},
		{scope: anywhere, keys: "ctrl+g", hint: "gate mode", help: "Change which gates wait: every, documents, none", do: plain((*model).cycleMode)},
		{scope: anywhere, keys: "ctrl+c", help: "Clear the input; else stop the work; else quit", do: plain((*model).interrupt)},
		{scope: anywhere, keys: "ctrl+z", help: "Suspend", do: plain(func(m *model) { m.later(tea.Suspend) })},
		{scope: anywhere, keys: "?", hint: "help", help: "Show this help, unless you are writing",
			when: func(m *model) bool { return m.focus != nil || inputIsEmpty(m) }, do: plain((*model).openHelp)},
	}
}

func writingBindings() []binding {
	newLine := plain(func(m *model) { m.draft.Insert("\n") })
	save, cancel := plain((*model).saveDraft), plain((*model).cancelDraft)
	return []binding{
		{scope: inParts, keys: "up down k j", label: "↑ ↓ k j", hint: "choose", help: "Choose a part",
			do: func(m *model, key string) { m.parts.Move(direction(key)) }},
		{scope: inParts, keys: "enter e E", hint: "edit it", help: "Edit it", do: plain((*model).editChosen)},
		{scope: inParts, keys: "esc ctrl+c", hint: "cancel", help: "Cancel", do: plain(func(m *model) { m.parts = nil })},

		{scope: inEditor, keys: "ctrl+s", hint: "save", help: "Save, and return to the gate", do: save},
		{scope: inEditor, keys: "enter ctrl+j", help: "Start a new line", do: newLine},
		{scope: inEditor, keys: "tab", help: "Type a tab", do: plain(func(m *model) { m.draft.Insert("\t") })},
		{scope: inEditor, keys: "pgup pgdown", help: "Move by a page", do: scrollPage},
		{scope: inEditor, keys: "esc ctrl+c", hint: "discard", help: "Discard the edit; twice if you changed anything", do: cancel},

		{scope: inReason, keys: "enter", hint: "send it back", help: "Send it", do: save},
		{scope: inReason, keys: "ctrl+j alt+enter shift+enter", hint: "new line", help: "Start a new line", do: newLine},
		{scope: inReason, keys: "pgup pgdown", hint: "scroll the gate", help: "Scroll the gate", do: scrollPage},
		{scope: inReason, keys: "esc ctrl+c", hint: "cancel", help: "Cancel", do: cancel},

		{scope: inHelp, keys: "up down k j", label: "↑ ↓ k j", hint: "scroll", help: "Scroll by a line", do: scrollLine},
		{scope: inHelp, keys: "pgup pgdown space b", help: "Scroll by a page", do: scrollPage},
		{scope: inHelp, keys: "esc ? q ctrl+c", hint: "close", help: "Close it", do: plain(func(m *model) { m.help = nil })},
	}
}
