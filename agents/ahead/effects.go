package ahead

import (
	"teamtui/agents/engine"
	"teamtui/agents/model"
)

// Make asks for a call ahead. Ended answers it, even if it is cancelled.
type Make struct {
	engine.Work
	Step string
	from *engine.State
}

func effects(s *engine.State) (effects []engine.Effect) {
	for _, call := range Of(s).Calls {
		if call.Streams() {
			effects = append(effects, Make{engine.Work(call.ID), call.Step, s})
		}
	}
	return effects
}

// Foreseen is the state in which the step makes the call. It is never stored.
func (m Make) Foreseen() *engine.State {
	future := m.from.Foreseen(m.Step)
	future.Rules.DraftAhead, Of(future).Calls = false, nil
	return future
}

// Ended answers Make. It is never stale, since a call that nobody wants is still paid for.
type Ended struct {
	engine.Work
	Ready *Ready
	Lost  model.Usage // of one that did not finish
}

// Handle keeps the reply, or else counts its cost.
func (in Ended) Handle(st *engine.Stepper) error {
	call := Of(st.State).byID(in.ID())
	if in.Ready != nil && call.Streams() {
		st.Emit(ready{Call: call.ID, Ready: *in.Ready})
		return nil
	}
	if in.Ready != nil {
		in.Lost = in.Ready.Reply.Usage
	}
	if in.Lost != (model.Usage{}) {
		st.Emit(lost{in.Lost})
		if gate, isOpen := st.Acceptance(); isOpen { // only its cost changes, so a decision on it still holds
			st.Emit(engine.Drafted{Step: gate.Step, Draft: st.Evidence().Handoff()})
		}
	}
	if call.ID != 0 {
		drop(st, call)
	}
	return nil
}

// PushedBack says that the provider has told a call ahead to wait.
type PushedBack struct{ engine.Work }

// Handle drops a call that nobody needs yet, which must not crowd out those that are needed.
func (in PushedBack) Handle(st *engine.Stepper) error {
	call := Of(st.State).byID(in.ID())
	if call.ID == 0 {
		return engine.ErrStale
	}
	if actual, isDue := st.Call(call.Step); isDue {
		return engine.PushedBack{Work: actual.Work}.Handle(st)
	}
	drop(st, call)
	return nil
}

// Tried answers a CallModel that is Answered, and says whether that was for the very same request.
type Tried struct {
	engine.Work
	Fits bool
}

// Handle gives the step the reply, or has it make its own call.
func (in Tried) Handle(st *engine.Stepper) error {
	step, err := st.Awaiting(in.ID(), engine.Calling)
	call := Of(st.State).Of(step.Name)
	switch {
	case err != nil || call.Ready == nil:
		return engine.ErrStale
	case !in.Fits:
		drop(st, call)
		return nil
	}
	st.Emit(used{call.ID})
	return engine.Replied{Work: in.Work, Reply: call.Ready.Reply, Elapsed: call.Ready.Elapsed}.Handle(st)
}
