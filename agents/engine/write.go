package engine

import (
	"errors"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Write has the files of a passed gate written.
func (st *Stepper) Write(step team.Step) {
	p := st.Steps[step.Name]
	// While this waited, another role's files may have been approved.
	draft := st.overTeammates(step, st.withDocument(st.permitted(step, p.Draft)))
	if !slices.Equal(draft.Changes, p.Draft.Changes) {
		st.SetDraft(step, draft, p.ToolCall)
	}
	if len(draft.Changes) == 0 || st.IsApart(step) {
		st.handOn(step, patch.Span{})
		return
	}
	st.Emit(PhaseEntered{Step: step.Name, Phase: Writing})
}

// withDocument adds the file that a document is saved as. After a conflict it is there already, against what is on disk.
func (s *State) withDocument(draft record.Handoff) record.Handoff {
	if draft.Saves != "" && len(draft.Changes) == 0 {
		earlier, written := s.Files[draft.Saves]
		draft.Changes = []patch.Change{{Path: draft.Saves, Before: earlier.After, After: draft.Prose + "\n", Created: !written}}
	}
	return draft
}

// Written answers Write.
type Written struct {
	Work
	Span patch.Span
	Kept []string // left as they are, since the human changed them in mid-write
	Err  error

	Fingerprint string // if the Write observes it
}

func (in Written) Handle(st *Stepper) error {
	if step, err := st.Awaiting(in.ID(), Keeping); err == nil {
		st.keepingEnded(step, in)
		return nil
	}
	if step, err := st.Awaiting(in.ID(), Reverting); err == nil {
		st.revertEnded(step, in)
		return nil
	}
	step, err := st.Awaiting(in.ID(), Writing)
	if err != nil {
		return err
	}
	p := st.Steps[step.Name]
	if in.Err == nil {
		if draft := p.Draft; len(in.Kept) > 0 {
			draft.Changes = st.leaveOut(step, draft.Changes, in.Kept)
			st.SetDraft(step, draft, p.ToolCall)
		}
		st.handOn(step, in.Span)
		return nil
	}
	gate := Gate{Kind: HandoffGate, Held: true, Notice: cannotWrite.With(in.Err)}
	if outdated, ok := errors.AsType[*patch.OutdatedError](in.Err); ok {
		draft := p.Draft
		draft.Changes, draft.Rebased, draft.Edited = outdated.Changes, true, draft.Edited || len(outdated.Merged) > 0
		st.SetDraft(step, draft, p.ToolCall)
		gate.Held, gate.Notice = len(outdated.Conflicts) > 0, outdatedNotice(outdated)
	}
	st.Offer(step, gate)
	return nil
}

// leaveOut drops the changes that a write did not make, so that no diff or commit has them.
func (st *Stepper) leaveOut(step team.Step, changes []patch.Change, kept []string) []patch.Change {
	st.Notify(step, leftAsTheyAre.With(strings.Join(kept, ", ")))
	_, written := patch.Split(changes, func(change patch.Change) bool { return slices.Contains(kept, change.Path) })
	return written
}

// handOn records a draft whose files are on disk, and queues its commands.
func (st *Stepper) handOn(step team.Step, span patch.Span) {
	p := st.Steps[step.Name]
	draft := p.Draft
	sections := st.Team.Sections(step, draft.Prose)
	st.Emit(HandedOn{
		Step: step.Name, Span: span, Keepers: st.keepersAfter(step, draft),
		Criteria: reply.Criteria(sections[step.Criteria]), Program: reply.Program(sections[step.Program]),
	})
	for _, run := range st.ActiveRuns() {
		// The program that the human started would go on serving the code that it has loaded.
		if run.Kind == record.ProgramRun && run.Serving && !run.Retired && len(draft.Changes) > 0 {
			st.Emit(RunRetired{Run: run.ID})
		}
	}
	if len(draft.Dropped) > 0 {
		st.Tell(step.Role, brief.FilesNotApproved(draft.Dropped))
	}
	if st.IsApart(step) {
		st.Finish(step)
		return
	}
	kind := record.SetUpRun
	if p.ToolCall != "" { // in format 1, a `run` call wrote the files first
		kind = record.ToolRun
	}
	var queue []record.Run
	for _, command := range draft.Commands {
		if !command.Check && !command.Serve {
			queue = append(queue, record.Run{Kind: kind, Command: command})
		}
	}
	for h := range hooksOf(step) {
		if h.Queue != nil {
			queue = h.Queue(st.State, step, draft, queue)
		}
	}
	st.Emit(QueueSet{Step: step.Name, Queue: queue})
	if len(queue) == 0 {
		st.endQueue(step)
	}
}

// IsApart reports whether a step's handoff passes with nothing of it written or run.
func (s *State) IsApart(step team.Step) bool {
	return anyHook(step, func(h *Hooks) bool { return h.IsApart != nil && h.IsApart(s) })
}

func outdatedNotice(outdated *patch.OutdatedError) notice.Notice {
	parts := []notice.Notice{notWrittenYet.With(strings.Join(slices.Concat(outdated.Merged, outdated.Conflicts), ", "))}
	if len(outdated.Merged) > 0 {
		parts = append(parts, bothMerged.With(strings.Join(outdated.Merged, ", ")))
	}
	if len(outdated.Conflicts) > 0 {
		parts = append(parts, bothConflict.With(strings.Join(outdated.Conflicts, ", ")))
	}
	return notice.Join(" ", parts...)
}
