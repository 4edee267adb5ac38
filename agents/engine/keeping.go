package engine

import (
	"errors"
	"slices"
	"strings"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/internal/phrase"
)

// Changes reach the workspace outside a handoff in two ways: an approved command for the real
// project made them, or the human keeps what was left behind in a copy.

// Keep has changes written. The step then goes on with its queue, or at acceptance with a fresh look.
func (st *Stepper) Keep(step team.Step, changes []patch.Change) {
	if len(changes) > 0 {
		st.Emit(keepingBegan{Step: step.Name, Changes: changes})
	} else {
		st.goOnAfterKeeping(step)
	}
}

func (st *Stepper) goOnAfterKeeping(step team.Step) {
	next := Running
	if step.Kind == team.Acceptance {
		next = Observing
	}
	st.Emit(PhaseEntered{Step: step.Name, Phase: next})
}

func (st *Stepper) keepingEnded(step team.Step, in Written) {
	p, err := st.Steps[step.Name], in.Err
	outdated, isOutdated := errors.AsType[*patch.OutdatedError](err)
	hasOwnGate := step.Kind != team.Acceptance && p.ToolCall == ""
	switch {
	case err == nil:
		if len(in.Kept) > 0 {
			st.Emit(keepingBegan{Step: step.Name, Changes: st.leaveOut(step, p.Keeping, in.Kept)})
		}
		st.Emit(Kept{Step: step.Name, Span: in.Span})
		st.goOnAfterKeeping(step)
	case isOutdated && len(outdated.Conflicts) == 0:
		st.Notify(step, mergedWithEdits.With(phrase.Listed(outdated.Merged)))
		st.Keep(step, outdated.Changes)
	case isOutdated && hasOwnGate:
		st.offerKeeping(step, outdated.Changes, outdatedNotice(outdated))
	case isOutdated:
		st.Notify(step, leftAsTheyAre.With(strings.Join(outdated.Conflicts, ", ")))
		st.Keep(step, record.Handoff{Changes: outdated.Changes}.Without(outdated.Conflicts...).Changes)
	case hasOwnGate:
		st.offerKeeping(step, p.Keeping, cannotWrite.With(err))
	default:
		st.Notify(step, nothingKept.With(err))
		st.goOnAfterKeeping(step)
	}
}

func (st *Stepper) offerKeeping(step team.Step, changes []patch.Change, why notice.Notice) {
	st.SetDraft(step, record.Handoff{Changes: changes}, "")
	st.Open(Gate{Kind: HandoffGate, Step: step.Name, Role: step.Role, Held: true, OfCommand: true, Notice: why})
}

// Keep takes what was left behind in a copy: at a handoff's gate into that handoff, and at acceptance into the workspace.
type Keep struct {
	Gate    string
	Changes []patch.Change
}

func (in Keep) Handle(st *Stepper) error {
	gate, err := st.OpenGate(in.Gate)
	step := st.Team.Step(gate.Step)
	switch {
	case err != nil:
		return err
	case len(gate.Handoff.Left) == 0 || len(in.Changes) == 0:
		return errors.New("nothing is left behind at this gate, so there is nothing to keep")
	case gate.Kind == AcceptanceGate:
		st.Emit(gateClosed{Gate: gate.ID, How: withdrawn})
		st.Notify(step, keepingFiles.With(phrase.Listed(patch.Paths(in.Changes))))
		st.Keep(step, in.Changes)
	default:
		draft := gate.Handoff
		draft.Changes, draft.Left = patch.Stacked(in.Changes, draft.Changes), nil
		st.SetDraft(step, draft, "")
	}
	return nil
}

type keepingBegan struct {
	Step    string         `json:"step"`
	Changes []patch.Change `json:"changes"`
}

func (e keepingBegan) Apply(s *State) { s.enter(e.Step, Keeping).Keeping = e.Changes }

// Kept means that what a step was keeping is on disk.
type Kept struct {
	Step string     `json:"step"`
	Span patch.Span `json:"span,omitzero"`
}

func (e Kept) Apply(s *State) {
	p, step := s.Steps[e.Step], s.Team.Step(e.Step)
	changes := p.Keeping
	p.Keeping = nil
	switch run := s.LastRunOf(step); {
	case step.Kind == team.Acceptance:
		for _, change := range changes {
			if change.Created && !project.IsSource(change.Path) { // a result, without which the checks passed
				s.Unwatch(change.Path)
			}
		}
	case run.Kind == record.SetUpRun:
		s.addToHandoff(run.Command, changes)
	}
	s.noteAction(step, e.Span, changes)
}

// addToHandoff has the next roles get a command's work with the handoff that brought the command.
func (s *State) addToHandoff(command reply.Command, changes []patch.Change) {
	_, visible := patch.Split(changes, patch.IsIgnored)
	own(s, &s.Handoffs, slices.Clone)
	handoffs := s.JobHandoffs()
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
