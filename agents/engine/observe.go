package engine

import (
	"slices"

	"teamtui/agents/team"
)

// Observed answers Observe. With no Work, it reports a look at the workspace that nobody asked for.
type Observed struct {
	Work
	Fingerprint string
}

func (in Observed) handle(st *stepper) error {
	if in.Work == 0 {
		st.observe(in.Fingerprint)
		st.refreshAcceptance()
		return nil
	}
	step, err := st.awaiting(in.ID(), Observing)
	if err != nil {
		return err
	}
	st.observe(in.Fingerprint)
	switch {
	case st.othersActive(step):
		st.emit(stepDropped{Step: step.Name})
	case st.Job.Direct != "" && st.approvedAndSound():
		st.accept(step) // the one gate of a direct job was the human's acceptance
	default:
		st.openAcceptance(step)
	}
	return nil
}

func (s *State) approvedAndSound() bool {
	handoffs := s.jobHandoffs()
	failed := slices.DeleteFunc(s.preparations(s.Job.ID), func(p preparation) bool { return p.result != Failed })
	changed := slices.ContainsFunc(handoffs, Handoff.acts)
	unseen := slices.ContainsFunc(handoffs, func(h Handoff) bool { return h.acts() && !h.ByHuman })
	return len(handoffs) > 0 && handoffs[len(handoffs)-1].ByHuman && !unseen && len(failed) == 0 &&
		(!changed || len(s.Checks) == 0 || s.Evidence().Passed)
}

func (st *stepper) openAcceptance(step team.Step) {
	st.emit(drafted{Step: step.Name, Draft: st.Evidence().handoff()})
	st.offer(step, Gate{Kind: AcceptanceGate})
}

// refreshAcceptance replaces the gate when its evidence changed, so that no decision rests on the old.
func (st *stepper) refreshAcceptance() {
	if gate, open := st.Acceptance(); open && gate.Handoff.Prose != st.Evidence().Markdown() {
		st.emit(gateClosed{Gate: gate.ID, How: withdrawn})
		st.openAcceptance(st.Team.Step(gate.Step))
	}
}

// observe notes the workspace's fingerprint, if one was taken.
func (st *stepper) observe(fingerprint string) {
	if fingerprint != "" && fingerprint != st.Fingerprint {
		st.emit(observed{Fingerprint: fingerprint})
	}
}
