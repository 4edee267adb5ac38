package engine

import (
	"encoding/json"
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Ahead holds the model calls that are made before the approval that leads to them.
// They change no conversation until the flow itself comes to the same call.
type Ahead struct {
	Drafts  []Draft     `json:"-"`                // neither used nor dropped yet; at most one for a step
	Used    model.Usage `json:"used,omitzero"`    // which is part of the roles' usage
	Dropped model.Usage `json:"dropped,omitzero"` // which is not
}

// Draft is one such call.
type Draft struct {
	ID    int         `json:"-"`
	Step  string      `json:"step"`
	Role  string      `json:"role"`
	Key   string      `json:"key"` // of the call that was foreseen
	Ready *ReadyDraft `json:"-"`   // nil while it streams
}

// Of returns a step's draft, or the zero Draft.
func (a Ahead) Of(step string) Draft {
	return a.find(func(draft Draft) bool { return draft.Step == step })
}

func (a Ahead) byID(id int) Draft { return a.find(func(draft Draft) bool { return draft.ID == id }) }

func (a Ahead) find(matches func(Draft) bool) Draft {
	if i := slices.IndexFunc(a.Drafts, matches); i >= 0 {
		return a.Drafts[i]
	}
	return Draft{}
}

// Streams reports whether the draft is still being written.
func (d Draft) Streams() bool { return d.ID != 0 && d.Ready == nil }

// Streams reports whether a draft is still being written. That does not make the state Busy.
func (a Ahead) Streams() bool { return slices.ContainsFunc(a.Drafts, Draft.Streams) }

// Spent is the usage of all drafts.
func (a Ahead) Spent() model.Usage { return addUsage(a.Used, a.unused()) }

func (a Ahead) unused() model.Usage {
	total := a.Dropped
	for _, draft := range a.Drafts {
		if draft.Ready != nil {
			total = addUsage(total, draft.Ready.Reply.Usage)
		}
	}
	return total
}

// lookAhead drops the drafts that the flow will not come to, and begins those that it would
// come to by approvals alone. A gate gets one draft of each step, whatever becomes of that.
func (st *Stepper) lookAhead() {
	if !st.Rules.DraftAhead && len(st.Ahead.Drafts) == 0 || st.Restoring != nil {
		return
	}
	foreseen := st.foreseenCalls()
	for _, draft := range st.Ahead.Drafts {
		isForeseen := slices.ContainsFunc(foreseen, func(next draftBegan) bool { return next.Draft.Key == draft.Key })
		// The caller may still add to the real call, so only it can tell whether a finished draft fits.
		call, isDue := st.Call(draft.Step)
		isForAnotherCall := isDue && draft.Streams() && st.keyOf(call) != draft.Key
		if isForAnotherCall || !isDue && !isForeseen {
			st.dropDraft(draft)
		}
	}
	for _, next := range foreseen {
		gate, open := st.Gate(next.Gate)
		isNew := open && !slices.Contains(gate.Drafted, next.Draft.Step) && st.Ahead.Of(next.Draft.Step).ID == 0
		// After a rewind nothing is paid for until the human goes on.
		if isNew && gate.Version > st.Branch && !st.AtCap() && len(st.calling(next.Draft.Role)) == 0 {
			st.Emit(next)
		}
	}
}

// dropDraft has a step that was waiting for the draft make its own call, if the caps allow.
func (st *Stepper) dropDraft(draft Draft) {
	st.Emit(draftDropped{Draft: draft.ID})
	if _, isDue := st.Call(draft.Step); isDue {
		st.Emit(PhaseEntered{Step: draft.Step, Phase: Calling})
		st.advance()
	}
}

func (s *State) foreseenCalls() (calls []draftBegan) {
	if !s.Rules.DraftAhead {
		return nil
	}
	future, gates := foresee(s.clone(true))
	for _, step := range future.calling("") {
		if call, _ := future.Call(step.Name); call.ID() > s.Seq {
			calls = append(calls, draftBegan{Gate: gates[step.Name], Draft: Draft{Step: step.Name, Role: step.Role, Key: future.keyOf(call)}})
		}
	}
	return calls
}

// foresee takes a copy of a state past its open gates, oldest first, as if each were approved
// and its files written. It also gives the gate that leads to each step's call.
//
// A question is likelier to be answered than handed on, and the cost that acceptance shows must stand.
func foresee(future *State) (*State, map[string]string) {
	st, gates := &Stepper{State: future, since: future.Seq}, map[string]string{}
	st.assumeWritten()
	for _, gate := range slices.Clone(st.Gates) {
		if _, open := st.Gate(gate.ID); !open || !gate.endsStep() {
			continue
		}
		before := st.Seq
		st.pass(gate, byApproval)
		st.advance()
		st.assumeWritten()
		for _, step := range st.calling("") {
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
			st.advance()
		}
	}
}

func (s *State) keyOf(call CallModel) string {
	return Digest(call.Request, call.Tools, s.Models[call.Role.Name], s.Models[call.Role.Like])
}

// Digest names the parts of a request. It is the same after they have been through the log.
func Digest(parts ...any) string {
	data, _ := json.Marshal(parts) // requests are stored and sent as JSON
	return patch.Hash(string(data))
}

// DraftAhead asks for a draft. DraftEnded answers it, even if it is cancelled.
type DraftAhead struct {
	Work
	Step string
	from *State
}

// Foreseen is the state in which the step makes the call that is to be drafted. It is never stored.
func (d DraftAhead) Foreseen() *State {
	future := d.from.clone(false)
	if _, isDue := future.Call(d.Step); !isDue {
		foresee(future)
	}
	future.Rules.DraftAhead, future.Ahead.Drafts = false, nil
	return future
}

// DraftEnded answers DraftAhead. It is never stale, since a draft that nobody wants is still paid for.
type DraftEnded struct {
	Work
	Ready *ReadyDraft
	Lost  model.Usage // of one that did not finish
}

func (in DraftEnded) Handle(st *Stepper) error {
	draft := st.Ahead.byID(in.ID())
	if in.Ready != nil && draft.Streams() {
		st.Emit(draftReady{Draft: draft.ID, Ready: *in.Ready})
		return nil
	} else if in.Ready != nil {
		in.Lost = in.Ready.Reply.Usage
	}
	if in.Lost != (model.Usage{}) {
		st.Emit(draftLost{in.Lost})
		if gate, open := st.Acceptance(); open { // only its cost changes, so a decision on it still holds
			st.Emit(Drafted{Step: gate.Step, Draft: st.Evidence().Handoff()})
		}
	}
	if draft.ID != 0 {
		st.dropDraft(draft)
	}
	return nil
}

// DraftTried answers a CallModel that has a Draft, and says whether that was made with the very same request.
type DraftTried struct {
	Work
	Fits bool
}

func (in DraftTried) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Calling)
	draft := st.Ahead.Of(step.Name)
	switch {
	case err != nil || draft.Ready == nil:
		return ErrStale
	case in.Fits:
		st.Emit(draftUsed{Draft: draft.ID})
		st.Emit(replied{Step: step.Name, Reply: draft.Ready.Reply, Elapsed: draft.Ready.Elapsed})
	default:
		st.dropDraft(draft)
	}
	return nil
}

// hasDraft reports whether the step's call is paid for already, so that no cap holds it up.
func (s *State) hasDraft(step team.Step) bool { return s.Ahead.Of(step.Name).ID != 0 }
