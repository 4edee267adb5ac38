package ahead

import (
	"slices"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/model"
)

// State holds a session's calls ahead.
type State struct {
	Calls   []Call      // neither used nor dropped yet; at most one for a step
	Made    []made      // for the gates that are open
	Used    model.Usage // which is part of the roles' usage
	Dropped model.Usage // which is not
}

type made struct{ Gate, Step string }

// Of must not be changed.
func Of(s *engine.State) *State { return engine.Part[State](s) }

// Call is one call ahead.
type Call struct {
	ID    int    `json:"-"`
	Step  string `json:"step"`
	Role  string `json:"role"`
	Key   string `json:"key"` // of the call that was foreseen
	Ready *Ready `json:"-"`   // nil while it streams
}

// Ready is the reply to a call that has finished.
type Ready struct {
	Request string        `json:"request"` // the Digest of what was sent, and where
	Reply   model.Reply   `json:"reply"`
	Elapsed time.Duration `json:"elapsed,omitempty"`
}

// Streams reports whether its reply is still being written.
func (c Call) Streams() bool { return c.ID != 0 && c.Ready == nil }

// Of returns a step's call, or the zero Call.
func (a *State) Of(step string) Call {
	return a.find(func(call Call) bool { return call.Step == step })
}

func (a *State) byID(id int) Call { return a.find(func(call Call) bool { return call.ID == id }) }

func (a *State) find(matches func(Call) bool) Call {
	if i := slices.IndexFunc(a.Calls, matches); i >= 0 {
		return a.Calls[i]
	}
	return Call{}
}

// Streams reports whether any does. That does not make a session Busy.
func (a *State) Streams() bool { return slices.ContainsFunc(a.Calls, Call.Streams) }

// Spent is the usage of all calls ahead.
func (a *State) Spent() model.Usage { return a.Used.Plus(a.unused()) }

func (a *State) unused() model.Usage {
	total := a.Dropped
	for _, call := range a.Calls {
		if call.Ready != nil {
			total = total.Plus(call.Ready.Reply.Usage)
		}
	}
	return total
}

func showSpending(s *engine.State) engine.SpentAhead {
	return engine.SpentAhead{Used: Of(s).Used, Unused: Of(s).unused()}
}

// take leaves the list of before as it was, since a caller may be going through it.
func (a *State) take(id int) Call {
	taken := a.byID(id)
	a.Calls = slices.DeleteFunc(slices.Clone(a.Calls), func(call Call) bool { return call.ID == id })
	return taken
}

func observe(s *engine.State, event engine.Event) {
	if e, isRewind := event.(engine.Rewound); isRewind {
		own := Of(s)
		own.Calls, own.Used, own.Dropped = nil, e.Ahead.Used, e.Ahead.Unused
	}
}

type began struct {
	Gate string `json:"gate"`
	Call Call   `json:"draft"`
}

func (e began) Apply(s *engine.State) {
	own := Of(s)
	own.Made = slices.DeleteFunc(own.Made, func(m made) bool {
		_, isOpen := s.Gate(m.Gate)
		return !isOpen
	})
	e.Call.ID = s.Seq
	own.Calls, own.Made = append(own.Calls, e.Call), append(own.Made, made{e.Gate, e.Call.Step})
}

type ready struct {
	Call  int   `json:"draft"`
	Ready Ready `json:"ready"`
}

func (e ready) Apply(s *engine.State) {
	own := Of(s)
	call := own.take(e.Call)
	call.Ready = &e.Ready
	own.Calls = append(own.Calls, call)
}

// used is followed by the reply, which brings the usage to its role.
type used struct {
	Call int `json:"draft"`
}

func (e used) Apply(s *engine.State) {
	own := Of(s)
	own.Used = own.Used.Plus(own.take(e.Call).Ready.Reply.Usage)
}

type dropped struct {
	Call int `json:"draft"`
}

func (e dropped) Apply(s *engine.State) {
	if ready := Of(s).take(e.Call).Ready; ready != nil {
		lost{ready.Reply.Usage}.Apply(s)
	}
}

// lost is the usage of a call that was dropped before it was ready.
type lost struct {
	Usage model.Usage `json:"usage"`
}

func (e lost) Apply(s *engine.State) { Of(s).Dropped = Of(s).Dropped.Plus(e.Usage) }
