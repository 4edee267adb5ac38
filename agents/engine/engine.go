// Package engine decides what a team does next. It has no clock, disk, network or goroutine.
//
// Step turns an input into events and a new State. The caller stores the events, then performs
// whatever Effects lists for that state, and gives each result back as an input. Folding the stored
// events with Apply gives the same state, and so the same effects: that is all there is to resuming.
//
// Events record what was decided and applying one decides nothing, so an old log means the same to
// a later engine. A State that Step returned is never changed again, and any goroutine may read it.
//
// To read the package, follow one step through it:
//
//	state.go     what a session is
//	flow.go      when a step begins
//	history.go   what its role may see, and prompt.go, what it is told
//	turn.go      the reply, and judge.go, whether it can be handed on
//	gate.go      where the handoff waits, and decide.go, the human's answer
//	write.go     its files, and commands.go, its commands
//	routes.go    where it goes next
//	kind.go      where a kind of step has its say in all that
//
// CONTRIBUTING.md defines the terms.
package engine

import (
	"errors"

	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/exec/picture"
)

// ErrStale refuses the result of an effect that is no longer wanted.
var ErrStale = errors.New("that work is no longer wanted")

// Input is an order from the human, or the result of an effect.
type Input interface{ Handle(*Stepper) error }

// New returns the state of a new session, and the events that lead to it.
func New(t *team.Team, rules Rules) (*State, []Event) {
	st := &Stepper{State: &State{}}
	st.Emit(began{Team: t})
	st.Emit(RulesSet{Rules: rules})
	return st.State, st.events
}

// Step handles one input and moves the flow on as far as it can go. With an error, nothing changed.
func Step(s *State, input Input) (*State, []Event, error) {
	switch input.(type) {
	case Restored, Resumed:
	default:
		if s.Restoring != nil {
			return s, nil, errors.New("the files are being restored; try again in a moment")
		}
	}
	next, giveUp := s.successor()
	st := &Stepper{State: next, since: s.Seq}
	if err := input.Handle(st); err != nil {
		giveUp()
		return s, nil, err
	}
	st.Advance()
	for i := range kinds {
		if settle := kinds[i].Settle; settle != nil {
			settle(st)
		}
	}
	return st.State, st.events, nil
}

// Stepper is the state while one input is handled. Only Emit may change it.
type Stepper struct {
	*State
	since  int // the Seq before this input
	events []Event
}

// Emit applies an event at once, so that the next decision sees its result.
func (st *Stepper) Emit(event Event) {
	st.events = append(st.events, event)
	Apply(st.State, event)
}

// Notify shows a notice in the pane of a step's role or, with the zero Step, to the whole team.
func (st *Stepper) Notify(step team.Step, n notice.Notice) {
	st.Emit(shown{Entry{Kind: NoticeEntry, Role: step.Role, Step: step.Name, Notice: n}})
}

// Show adds an entry to the panes.
func (st *Stepper) Show(entry Entry) { st.Emit(shown{entry}) }

// ShowSaid shows the human's words there, with their pictures.
func (st *Stepper) ShowSaid(step team.Step, text string, pictures ...picture.Picture) {
	st.Emit(shown{Entry{Kind: HumanEntry, Role: step.Role, Step: step.Name, Text: text, Pictures: pictures}})
}

// Tell puts a text in a role's inbox, for its next prompt.
func (st *Stepper) Tell(role, text string) { st.Emit(Queued{Roles: []string{role}, Text: text}) }

// Awaiting returns the step that waits for the given work.
func (s *State) Awaiting(work int, phase Phase) (team.Step, error) {
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; p.Work == work && p.Phase == phase && !p.IsHalted() {
			return step, nil
		}
	}
	return team.Step{}, ErrStale
}
