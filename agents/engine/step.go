package engine

import (
	"errors"

	"teamtui/agents/team"
)

// ErrStale refuses the result of an effect that is no longer wanted.
var ErrStale = errors.New("that work is no longer wanted")

// Input is an order from the human, or the result of an effect.
type Input interface{ handle(*stepper) error }

// New returns the state of a new session, and the events that lead to it.
func New(t *team.Team, rules Rules) (*State, []Event) {
	st := &stepper{State: &State{}}
	st.emit(began{Team: t})
	st.emit(rulesSet{Rules: rules})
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
	st := &stepper{State: next, since: s.Seq}
	if err := input.handle(st); err != nil {
		giveUp()
		return s, nil, err
	}
	st.advance()
	st.lookAhead()
	return st.State, st.events, nil
}

// stepper applies each event as it is emitted, so the next decision sees its result.
type stepper struct {
	*State
	since  int // the Seq before this input
	events []Event
}

func (st *stepper) emit(event Event) {
	st.events = append(st.events, event)
	Apply(st.State, event)
}

func (st *stepper) show(kind EntryKind, step team.Step, text string) {
	st.emit(shown{Entry{Kind: kind, Role: step.Role, Step: step.Name, Text: text}})
}

func (st *stepper) halt(step team.Step, reason string) {
	st.emit(halted{Step: step.Name, Reason: reason})
	st.show(NoticeEntry, step, reason)
}

// stopTurn halts a turn, but gives up a reflection, since accepted work has nothing to go on with.
func (st *stepper) stopTurn(step team.Step, reason string) {
	if !st.Accepted {
		st.halt(step, reason)
		return
	}
	st.drop(step)
	st.show(NoticeEntry, step, "No lessons were drawn. "+reason)
}

// awaiting returns the step that waits for the given work.
func (s *State) awaiting(work int, phase Phase) (team.Step, error) {
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; p.Work == work && p.Phase == phase && p.Halt == "" {
			return step, nil
		}
	}
	return team.Step{}, ErrStale
}
