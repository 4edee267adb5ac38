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
	if slices.Contains([]string{"up", "k", "pgup", "b", "p", "left", "shift+tab"}, key) {
		return -1
	}
	return 1
}

func scrollLine(m *model, key string) { m.scroll(direction(key)) }
func scrollPage(m *model, key string) { m.scroll(direction(key) * m.page()) }

func inputIsEmpty(m *model) bool  { return m.input.Text() == "" }
func isBusy(m *model) bool        { return m.state.Busy() }
func isEditable(m *model) bool    { return m.gates.Gate().Editable() }
func hasDiff(m *model) bool       { return m.gates.HasDiff() }
func leavesOut(m *model) bool     { return len(m.gates.LeftOut()) > 0 }
func wantsGrant(m *model) bool    { return len(m.gates.Gate().Wants) > 0 }
func showsServer(m *model) bool   { return m.runs.Server() != nil }
func hasDocument(m *model) bool   { return len(m.documentsInFocus()) > 0 }
func hasTasks(m *model) bool      { _, all := m.board.Progress(""); return all > 0 }
func isPick(m *model) bool        { return m.gates.Gate().Kind == engine.PickGate }
func isToolCall(m *model) bool    { return m.gates.Gate().Kind == engine.ToolGate }
func offersLessons(m *model) bool { return m.gates.OffersLessons() }
func offersCommit(m *model) bool  { return m.canCommit && inputIsEmpty(m) }

func proposeCommit(m *model, _ string) { m.propose("/commit " + m.state.Delivery.Subject) }

// bindings is the table of keys. Of those that share a key in a scope, the first that is available acts.
func bindings() []binding {
	return slices.Concat(inputBindings(), gateBindings(), viewBindings(), paneBindings(), timelineBindings(), teamBindings(), writingBindings())
}

func inputBindings() []binding {
	next := plain(func(m *model) { m.moveFocus(1) })
	return []binding{
		{scope: inInput, keys: "enter", hint: "take it", when: (*model).isUnfinished, do: plain((*model).complete)},
		{scope: inInput, keys: "enter", hint: "send", help: "Send; on an empty input, go on with what was stopped",
			when: func(m *model) bool { return !inputIsEmpty(m) }, do: plain((*model).send)},
		{scope: inInput, keys: "enter", hint: "go on", when: func(m *model) bool { return len(m.state.Halts()) > 0 },
			do: plain(func(m *model) { m.give(sending(engine.Continue{}), nil) })},
		{scope: inInput, keys: "tab", hint: "complete", help: "Complete a @role, @path or /command; else go to the gate, or the next pane",
			when: func(m *model) bool { return len(m.suggestions()) > 0 }, do: plain((*model).complete)},
		{scope: inInput, keys: "tab", hint: "to the gate", when: func(m *model) bool { return len(m.state.Gates) > 0 }, do: next},
		{scope: inInput, keys: "tab", hint: "type into the command", when: func(m *model) bool { return m.runs.Running != nil && !m.runs.RunsCell() }, do: next},
		{scope: inInput, keys: "ctrl+s", hint: "commit", help: "After acceptance, offer a commit with a message that you can edit",
			when: offersCommit, do: proposeCommit},
		{scope: inInput, keys: "esc", hint: "stop", help: "Stop every turn and command", when: isBusy, do: plain(func(m *model) { m.stop("") })},
		{scope: inInput, keys: "ctrl+j alt+enter shift+enter", hint: "new line", help: "Start a new line",
			do: plain(func(m *model) { m.input.Insert("\n") })},
		{scope: inInput, keys: "up down", help: "Recall what you sent before", do: func(m *model, key string) { m.moveInInput(direction(key)) }},
	}
}

func gateBindings() []binding {
	approve, reject := plain(func(m *model) { m.approve(false) }), plain((*model).askReason)
	grant, always := plain(func(m *model) { m.grant("") }), plain(func(m *model) { m.approve(true) })
	return []binding{
		{scope: atGate, keys: "a", hint: "hand on", help: "Approve, or hand a reply on as it is", do: approve,
			when: func(m *model) bool { return m.gates.Gate().Kind == engine.QuestionGate }},
		{scope: atGate, keys: "a", hint: "approve the rest", when: leavesOut, do: approve},
		{scope: atGate, keys: "a", hint: "take it", when: isPick, do: approve},
		{scope: atGate, keys: "a", hint: "keep them", when: offersLessons, do: approve},
		{scope: atGate, keys: "a", hint: "approve", do: approve},
		{scope: atGate, keys: "left right", label: "← →", hint: "choose", help: "Among candidates, choose the one that approving takes",
			when: func(m *model) bool { return isPick(m) && !m.gates.ShowsFiles() }, do: (*model).chooseCandidate},
		{scope: atGate, keys: "t", hint: "all together", help: "Show the waiting handoffs of a step's tasks, to approve them together",
			when: func(m *model) bool { return len(m.gates.Together()) > 1 }, do: plain(func(m *model) { m.batch = m.gates.Batch() })},
		{scope: atGate, keys: "+", hint: "grant", help: "Grant its commands, or those that failed, something that the sandbox denies", when: wantsGrant, do: grant},
		{scope: atGate, keys: "A", hint: "always this tool", when: isToolCall, do: always},
		{scope: atGate, keys: "A", hint: "always", help: "Approve, and this step or MCP tool from now on",
			when: func(m *model) bool { return m.gates.Gate().Repeats() && !leavesOut(m) }, do: always},
		{scope: atGate, keys: "e", hint: "edit", help: "Edit the text, a file or a command in place",
			when: isEditable, do: plain(func(m *model) { m.edit(false) })},
		{scope: atGate, keys: "d", hint: "diff", help: "Open or close the diff view, to read and approve file by file", when: hasDiff, do: plain((*model).toggleDiff)},
		{scope: atGate, keys: "+", hint: "grant", when: func(m *model) bool { return m.gateToGrant() != "" }, do: grant},
		{scope: atGate, keys: "E", hint: "$EDITOR", help: "Edit in $VISUAL or $EDITOR",
			when: isEditable, do: plain(func(m *model) { m.edit(true) })},
		{scope: atGate, keys: "r", hint: "reject all", when: isPick, do: reject},
		{scope: atGate, keys: "r", hint: "keep none", when: offersLessons, do: reject},
		{scope: atGate, keys: "r", hint: "reject", help: "Reject, with a reason for the author", do: reject},

		{scope: atAcceptance, keys: "a", hint: "accept", help: "Accept the work", do: plain((*model).accept)},
		{scope: atAcceptance, keys: "+", hint: "grant", help: "Grant the checks that failed, or the program, something that the sandbox denies", when: wantsGrant, do: grant},
		{scope: atAcceptance, keys: "s", hint: "start it", help: "Start the program or its server in the run pane",
			when: func(m *model) bool { return m.state.Program != "" || len(m.state.Servers) > len(m.runs.Servers) }, do: plain((*model).startProgram)},
		{scope: atAcceptance, keys: "d", hint: "diff", help: "Open or close the diff view", when: hasDiff, do: plain((*model).toggleDiff)},
		{scope: atAcceptance, keys: "c", hint: "recheck", help: "Run the checks again",
			do: plain(func(m *model) { m.decide(sending(engine.Recheck{}), nil) })},
		{scope: atAcceptance, keys: "ctrl+p", hint: "to the toolbox", when: canPromote, do: plain((*model).choosePromotion)},
		{scope: atAcceptance, keys: "+", hint: "grant", do: grant},
		{scope: atAcceptance, keys: "r", hint: "send back", help: "Send the work back, with a note", do: reject},

		{scope: inDoubt, keys: "y", hint: "accept anyway", help: "Accept work whose checks did not all pass", do: approve},
		{scope: inDoubt, keys: "n", hint: "look again", help: "Do not; any other key does the same", do: plain(func(m *model) { m.doubted = "" })},
	}
}

func viewBindings() []binding {
	return []binding{
		{scope: inDiff, keys: "left right p n", label: "← → p n", hint: "file", help: "Go to the previous or next file",
			do: func(m *model, key string) { m.gates.MoveInFiles(direction(key)) }},
		{scope: inDiff, keys: "x", hint: "leave out / take in", help: "At a gate, leave the file out of the approval, or take it back in",
			when: isEditable, do: plain(func(m *model) { m.gates.ToggleFile() })},

		{scope: inRuns, keys: "esc", hint: "interrupt", help: "Interrupt the running cell",
			when: func(m *model) bool { return m.runs.RunsCell() }, do: plain(func(m *model) { m.stop("") })},
		{scope: inRuns, keys: "o", hint: "open in the browser", help: "Open the server shown in the browser",
			when: showsServer, do: plain(func(m *model) { m.openServer(m.runs.Server()) })},
		{scope: inRuns, keys: "x", hint: "stop it", help: "Stop the server shown", when: showsServer, do: plain((*model).stopServer)},
		{scope: inRuns, keys: "left right", label: "← →", hint: "servers", help: "Show another server, or the commands",
			when: func(m *model) bool { return len(m.runs.Servers) > 0 }, do: func(m *model, key string) { m.runs.MoveTab(direction(key)); m.syncRuns() }},
	}
}

func timelineBindings() []binding {
	return []binding{
		{scope: inTimeline, keys: "up down k j", label: "↑ ↓ k j", hint: "choose", help: "Choose a point, and see what going there does to the files",
			do: func(m *model, key string) { m.rewinding.Move(direction(key)); m.preview() }},
		{scope: inTimeline, keys: "enter", hint: "rewind to here", help: "Rewind to it, after a question", do: plain((*model).askToRewind)},
		{scope: inTimeline, keys: "pgup pgdown space b", help: "Scroll the list of files", do: scrollPage},
		{scope: inTimeline, keys: "esc q ctrl+c ctrl+r", hint: "close", help: "Close it", do: plain(func(m *model) { m.rewinding = nil })},

		{scope: inRewind, keys: "y", hint: "rewind", help: "Rewind", do: plain((*model).rewind)},
		{scope: inRewind, keys: "n", hint: "look again", help: "Do not; any other key does the same", do: plain(func(m *model) { m.rewinding.asked = false })},
	}
}

func teamBindings() []binding {
	return []binding{
		{scope: inBoard, keys: "up down k j", label: "↑ ↓ k j", hint: "choose", help: "Choose a task", do: scrollLine},
		{scope: inBoard, keys: "enter", hint: "to its pane", help: "Go to its pane", do: plain((*model).goToTask)},
		{scope: inBoard, keys: "e E", hint: "edit its cell", help: "Edit a finished task's cell, in place or in $EDITOR",
			when: func(m *model) bool { return m.state.CodeOf(m.board.Chosen().Name) != "" }, do: (*model).editCell},
		{scope: inBoard, keys: "p P", hint: "edit the plan", help: "Edit the document that lists the tasks, in place or in $EDITOR", do: (*model).editPlan},

		{scope: inBatch, keys: "a", hint: "approve them all", help: "Approve those shown", do: plain((*model).approveBatch)},
		{scope: inBatch, keys: "up down k j", label: "↑ ↓ k j", hint: "scroll", help: "Scroll by a line", do: scrollLine},
		{scope: inBatch, keys: "pgup pgdown space b", help: "Scroll by a page", do: scrollPage},
		{scope: inBatch, keys: "esc t q ctrl+c", hint: "one by one", help: "Go back to the gates", do: plain(func(m *model) { m.batch = nil })},

		{scope: inLessons, keys: "up down", label: "↑ ↓", hint: "choose", help: "Choose a lesson; letters search", do: scrollLine},
		{scope: inLessons, keys: "pgup pgdown", help: "Move by a page", do: scrollPage},
		{scope: inLessons, keys: "enter", hint: "edit", help: "Edit its text", when: hasLesson, do: plain((*model).editLesson)},
		{scope: inLessons, keys: "ctrl+x", hint: "forget", help: "Forget it, after a question", when: hasLesson, do: plain(func(m *model) { m.lessons.asked = true })},
		{scope: inLessons, keys: "esc ctrl+c", hint: "close", help: "Close the list", do: plain(func(m *model) { m.lessons = nil })},

		{scope: inForget, keys: "y", hint: "forget it", help: "Forget the lesson", do: plain((*model).forgetLesson)},
		{scope: inForget, keys: "n", hint: "keep it", help: "Do not; any other key does the same", do: plain(func(m *model) { m.lessons.asked = false })},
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
			when: func(m *model) bool { return m.focus == m.gates && len(m.state.Gates) > 1 && !isPick(m) },
			do:   func(m *model, key string) { m.showGate(m.gates.Index() + direction(key)) }},
		{scope: inPane, keys: "tab", hint: "back to the gate", do: plain(func(m *model) { m.focusOn(m.gates) }),
			when: func(m *model) bool { return m.focus == m.runs && m.ownLeads && len(m.state.Gates) > 0 }},
		{scope: inPane, keys: "e E", hint: "edit its document", help: "Edit the role's document, such as the spec, in place or in $EDITOR",
			when: hasDocument, do: func(m *model, key string) { m.editDocuments(m.documentsInFocus(), key == "E") }},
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

		{scope: anywhere, keys: "ctrl+o", hint: "browser", help: "Open a running server in the browser",
			when: func(m *model) bool { return len(m.runs.Servers) > 0 && (m.focus != m.runs || !showsServer(m)) }, do: plain(func(m *model) { m.openServer(m.runs.Servers...) })},
		{scope: anywhere, keys: "ctrl+s", hint: "commit", when: offersCommit, do: proposeCommit},
		{scope: anywhere, keys: "ctrl+p", hint: "toolbox", help: "At acceptance or after it, promote checked code into the toolbox",
			when: func(m *model) bool { return canPromote(m) && m.focus != m.gates }, do: plain((*model).choosePromotion)},
		{scope: anywhere, keys: "ctrl+t", hint: "tasks", help: "Go to the task board",
			when: func(m *model) bool { return hasTasks(m) && m.focus != m.board }, do: plain((*model).openBoard)},
		{scope: anywhere, keys: "tab shift+tab", hint: "next pane", help: "Go to the next or previous pane",
			do: func(m *model, key string) { m.moveFocus(direction(key)) }},
		{scope: anywhere, keys: "alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+7 alt+8 alt+9 alt+0", label: "alt+1…9 alt+0", help: "Go to a pane by its number", do: number},
		{scope: anywhere, keys: "pgup pgdown", help: "Scroll by a page", do: scrollPage},
		{scope: anywhere, keys: "ctrl+r", hint: "rewind", help: "Open the timeline, to rewind",
			when: canRewind, do: plain((*model).openTimeline)},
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
		{scope: inChoice, keys: "up down k j", label: "↑ ↓ k j", hint: "choose", help: "Choose",
			do: func(m *model, key string) { m.choice.Move(direction(key)) }},
		{scope: inChoice, keys: "enter", hint: "take it", help: "Take the choice", do: plain((*model).takeChoice)},
		{scope: inChoice, keys: "esc ctrl+c", hint: "cancel", help: "Cancel", do: plain(func(m *model) { m.choice = nil })},

		{scope: inEditor, keys: "ctrl+s", hint: "save", help: "Save", do: save},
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
