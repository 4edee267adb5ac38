package engine

import (
	"errors"
	"slices"

	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// A kind may take back the team's latest writes while the work is handed back. That is a write like
// any other, so a rewind undoes it, and the conversations go on from where they are.

// Reversal takes the files back to a moment.
type Reversal struct {
	To      int               `json:"to"`
	Changes []patch.Change    `json:"changes"`
	Notice  notice.Notice     `json:"notice"`         // for the human, once it is done
	Told    map[string]string `json:"told,omitempty"` // by role, likewise
}

// UndoingSince takes back the team's writes since a moment, but for ignored files. It is not
// possible if the human changed one of the files between two of those writes.
func (s *State) UndoingSince(seq int) (changes []patch.Change, isPossible bool) {
	for _, change := range slices.Concat(s.writesBetween(seq, s.Seq)...) {
		i := slices.IndexFunc(changes, func(undoing patch.Change) bool { return undoing.Path == change.Path })
		switch {
		case i < 0:
			changes = append(changes, patch.Between(change.Path, change.New(), change.Old()))
		case changes[i].Old().HasContentOf(change.Old()):
			changes[i] = patch.Between(change.Path, change.New(), changes[i].New())
		default:
			return nil, false
		}
	}
	return slices.DeleteFunc(changes, func(change patch.Change) bool { return change.Old() == change.New() }), true
}

// IsHandedBack reports whether the team has run out of rounds or goes in circles, and nothing else goes on.
func (s *State) IsHandedBack() bool {
	limit := s.LimitReached()
	return (limit == RoundLimit || limit == LoopLimit) && !s.Busy() && len(s.Gates) == 0
}

// RevertBegan has a step that is at rest write a reversal.
type RevertBegan struct {
	Step     string   `json:"step"`
	Reversal Reversal `json:"reversal"`
}

func (e RevertBegan) Apply(s *State) { s.enter(e.Step, Reverting).Reversal = e.Reversal }

// revertEnded takes no merge with the human's edits, which would be files that nobody has checked.
func (st *Stepper) revertEnded(step team.Step, in Written) {
	reversal := st.Steps[step.Name].Reversal
	if in.Err != nil {
		st.Emit(PhaseEntered{Step: step.Name, Phase: Idle})
		var why any = in.Err
		if outdated, is := errors.AsType[*patch.OutdatedError](in.Err); is {
			why = youChanged.With(phrase.Listed(slices.Concat(outdated.Merged, outdated.Conflicts)))
		}
		st.addToHalts(notReverted.With(why))
		return
	}
	if len(in.Kept) > 0 {
		reversal.Changes = st.leaveOut(step, reversal.Changes, in.Kept)
		st.Emit(RevertBegan{Step: step.Name, Reversal: reversal})
	}
	st.Emit(Reverted{Step: step.Name, Span: in.Span})
	st.observe(in.Fingerprint)
	for _, role := range st.Team.Roles {
		if text := reversal.Told[role.Name]; text != "" {
			st.Tell(role.Name, text)
		}
	}
	st.addToHalts(reversal.Notice)
}

// addToHalts makes a notice part of why the work has stopped, which is all that a run without a screen prints.
func (st *Stepper) addToHalts(more notice.Notice) {
	var pane team.Step
	for _, step := range st.Team.Steps {
		if p := st.Steps[step.Name]; limitIn(p.Halt) != "" {
			st.Emit(halted{Step: step.Name, Reason: notice.Join(" ", p.Halt, more)})
			pane = step
		}
	}
	st.Notify(pane, more)
}

// Reverted means that a step's reversal is on disk.
type Reverted struct {
	Step string     `json:"step"`
	Span patch.Span `json:"span,omitzero"`
}

func (e Reverted) Apply(s *State) {
	p := s.enter(e.Step, Idle)
	changes := p.Reversal.Changes
	p.Reversal = Reversal{}
	for _, change := range changes {
		if file, isKnown := s.Files[change.Path]; isKnown {
			s.noteWritten(change, file.Handoff, file.Role, file.Keeper)
		}
	}
	s.noteAction(s.Team.Step(e.Step), e.Span, changes)
}
