package ui

import (
	"slices"

	"teamtui/agents/ahead"
	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

const paneActions = "pane_1 pane_2 pane_3 pane_4 pane_5 pane_6 pane_7 pane_8 pane_9 pane_0"

// plain adapts a function that needs neither the action's name nor a command's argument.
func plain(do func(*model)) func(*model, string) { return func(m *model, _ string) { do(m) } }

func onInput(do func(*input)) func(*model, string) {
	return func(m *model, _ string) { do(m.input) }
}

func whenInput(holds func(*input) bool) func(*model) bool {
	return func(m *model) bool { return holds(m.input) }
}

// direction is -1 for the actions that go up or back, and 1 for the others.
func direction(action string) int {
	if slices.Contains([]string{"up", "left", "page_up", "previous_file", "previous_pane", "previous_match"}, action) {
		return -1
	}
	return 1
}

func scrollLine(m *model, action string) { m.scroll(direction(action)) }
func scrollPage(m *model, action string) { m.scroll(direction(action) * m.pageLines()) }

func inputIsEmpty(m *model) bool { return m.input.Shown() == "" }
func isBusy(m *model) bool       { return m.state.Busy() || ahead.Of(m.state).Streams() }
func isEditable(m *model) bool   { return m.gates.Gate().Editable() && !isPause(m) }
func hasDiff(m *model) bool      { return m.gates.HasDiff() }
func showsFiles(m *model) bool   { return m.gates.ShowsFiles() }
func leavesOut(m *model) bool    { return m.gates.CountLeftOut() > 0 }
func wantsGrant(m *model) bool   { return len(m.gates.Gate().Wants) > 0 }
func showsServer(m *model) bool  { return m.runs.Server() != nil }
func hasDocument(m *model) bool  { return len(m.documentsInFocus()) > 0 }
func hasTasks(m *model) bool     { _, all := m.board.Progress(""); return all > 0 }
func hasCell(m *model) bool {
	return engine.View[record.StepCells](m.state)[m.board.Chosen().Name].Code != ""
}
func isPick(m *model) bool         { return m.gates.Gate().Kind == orders.PickGate }
func isToolCall(m *model) bool     { return m.gates.Gate().Kind == engine.ToolGate }
func offersLessons(m *model) bool  { return m.gates.OffersLessons() }
func isOfCommand(m *model) bool    { return m.gates.Gate().OfCommand }
func isTogether(m *model) bool     { return m.gates.Together() }
func showsLeftovers(m *model) bool { return slices.ContainsFunc(m.gates.Shown(), hasLeftovers) }
func runsSeveral(m *model) bool    { return len(m.runs.Live) > 1 }
func offersCommit(m *model) bool   { return m.canCommit && inputIsEmpty(m) }

// bindings is the table of what each action does where. Of those that share a key in a scope, the first that is available acts.
// It is in English, and is translated as it is drawn.
func bindings() []binding {
	return slices.Concat(worldBindings(), inputBindings(), gateBindings(), acceptAnywayBindings(), programBindings(), viewBindings(), paneBindings(), boardBindings(), overlayBindings())
}

func inputBindings() []binding {
	next := plain(func(m *model) { m.moveFocus(1) })
	return []binding{
		{scope: inInput, on: "send", hint: "do it", when: whenInput((*input).suggestsWholeCommand), do: onInput((*input).runSuggested)},
		{scope: inInput, on: "send", hint: "take it", when: whenInput((*input).isUnfinished), do: onInput((*input).complete)},
		{scope: inInput, on: "send", hint: "send", help: "Send; on an empty input, go on with what was stopped",
			when: func(m *model) bool { return !inputIsEmpty(m) }, do: onInput((*input).send)},
		{scope: inInput, on: "send", hint: "go on", when: func(m *model) bool { return len(m.state.Halts()) > 0 },
			do: plain(func(m *model) { m.decide(app.Order(engine.Continue{}), nil) })},
		{scope: inInput, on: "complete", hint: "complete", help: "Complete a @role, @path, /command or its argument",
			when: func(m *model) bool { return len(m.input.suggestions()) > 0 }, do: onInput((*input).complete)},
		{scope: inInput, on: "next_pane", hint: "to the gate", help: "Go to the gate that waits", when: func(m *model) bool { return len(m.state.Gates) > 0 }, do: next},
		{scope: inInput, on: "next_pane", hint: "choose a command", when: runsSeveral, do: next},
		{scope: inInput, on: "next_pane", hint: "type into the command", help: "Go to the running commands",
			when: func(m *model) bool { return m.runs.TakesKeys() && !showsServer(m) }, do: next},
		{scope: inInput, on: "commit", hint: "commit", help: "After acceptance, offer a commit with a message that you can edit",
			when: offersCommit, do: plain((*model).offerCommit)},
		{scope: inInput, on: "stop", hint: "stop", help: "Stop every turn and command", when: isBusy, do: plain(func(m *model) { m.stop("") })},
		{scope: inInput, on: "unfold_paste", hint: "unfold", help: "Unfold the paste nearest to the caret",
			when: func(m *model) bool { return m.input.HasFolds() }, do: plain(func(m *model) { m.input.Unfold() })},
		{scope: inInput, on: "new_line", hint: "new line", help: "Start a new line",
			do: plain(func(m *model) { m.input.Insert("\n") })},
		{scope: inInput, on: "up down", help: "Recall what you sent before in this workspace", do: func(m *model, action string) { m.input.moveUpOrDown(direction(action)) }},
	}
}

func gateBindings() []binding {
	approve, reject := plain(func(m *model) { m.approve(false) }), onOneGate(anyGate, (*model).reject)
	grant, always := onOneGate(hasCommands, func(m *model) { m.grant("") }), plain(func(m *model) { m.approve(true) })
	keep := plain((*model).keepLeftovers)
	toggleSource, toggleMarks := plain(func(m *model) { m.gates.ToggleSource() }), plain(func(m *model) { m.gates.ToggleMarks() })
	return []binding{
		{scope: atGate, on: "approve", hint: "hand on", help: "Approve what is on show, or hand a reply on as it is", do: approve,
			when: func(m *model) bool { return m.gates.Gate().Kind == engine.QuestionGate }},
		{scope: atGate, on: "approve", hint: "approve the rest", when: leavesOut, do: approve},
		{scope: atGate, on: "approve", hint: "take it", when: isPick, do: approve},
		{scope: atGate, on: "approve", hint: "keep them", when: offersLessons, do: approve},
		{scope: atGate, on: "approve", hint: "keep it", when: isOfCommand, do: approve},
		{scope: atGate, on: "approve", hint: "approve both", when: func(m *model) bool { return len(m.gates.Shown()) == 2 }, do: approve},
		{scope: atGate, on: "approve", hint: "approve all", when: isTogether, do: approve},
		{scope: atGate, on: "approve", hint: "approve", do: approve},
		{scope: atGate, on: "answer", hint: "choose answers", help: "Choose among the answers that a document offers to its questions",
			when: func(m *model) bool { return len(m.questions()) > 0 }, do: plain((*model).chooseAnswers)},
		{scope: atGate, on: "left right", hint: "choose", help: "Among candidates, choose the one that approving takes",
			when: func(m *model) bool { return isPick(m) && !m.gates.ShowsFiles() }, do: (*model).chooseCandidate},
		{scope: atGate, on: "together", hint: "all together", help: "Show the waiting handoffs together, or one by one",
			when: func(m *model) bool { return m.gates.CanJoin() }, do: plain(func(m *model) { m.gates.Join() })},
		{scope: atGate, on: "grant", hint: "grant", help: "Grant its commands, or those that failed, something that the sandbox denies", when: wantsGrant, do: grant},
		{scope: atGate, on: "always", hint: "always this tool", when: isToolCall, do: always},
		{scope: atGate, on: "always", hint: "always this command", when: func(m *model) bool { return pane.AsksForNetwork(m.gates.Gate()) }, do: always},
		{scope: atGate, on: "always", hint: "always its commands", when: func(m *model) bool { return m.gates.Gate().Kind == engine.CommandGate }, do: always},
		{scope: atGate, on: "always", hint: "always", help: "Approve, and from now on the step's handoffs; at a command, only commands; at an MCP call, that tool",
			when: func(m *model) bool { return m.gates.Gate().Repeats() && !leavesOut(m) && !isOwnMove(m) }, do: always},
		{scope: atGate, on: "edit", hint: "edit", help: "Edit the text, a file or a command in place",
			when: isEditable, do: onOneGate(anyGate, func(m *model) { m.edit(false) })},
		{scope: atGate, on: "diff", hint: "diff", help: "Open or close the diff view, to read and approve file by file", when: hasDiff, do: plain((*model).toggleDiff)},
		{scope: atGate, on: "diff", hint: "hide changes", when: func(m *model) bool { _, marked := m.gates.Amends(); return marked }, do: toggleMarks},
		{scope: atGate, on: "diff", hint: "show changes", help: "In an amended document, hide or show what changed",
			when: func(m *model) bool { amends, _ := m.gates.Amends(); return amends }, do: toggleMarks},
		{scope: atGate, on: "keep", hint: "keep leftovers", help: "Add the files left behind in the copy to the handoff", when: showsLeftovers, do: keep},
		{scope: atGate, on: "together", hint: "one by one", when: isTogether, do: plain(func(m *model) { m.gates.Show(m.gates.Index()) })},
		{scope: atGate, on: "source", hint: "rendered", when: func(m *model) bool { return m.gates.HasProse() && m.gates.ShowsSource() }, do: toggleSource},
		{scope: atGate, on: "source", hint: "source", help: "Show the text as it was written, or rendered again",
			when: func(m *model) bool { return m.gates.HasProse() }, do: toggleSource},
		{scope: atGate, on: "grant", hint: "grant", do: grant,
			when: func(m *model) bool { return m.gateToGrant() != "" || slices.ContainsFunc(m.gates.Shown(), hasCommands) }},
		{scope: atGate, on: "edit_outside", hint: "$EDITOR", help: "Edit in $VISUAL or $EDITOR",
			when: isEditable, do: onOneGate(anyGate, func(m *model) { m.edit(true) })},
		{scope: atGate, on: "reject", hint: "reject all", when: isPick, do: reject},
		{scope: atGate, on: "reject", hint: "keep none", when: offersLessons, do: reject},
		{scope: atGate, on: "reject", hint: "keep none", when: isOfCommand, do: reject},
		{scope: atGate, on: "reject", hint: "reject", help: "Reject, with a reason for the author", when: func(m *model) bool { return !isOwnMove(m) }, do: reject},

		{scope: atAcceptance, on: "accept", hint: "accept", help: "Accept the work; no other gate has this key", do: plain((*model).accept)},
		{scope: atAcceptance, on: "grant", hint: "grant", help: "Grant the checks that failed, or the program, something that the sandbox denies", when: wantsGrant, do: grant},
		{scope: atAcceptance, on: "evidence", hint: "evidence", help: "List the tests, criteria, findings and gaps, to open, tick or send them", when: hasItems, do: plain(openEvidence)},
		{scope: atAcceptance, on: "start", hint: "start it", help: "Start the program or its server in the run pane",
			when: func(m *model) bool {
				return m.state.Program != "" || len(engine.View[record.Servers](m.state)) > len(m.runs.Servers)
			}, do: plain((*model).startProgram)},
		{scope: atAcceptance, on: "diff", hint: "diff", help: "Open or close the diff view", when: hasDiff, do: plain((*model).toggleDiff)},
		{scope: atAcceptance, on: "keep", hint: "keep leftovers", help: "Write what the checks or the program left behind into the workspace", when: showsLeftovers, do: keep},
		{scope: atAcceptance, on: "recheck", hint: "recheck", help: "Run the checks again", when: buildsThings,
			do: plain(func(m *model) { m.decideHoldingKeys(recheck(m.state), nil) })},
		{scope: atAcceptance, on: "toolbox", hint: "to the toolbox", when: canPromote, do: plain((*model).choosePromotion)},
		{scope: atAcceptance, on: "grant", hint: "grant", when: buildsThings, do: grant},
		{scope: atAcceptance, on: "reject", hint: "send back", help: "Send the work back, with a note", do: reject},
	}
}

func viewBindings() []binding {
	moveTab := func(m *model, action string) { m.runs.MoveTab(direction(action)) }
	return []binding{
		{scope: inDiff, on: "previous_file next_file", hint: "file", help: "Go to the previous or next file",
			when: showsFiles, do: func(m *model, action string) { m.gates.MoveInFiles(direction(action)) }},
		{scope: inDiff, on: "leave_out", hint: "leave out / take in", help: "At a gate, leave the file out of the approval, or take it back in",
			when: func(m *model) bool { return showsFiles(m) && isEditable(m) }, do: plain(func(m *model) { m.gates.ToggleFile() })},

		{scope: inRuns, on: "stop", hint: "interrupt", help: "Interrupt the running cell",
			when: func(m *model) bool { return m.runs.RunsCell() }, do: plain(func(m *model) { m.stop("") })},
		{scope: inRuns, on: "open_server", hint: "open in the browser", help: "Open the server shown in the browser",
			when: showsServer, do: plain(func(m *model) { m.openServer(m.runs.Server()) })},
		{scope: inRuns, on: "stop_server", hint: "stop it", help: "Stop the server shown", when: showsServer, do: plain((*model).stopServer)},
		{scope: inRuns, on: "left right", hint: "choose", help: "Choose another running command or server", when: runsSeveral, do: moveTab},
		{scope: inRuns, on: "left right", hint: "servers", when: func(m *model) bool { return len(m.runs.Servers) > 0 }, do: moveTab},
		{scope: inRuns, on: "take", hint: "type into it", help: "Type into the chosen command",
			when: func(m *model) bool { return m.runs.TakesKeys() }, do: plain(func(m *model) { m.runs.StartTyping() })},
		{scope: inRuns, on: "unfold", hint: "unfold", help: "Unfold or fold the commands that roles ran", do: plain(func(m *model) { m.runs.Unfold() })},
	}
}

func boardBindings() []binding {
	return []binding{
		{scope: inBoard, on: "up down", hint: "choose", help: "Choose a task", do: scrollLine},
		{scope: inBoard, on: "take", hint: "to its pane", help: "Go to the task's pane", do: plain((*model).goToTask)},
		{scope: inBoard, on: "edit", hint: "edit its cell", help: "Edit a finished task's cell", when: hasCell, do: plain(func(m *model) { m.editCell(false) })},
		{scope: inBoard, on: "edit_outside", help: "Edit a finished task's cell in $EDITOR", when: hasCell, do: plain(func(m *model) { m.editCell(true) })},
		{scope: inBoard, on: "edit_plan", hint: "edit the plan", help: "Edit the document that lists the tasks", do: plain(func(m *model) { m.editPlan(false) })},
		{scope: inBoard, on: "edit_plan_outside", help: "Edit the document that lists the tasks in $EDITOR", do: plain(func(m *model) { m.editPlan(true) })},
	}
}

func paneBindings() []binding {
	return []binding{
		{scope: inPane, on: "up down", hint: "scroll", help: "Scroll by a line", do: scrollLine},
		{scope: inPane, on: "open_picture", hint: "open the picture", help: "Open a picture in sight in the system's viewer", when: showsPicture, do: plain((*model).choosePicture)},
		{scope: inPane, on: "search", hint: "search", help: "Search this pane", when: canSearch, do: plain(openSearch)},
		{scope: inPane, on: "copy", hint: "copy", help: "Copy a reply, a block, the handoff, the diff or a command's output", when: canCopy, do: plain((*model).openCopy)},
		{scope: inPane, on: "top", help: "Go to the start", do: plain(func(m *model) { m.scroll(scroll.ToStart) })},
		{scope: inPane, on: "bottom", help: "Go to the end, and follow it", do: plain(func(m *model) { m.scroll(scroll.ToEnd) })},
		{scope: inPane, on: "left right", hint: "other gate", help: "Show another open gate",
			when: func(m *model) bool { return m.focus == m.gates && len(m.state.Gates) > 1 && !isPick(m) },
			do:   func(m *model, action string) { m.showOtherGate(direction(action)) }},
		{scope: inPane, on: "next_pane", hint: "back to the gate", do: plain(func(m *model) { m.focusOn(m.gates) }),
			when: func(m *model) bool { return m.focus == m.runs && m.ownCommandIsLatest && len(m.state.Gates) > 0 }},
		{scope: inPane, on: "edit", hint: "edit its document", help: "Edit the role's document, such as the spec",
			when: hasDocument, do: plain(func(m *model) { m.editDocuments(m.documentsInFocus(), false) })},
		{scope: inPane, on: "edit_outside", help: "Edit the role's document in $EDITOR",
			when: hasDocument, do: plain(func(m *model) { m.editDocuments(m.documentsInFocus(), true) })},
		{scope: inPane, on: "zoom", hint: "zoom", help: "Zoom in or out", do: plain(func(m *model) { m.zoomed = !m.zoomed })},
		{scope: inPane, on: "unfold", hint: "unfold", help: "Unfold or fold a role's reasoning and your long messages",
			when: func(m *model) bool { _, is := m.focus.(pane.History); return is }, do: plain(func(m *model) { m.focus.(pane.History).Unfold() })},
		{scope: inPane, on: "stop", hint: "stop its turn", help: "Stop the turn of the role in focus",
			when: func(m *model) bool { return m.focusedRole() != nil && m.focusedRole().Streams() },
			do:   plain(func(m *model) { m.stop(m.focusedRole().Role.Name) })},
		{scope: inPane, on: "back", hint: "back", help: "Zoom out, or else go to the input", do: plain((*model).back)},
		{scope: inPane, on: "input leave", hint: "input", help: "Go to the input", do: plain((*model).focusInput)},

		{scope: inCommand, on: "leave", hint: "leave", help: "Go to the input; the command gets every other key", do: plain((*model).focusInput)},

		{scope: anywhere, on: "browser", when: func(m *model) bool { return m.focus == m.runs && showsServer(m) }, do: plain(func(m *model) { m.openServer(m.runs.Server()) })},
		{scope: anywhere, on: "browser", hint: "browser", help: "Open a running server in the browser",
			when: func(m *model) bool { return len(m.runs.Servers) > 0 }, do: plain(func(m *model) { m.openServer(m.runs.Servers...) })},
		{scope: anywhere, on: "commit", hint: "commit", when: offersCommit, do: plain((*model).offerCommit)},
		{scope: anywhere, on: "toolbox", hint: "toolbox", help: "At acceptance or after it, promote checked code into the toolbox",
			when: func(m *model) bool { return canPromote(m) && m.focus != m.gates }, do: plain((*model).choosePromotion)},
		{scope: anywhere, on: "tasks", hint: "tasks", help: "Go to the task board",
			when: func(m *model) bool { return hasTasks(m) && m.focus != m.board }, do: plain((*model).openBoard)},
		{scope: anywhere, on: "transcript", hint: "panes", when: transcriptIsInSight, do: plain((*model).toggleTranscript)},
		{scope: anywhere, on: "transcript", hint: "transcript", help: "Show the whole team as one transcript, or as panes again",
			when: func(m *model) bool { return m.state.Job.ID != 0 }, do: plain((*model).toggleTranscript)},
		{scope: anywhere, on: "palette", hint: "palette", help: "Open the palette, to search every command and action", do: plain(openPalette)},
		{scope: anywhere, on: "next_pane previous_pane", hint: "next pane", help: "Go to the next or previous pane",
			do: func(m *model, action string) { m.moveFocus(direction(action)) }},
		{scope: anywhere, on: paneActions, help: "Go to a role's pane by its number, or with 0 the run pane", do: (*model).chooseNumber},
		{scope: anywhere, on: "page_up page_down", help: "Scroll by a page", do: scrollPage},
		{scope: anywhere, on: "rewind", hint: "rewind", help: "Open the timeline, to rewind",
			when: canRewind, do: plain(openTimeline)},
		{scope: anywhere, on: "gate_mode", hint: "gate mode", help: "Change which gates wait: every, changes, documents, none", do: plain((*model).cycleMode)},
		{scope: anywhere, on: "interrupt", help: "Clear the input; else stop the work; else quit", do: plain((*model).interrupt)},
		{scope: anywhere, on: "help", hint: "help", help: "Show this help, unless you are writing",
			when: func(m *model) bool { return m.focus != nil || inputIsEmpty(m) }, do: plain(openHelp)},

		{scope: outsideCommands, on: "suspend", help: "Suspend; the shell's fg comes back", do: plain((*model).suspend)},
	}
}
