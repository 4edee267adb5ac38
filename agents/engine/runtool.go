package engine

import (
	"errors"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

// A role's `run` call waits as the last command of its draft. It runs in the turn's copy, and what it changes joins the draft.

func (st *Stepper) offerCommand(step team.Step, draft record.Handoff, call string, command reply.Command) {
	draft.Commands = append(slices.Clip(draft.Commands), command)
	gate := Gate{Kind: CommandGate, Step: step.Name, Role: step.Role, Routine: !draft.Reaches}
	shown := gate
	shown.Base, shown.Handoff = step.Base(), draft.LastCommand()
	if st.Rules.cover(shown) { // with no gate, so that a turn's many commands do not fill the timeline
		st.runCommand(step, draft, call)
		return
	}
	st.SetDraft(step, draft, call)
	st.Open(gate)
}

func (st *Stepper) runCommand(step team.Step, draft record.Handoff, call string) {
	var queue []record.Run
	for _, command := range draft.LastCommand().Commands {
		queue = append(queue, record.Run{Kind: record.ToolRun, Command: command})
	}
	st.SetDraft(step, draft.WithoutLastCommand(), call)
	st.Emit(QueueSet{Step: step.Name, Queue: queue})
}

func (st *Stepper) reviseCommand(step team.Step, version record.Handoff) error {
	if len(version.Changes) > 0 || len(version.Commands) == 0 {
		return errors.New("only a command waits here, so give a command; the role's files come to their own gate")
	}
	p := st.Steps[step.Name]
	command := reply.Command{Script: strings.Join(version.Scripts(), "\n"), Network: version.UsesNetwork()}
	if before := p.Draft.LastCommand().Commands[0]; before.Builtin {
		command.Builtin, command.Network = true, before.Network
	} else if before.Cell {
		command.Cell, command.Network = true, false
	}
	draft := p.Draft.WithoutLastCommand()
	draft.Commands = append(draft.Commands, command)
	st.SetDraft(step, draft, p.ToolCall)
	st.Tell(step.Role, brief.CommandEdited(command.Script))
	return nil
}

// joinDraft adds what a command changed in the turn's copy, but for what the role may not change.
func (st *Stepper) joinDraft(step team.Step, run *record.Run, changes []patch.Change) {
	p := st.Steps[step.Name]
	draft := p.Draft
	if draft.Changes = patch.Compose(draft.Changes, changes); !run.Keeps() {
		draft.Left = run.Outcome.Left
	}
	st.SetDraft(step, st.permitted(step, draft), p.ToolCall)
}

// answerCommand gives the role what came of its last command.
func (st *Stepper) answerCommand(step team.Step) {
	p, result := st.Steps[step.Name], brief.CommandNotRun
	var pictures []picture.Picture
	if run := st.LastRunOf(step); run.Outcome != nil {
		result, pictures = brief.CommandResult(step, p.Draft, &run, slices.Contains(st.toolsOf(step), "read_file")), run.Outcome.Pictures
		if run.Outcome.Use.Crashed() && st.Team.Judges(step) {
			result = phrase.Paragraphs(result, brief.HowToReport(len(st.Crashes(step))))
		}
		if len(pictures) > 0 {
			st.Emit(shown{Entry{Kind: ToolEntry, Role: step.Role, Step: step.Name, Text: phrase.Title(run.Display()), Pictures: pictures}})
		}
	}
	call := p.ToolCall
	st.SetDraft(step, p.Draft, "")
	st.answer(step, call, brief.WithPictures(result, pictures), pictures...)
}

// Crashes lists those that a step's role has brought about in the session, which it knows by their places here.
func (s *State) Crashes(step team.Step) (crashes []*record.Use) {
	for _, run := range s.Runs {
		if run.Kind == record.ToolRun && run.Step == step.Name && run.Outcome != nil && run.Outcome.Use.Crashed() {
			crashes = append(crashes, run.Outcome.Use)
		}
	}
	return crashes
}

// longOutputs gives the outputs of which a role got only an excerpt in this job.
func (s *State) longOutputs(step team.Step) map[string]string {
	outputs := map[string]string{}
	for _, run := range s.RunsSince(s.Job.ID) {
		if run.Kind == record.ToolRun && run.Outcome != nil && len(run.Outcome.Text) > brief.OutputPage && s.Team.Step(run.Step).Role == step.Role {
			outputs[brief.OutputName(run)] = run.Outcome.Text
		}
	}
	return outputs
}

// answer gives a `run` call its result, and goes on with the calls after it.
func (st *Stepper) answer(step team.Step, call, text string, pictures ...picture.Picture) {
	st.Emit(answered{Step: step.Name, Answers: []Answer{{Call: call, Text: text, Pictures: pictures}}})
	st.Emit(PhaseEntered{Step: step.Name, Phase: Staging})
}
