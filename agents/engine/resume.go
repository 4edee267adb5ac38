package engine

import (
	"reflect"

	"teamtui/exec/patch"
)

// Resumed is the first input after a stored session is opened.
type Resumed struct {
	Rules       Rules              // if they differ from the stored ones, they also apply to the open gates
	Fingerprint string             // "" when there is no evidence to compare
	Spans       map[int]patch.Span // by run, what commands from before copies removed before a kill
}

func (in Resumed) handle(st *stepper) error {
	if st.Restoring == nil {
		st.interrupt(in.Fingerprint, in.Spans)
	}
	if !reflect.DeepEqual(in.Rules, st.Rules) {
		return SetRules{Rules: in.Rules, Now: true}.handle(st)
	}
	return nil
}

// interrupt ends the runs that the log shows as going on, and compares the evidence with the files.
func (st *stepper) interrupt(fingerprint string, spans map[int]patch.Span) {
	st.interruptCalls("")
	for _, run := range st.ActiveRuns() {
		span, unaccounted := spans[run.ID]
		st.ended(run, Outcome{Ending: Interrupted, Span: span, Unaccounted: unaccounted}, nil)
	}
	if fingerprint != "" {
		st.observe(fingerprint)
		st.refreshAcceptance()
	}
}
