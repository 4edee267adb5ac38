package engine

import (
	"errors"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// A role's `run` call waits as the last command of its draft. It runs in the turn's copy, and what it changes joins the draft.

func (st *stepper) offerCommand(step team.Step, draft Handoff, call string, command reply.Command) {
	draft.Commands = append(slices.Clip(draft.Commands), command)
	gate := Gate{Kind: CommandGate, Step: step.Name, Role: step.Role, Routine: !draft.Reaches}
	shown := gate
	shown.Base, shown.Handoff = step.Base(), draft.at(gate)
	if st.Rules.cover(shown) { // with no gate, so that a turn's many commands do not fill the timeline
		st.runCommand(step, draft, call)
		return
	}
	st.draft(step, draft, call)
	st.open(gate)
}

// at is what a gate shows of a draft. A command's gate decides nothing about the files.
func (h Handoff) at(gate Gate) Handoff {
	if gate.Kind != CommandGate {
		return h
	}
	return Handoff{Commands: h.Commands[max(len(h.Commands)-1, 0):]}
}

func (h Handoff) withoutLastCommand() Handoff {
	h.Commands = slices.Clip(h.Commands[:max(len(h.Commands)-1, 0)])
	return h
}

func (st *stepper) runCommand(step team.Step, draft Handoff, call string) {
	var queue []Run
	for _, command := range draft.at(Gate{Kind: CommandGate}).Commands {
		queue = append(queue, Run{Kind: ToolRun, Command: command})
	}
	st.draft(step, draft.withoutLastCommand(), call)
	st.emit(queueSet{Step: step.Name, Queue: queue})
}

func (st *stepper) reviseCommand(step team.Step, version Handoff) error {
	if len(version.Changes) > 0 || len(version.Commands) == 0 {
		return errors.New("only a command waits here, so give a command; the role's files come to their own gate")
	}
	p := st.Steps[step.Name]
	command := reply.Command{Script: strings.Join(version.Scripts(), "\n"), Network: version.usesNetwork()}
	draft := p.Draft.withoutLastCommand()
	draft.Commands = append(draft.Commands, command)
	st.draft(step, draft, p.ToolCall)
	st.emit(queued{Roles: []string{step.Role}, Text: quoted("The developer changed your command to", command.Script)})
	return nil
}

// joinDraft adds what a command changed in the turn's copy, but for what the role may not change.
func (st *stepper) joinDraft(step team.Step, run *Run, changes []patch.Change) {
	p := st.Steps[step.Name]
	draft := p.Draft
	if draft.Changes = patch.Compose(draft.Changes, changes); !run.Keeps() {
		draft.Left = run.Outcome.Left
	}
	st.draft(step, st.permitted(step, draft), p.ToolCall)
}

// answerCommand gives the role what came of its last command.
func (st *stepper) answerCommand(step team.Step) {
	p, result := st.Steps[step.Name], "The command did not run."
	if o := st.lastRunOf(step).Outcome; o != nil {
		result = paragraphs(o.Summary(), excerpt(o.Text, failureExcerpt), changedNote(step, p.Draft, o.Changed), leftNote(step, o.Left))
	}
	call := p.ToolCall
	st.draft(step, p.Draft, "")
	st.answer(step, call, result)
}

func changedNote(step team.Step, draft Handoff, paths []string) string {
	if len(paths) > 0 && !step.Stages() {
		return "It changed " + listed(paths) + " in your copy only."
	}
	var joined, dropped, notes []string
	drafted := patch.ByPath(draft.Changes)
	for _, path := range paths {
		if _, isDrafted := drafted[path]; isDrafted {
			joined = append(joined, path)
		} else {
			dropped = append(dropped, path)
		}
	}
	if len(joined) > 0 {
		notes = append(notes, "It changed "+listed(joined)+". That is now part of your handoff, unless you undo it.")
	}
	if len(dropped) > 0 {
		notes = append(notes, "Your handoff has no change to "+listed(dropped)+": that is undone, or another's to write.")
	}
	return paragraphs(notes...)
}

func leftNote(step team.Step, paths []string) string {
	if len(paths) == 0 || !step.Stages() {
		return ""
	}
	return "Not handed on, being ignored files or copies of such: " + listed(paths) + "."
}
