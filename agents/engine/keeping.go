package engine

import (
	"errors"
	"fmt"
	"slices"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
)

// Changes reach the workspace outside a handoff in two ways: an approved command for the real
// project made them, or the human keeps what was left behind in a copy.

// keep has changes written. The step then goes on with its queue, or at acceptance with a fresh look.
func (st *stepper) keep(step team.Step, changes []patch.Change) {
	if len(changes) > 0 {
		st.emit(keepingBegan{Step: step.Name, Changes: changes})
	} else {
		st.goOnAfterKeeping(step)
	}
}

func (st *stepper) goOnAfterKeeping(step team.Step) {
	next := Running
	if step.Kind == team.Acceptance {
		next = Observing
	}
	st.emit(phaseEntered{Step: step.Name, Phase: next})
}

func (st *stepper) keepingEnded(step team.Step, in Written) {
	p, err := st.Steps[step.Name], in.Err
	outdated, isOutdated := errors.AsType[*patch.OutdatedError](err)
	hasOwnGate := step.Kind != team.Acceptance && p.ToolCall == ""
	switch {
	case err == nil:
		if len(in.Kept) > 0 {
			st.emit(keepingBegan{Step: step.Name, Changes: st.leaveOut(step, p.Keeping, in.Kept)})
		}
		st.emit(kept{Step: step.Name, Span: in.Span})
		st.goOnAfterKeeping(step)
	case isOutdated && len(outdated.Conflicts) == 0:
		st.show(NoticeEntry, step, "Merged with your edits: "+listed(outdated.Merged)+".")
		st.keep(step, outdated.Changes)
	case isOutdated && hasOwnGate:
		st.offerKeeping(step, outdated.Changes, outdatedNotice(outdated))
	case isOutdated:
		st.show(NoticeEntry, step, leftAsTheyAre(outdated.Conflicts))
		st.keep(step, Handoff{Changes: outdated.Changes}.Without(outdated.Conflicts...).Changes)
	case hasOwnGate:
		st.offerKeeping(step, p.Keeping, cannotWrite(err))
	default:
		st.show(NoticeEntry, step, fmt.Sprintf("Nothing was kept: %v.", err))
		st.goOnAfterKeeping(step)
	}
}

func (st *stepper) offerKeeping(step team.Step, changes []patch.Change, notice string) {
	st.draft(step, Handoff{Changes: changes}, "")
	st.open(Gate{Kind: HandoffGate, Step: step.Name, Role: step.Role, Held: true, OfCommand: true, Notice: notice})
}

// Keep takes what was left behind in a copy: at a handoff's gate into that handoff, and at acceptance into the workspace.
type Keep struct {
	Gate    string
	Changes []patch.Change
}

func (in Keep) handle(st *stepper) error {
	gate, err := st.openGate(in.Gate)
	step := st.Team.Step(gate.Step)
	switch {
	case err != nil:
		return err
	case len(gate.Handoff.Left) == 0 || len(in.Changes) == 0:
		return errors.New("nothing is left behind at this gate, so there is nothing to keep")
	case gate.Kind == AcceptanceGate:
		st.emit(gateClosed{Gate: gate.ID, How: withdrawn})
		st.show(NoticeEntry, step, "Keeping "+listed(patch.Paths(in.Changes))+".")
		st.keep(step, in.Changes)
	default:
		draft := gate.Handoff
		draft.Changes, draft.Left = patch.Stacked(in.Changes, draft.Changes), nil
		st.draft(step, draft, "")
	}
	return nil
}

type keepingBegan struct {
	Step    string         `json:"step"`
	Changes []patch.Change `json:"changes"`
}

func (e keepingBegan) apply(s *State) { s.enter(e.Step, Keeping).Keeping = e.Changes }

// kept means that what a step was keeping is on disk.
type kept struct {
	Step string     `json:"step"`
	Span patch.Span `json:"span,omitzero"`
}

func (e kept) apply(s *State) {
	p, step := s.Steps[e.Step], s.Team.Step(e.Step)
	changes := slices.Clone(p.Keeping)
	p.Keeping = nil
	switch run := s.lastRunOf(step); {
	case step.Kind == team.Acceptance:
		for _, change := range changes {
			if change.Created && !project.IsSource(change.Path) { // a result, without which the checks passed
				s.unwatch(change.Path)
			}
		}
	case run.Command.Cell:
		s.noteResults(changes)
	case run.Kind == SetUpRun:
		s.addToHandoff(run.Command, changes)
	}
	s.noteAction(step.Role, e.Span, changes)
}

// lastRunOf returns the zero Run if the step has run nothing in this turn.
func (s *State) lastRunOf(step team.Step) Run {
	for _, run := range slices.Backward(s.RunsSince(s.Steps[step.Name].Began)) {
		if run.Step == step.Name {
			return *run
		}
	}
	return Run{}
}

// noteResults marks what cells wrote. No evidence rests on it, and what they made themselves is for no commit.
func (s *State) noteResults(changes []patch.Change) {
	for i, change := range changes {
		if _, isSource := s.Files[change.Path]; !isSource {
			changes[i].Ignored = change.Ignored || change.Created || s.Unwatched[change.Path]
			s.unwatch(change.Path)
		}
	}
}

// addToHandoff has the next roles get a command's work with the handoff that brought the command.
func (s *State) addToHandoff(command reply.Command, changes []patch.Change) {
	_, visible := patch.Split(changes, patch.IsIgnored)
	s.own(handoffsPart)
	handoffs := s.jobHandoffs()
	for i, handoff := range slices.Backward(handoffs) {
		if !handoff.Apart && slices.Contains(handoff.Scripts(), command.Script) {
			handoffs[i].Changes = patch.Compose(handoff.Changes, visible)
			for _, change := range visible {
				s.noteWritten(change, handoff.ID, handoff.Role, s.Files[change.Path].Keeper)
			}
			return
		}
	}
}
