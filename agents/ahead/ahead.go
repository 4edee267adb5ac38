// Package ahead makes a step's model call before the approval that leads to it. The screen and the
// manual call that a draft ahead. It changes no conversation until the flow itself comes to the same call.
package ahead

import (
	"encoding/json"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

func init() {
	engine.Register(engine.Kind{
		State:   State{},
		Events:  map[string]engine.Event{"draft_began": began{}, "draft_ready": ready{}, "draft_used": used{}, "draft_dropped": dropped{}, "draft_lost": lost{}},
		Observe: observe, Settle: lookAhead, Effects: effects, Stop: stop,
		Steps:    []engine.Hooks{{IsPaidFor: isPaidFor, IsUnderWay: isUnderWay, Call: offerReply}},
		Services: []engine.Service{engine.Shows(showSpending)},
	})
}

// lookAhead drops the calls that the flow will not come to, and begins those that it would
// come to by approvals alone. A gate gets one call of each step, whatever becomes of that.
func lookAhead(st *engine.Stepper) {
	own := Of(st.State)
	if !st.Rules.DraftAhead && len(own.Calls) == 0 || st.Restoring != nil {
		return
	}
	foreseen := foreseenCalls(st)
	for _, call := range own.Calls {
		isForeseen := slices.ContainsFunc(foreseen, func(next began) bool { return next.Call.Key == call.Key })
		// The runner may still add to the real call, so only it can tell whether a finished one fits.
		actual, isDue := st.Call(call.Step)
		isForAnother := isDue && call.Streams() && keyOf(st.State, actual) != call.Key
		if isForAnother || !isDue && !isForeseen {
			drop(st, call)
		}
	}
	for _, next := range foreseen {
		gate, isOpen := st.Gate(next.Gate)
		isNew := isOpen && !slices.Contains(own.Made, made{gate.ID, next.Call.Step}) && own.Of(next.Call.Step).ID == 0
		// After a rewind nothing is paid for until the human goes on.
		if isNew && gate.Version > st.Branch && !st.AtCap() && len(st.Calling(next.Call.Role)) == 0 {
			st.Emit(next)
		}
	}
}

func foreseenCalls(st *engine.Stepper) (calls []began) {
	if !st.Rules.DraftAhead {
		return nil
	}
	future, gates := st.Foresee()
	for _, step := range future.Calling("") {
		if call, _ := future.Call(step.Name); call.ID() > st.Seq {
			calls = append(calls, began{Gate: gates[step.Name], Call: Call{Step: step.Name, Role: step.Role, Key: keyOf(future, call)}})
		}
	}
	return calls
}

// drop has a step that was waiting for the call make its own, if the caps allow.
func drop(st *engine.Stepper, call Call) {
	st.Emit(dropped{call.ID})
	if _, isDue := st.Call(call.Step); isDue {
		st.Emit(engine.PhaseEntered{Step: call.Step, Phase: engine.Calling})
		st.Advance()
	}
}

func stop(st *engine.Stepper, role string) {
	for _, call := range Of(st.State).Calls {
		if role == "" || role == call.Role {
			drop(st, call)
		}
	}
}

func isPaidFor(s *engine.State, step team.Step) bool { return Of(s).Of(step.Name).ID != 0 }

func isUnderWay(s *engine.State, step team.Step) bool { return Of(s).Of(step.Name).Streams() }

func offerReply(s *engine.State, step team.Step, call *engine.CallModel) {
	if ready := Of(s).Of(step.Name).Ready; ready != nil {
		call.Answered = ready.Request
	}
}

func keyOf(s *engine.State, call engine.CallModel) string {
	return Digest(call.Request, call.Tools, s.Models[call.Role.Name], s.Models[call.Role.Like])
}

// Digest names the parts of a request. It is the same after they have been through the log.
func Digest(parts ...any) string {
	data, _ := json.Marshal(parts) // requests are stored and sent as JSON
	return patch.Hash(string(data))
}
