package engine

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// write has the files of a passed gate written.
func (st *stepper) write(step team.Step) {
	p := st.Steps[step.Name]
	// While this waited, another role's files may have been approved.
	draft := st.overTeammates(step, st.withDocument(st.permitted(step, p.Draft)))
	if !slices.Equal(draft.Changes, p.Draft.Changes) {
		st.draft(step, draft, p.ToolCall)
	}
	if len(draft.Changes) == 0 || st.isApart(step) {
		st.handOn(step, patch.Span{})
		return
	}
	st.emit(phaseEntered{Step: step.Name, Phase: Writing})
}

// withDocument adds the file that a document is saved as. After a conflict it is there already, against what is on disk.
func (s *State) withDocument(draft Handoff) Handoff {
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
}

func (in Written) handle(st *stepper) error {
	if step, err := st.awaiting(in.ID(), Keeping); err == nil {
		st.keepingEnded(step, in)
		return nil
	}
	step, err := st.awaiting(in.ID(), Writing)
	if err != nil {
		return err
	}
	p := st.Steps[step.Name]
	if in.Err == nil {
		if draft := p.Draft; len(in.Kept) > 0 {
			draft.Changes = st.leaveOut(step, draft.Changes, in.Kept)
			st.draft(step, draft, p.ToolCall)
		}
		st.handOn(step, in.Span)
		return nil
	}
	gate := Gate{Kind: HandoffGate, Held: true, Notice: cannotWrite(in.Err)}
	if step.Kind == team.Pick {
		gate.Kind = PickGate
	}
	if outdated, ok := errors.AsType[*patch.OutdatedError](in.Err); ok {
		draft := p.Draft
		draft.Changes, draft.Rebased, draft.Edited = outdated.Changes, true, draft.Edited || len(outdated.Merged) > 0
		st.draft(step, draft, p.ToolCall)
		gate.Held, gate.Notice = len(outdated.Conflicts) > 0, outdatedNotice(outdated)
	}
	st.offer(step, gate)
	return nil
}

// leaveOut drops the changes that a write did not make, so that no diff or commit has them.
func (st *stepper) leaveOut(step team.Step, changes []patch.Change, kept []string) []patch.Change {
	st.show(NoticeEntry, step, leftAsTheyAre(kept))
	_, written := patch.Split(changes, func(change patch.Change) bool { return slices.Contains(kept, change.Path) })
	return written
}

func leftAsTheyAre(paths []string) string {
	return "Left as you have them, since they changed meanwhile: " + strings.Join(paths, ", ") + "."
}

func cannotWrite(err error) string {
	return fmt.Sprintf("Could not write %v. Approve to try again.", err)
}

func outdatedNotice(outdated *patch.OutdatedError) string {
	notice := "Nothing was written yet: " + outdated.Error() + "."
	if len(outdated.Merged) > 0 {
		notice += " Both changes are now merged in " + strings.Join(outdated.Merged, ", ") + "."
	}
	if len(outdated.Conflicts) > 0 {
		notice += " They conflict in " + strings.Join(outdated.Conflicts, ", ") + ", where approving replaces what is on disk; see the diff."
	}
	return notice
}

// handOn records a draft whose files are on disk, and queues its commands.
func (st *stepper) handOn(step team.Step, span patch.Span) {
	p := st.Steps[step.Name]
	draft := p.Draft
	sections := st.Team.Sections(step, draft.Prose)
	st.emit(handedOn{
		Step: step.Name, Span: span, Keepers: st.keepersAfter(step, draft),
		Criteria: reply.Criteria(sections[step.Criteria]), Program: reply.Program(sections[step.Program]),
	})
	if len(draft.Dropped) > 0 {
		st.emit(queued{Roles: []string{step.Role}, Text: "The developer did not approve your change to " + listed(draft.Dropped) + "."})
	}
	if st.isApart(step) {
		st.finish(step)
		return
	}
	var queue []Run
	for _, command := range draft.Commands {
		if kind := SetUpRun; !command.Check && !command.Serve {
			if command.Cell {
				kind = CellRun
			} else if p.ToolCall != "" { // before copies, a `run` call wrote the files first
				kind = ToolRun
			}
			queue = append(queue, Run{Kind: kind, Command: command})
		}
	}
	if st.Job.Direct != "" && p.ToolCall == "" && (draft.acts() || p.Wrote) {
		queue = append(queue, st.checkQueue()...) // no other step will run them
	} else if slices.ContainsFunc(draft.Commands, isServer) {
		queue = append(queue, st.serverQueue()...)
	}
	st.emit(queueSet{Step: step.Name, Queue: queue})
	if len(queue) == 0 {
		st.queueDone(step)
	}
}
