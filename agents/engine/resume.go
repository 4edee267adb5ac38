package engine

import (
	"reflect"

	"teamtui/exec/checkpoint"
	"teamtui/exec/workspace"
)

// Resumed is the first input after a stored session is opened.
type Resumed struct {
	Rules    Rules                   // if they differ from the stored ones, they also apply to the open gates
	Snapshot workspace.Snapshot      // nil when there is no evidence to compare
	Spans    map[int]checkpoint.Span // by run, what is known of the work of interrupted commands
}

func (in Resumed) handle(st *stepper) error {
	if st.Restoring == nil {
		st.interrupt(in.Snapshot, in.Spans)
	}
	if !reflect.DeepEqual(in.Rules, st.Rules) {
		return SetRules{Rules: in.Rules, Now: true}.handle(st)
	}
	return nil
}

// interrupt ends the runs that the log shows as going on, and compares the evidence with the files.
func (st *stepper) interrupt(now workspace.Snapshot, spans map[int]checkpoint.Span) {
	st.interruptCalls("")
	for _, run := range st.ActiveRuns() {
		if run.Undoable() && now != nil {
			st.suspectKeptFiles(now)
		}
		span, unaccounted := spans[run.ID]
		st.ended(run, Outcome{Ending: Interrupted, Span: span, Unaccounted: unaccounted})
	}
	if now != nil {
		st.observe(now, nil, nil)
		st.refreshAcceptance()
	}
}
