package engine

import (
	"slices"

	"teamtui/exec/patch"
)

// Foresee is the state past the open gates, oldest first, as if each were approved and its files written.
// It is never stored, and is not valid after the next event. gates names, by step, the gate that leads to its call.
func (st *Stepper) Foresee() (future *State, gates map[string]string) { return foresee(st.clone(true)) }

// Foreseen is a copy of the state in which a step is called, if approvals alone lead there.
func (s *State) Foreseen(step string) *State {
	future := s.clone(false)
	if _, isDue := future.Call(step); !isDue {
		foresee(future)
	}
	return future
}

// foresee passes no question, which is likelier to be answered, and no acceptance, whose cost must stand.
func foresee(future *State) (*State, map[string]string) {
	st, gates := &Stepper{State: future, since: future.Seq}, map[string]string{}
	st.assumeWritten()
	for _, gate := range slices.Clone(st.Gates) {
		if _, open := st.Gate(gate.ID); !open || !gate.endsStep() {
			continue
		}
		before := st.Seq
		st.pass(gate, byApproval)
		st.Advance()
		st.assumeWritten()
		for _, step := range st.Calling("") {
			if st.Steps[step.Name].Work > before {
				gates[step.Name] = gate.ID
			}
		}
	}
	return future, gates
}

func (st *Stepper) assumeWritten() {
	for _, step := range st.Team.Steps {
		if p := st.Steps[step.Name]; p != nil && p.Phase == Writing {
			st.handOn(step, patch.Span{})
			st.Advance()
		}
	}
}
