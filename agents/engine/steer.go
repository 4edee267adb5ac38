package engine

import (
	"reflect"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Stop ends the turn of one role, or with no Role of all, until the human goes on.
type Stop struct {
	Role     string
	Partials Partials
}

func (in Stop) Handle(st *Stepper) error {
	st.CancelCalls(in.Role, in.Partials)
	st.interruptCalls(in.Role)
	for _, step := range st.Team.Steps {
		p := st.Steps[step.Name]
		isAboutToBegin := st.surveys() && step.Role != "" && st.isDue(step)
		isInTurn := p.Phase == Calling || p.Phase == Staging || isAboutToBegin
		if isInTurn && !p.IsHalted() && (in.Role == "" || in.Role == step.Role) || in.Role == "" && st.isKindAtWork(step) {
			st.stopTurn(step, turnStopped.With())
		}
	}
	for i := range kinds {
		if stop := kinds[i].Stop; stop != nil {
			stop(st, in.Role)
		}
	}
	return nil
}

// Continue goes on with whatever was stopped, failed or handed back. It doubles a cap that has been reached.
type Continue struct{ KeepCaps bool }

func (in Continue) Handle(st *Stepper) error {
	if !in.KeepCaps && len(st.Halts()) > 0 {
		st.raiseCaps()
	}
	st.GoOn()
	return nil
}

// GoOn lifts every halt.
func (st *Stepper) GoOn() { st.GoOnWith("") }

// GoOnWith lifts the halts of one role or, with "", of all.
func (st *Stepper) GoOnWith(role string) {
	for _, step := range st.Team.Steps {
		if st.Steps[step.Name].IsHalted() && (role == "" || step.Role == role) {
			st.Emit(continued{Step: step.Name})
		}
	}
}

// Resumed is the first input after a stored session is opened.
type Resumed struct {
	Rules       Rules              // if they differ from the stored ones, they also apply to the open gates
	Fingerprint string             // "" when there is no evidence to compare
	Spans       map[int]patch.Span // by run, what commands from before copies removed before a kill
}

func (in Resumed) Handle(st *Stepper) error {
	if st.Restoring == nil {
		st.interrupt(in.Fingerprint, in.Spans)
	}
	if !reflect.DeepEqual(in.Rules, st.Rules) {
		return SetRules{Rules: in.Rules, Now: true}.Handle(st)
	}
	return nil
}

// interrupt ends the runs that the log shows as going on, and compares the evidence with the files.
func (st *Stepper) interrupt(fingerprint string, spans map[int]patch.Span) {
	st.interruptCalls("")
	for _, run := range st.ActiveRuns() {
		span, unaccounted := spans[run.ID]
		st.ended(run, record.Outcome{Ending: record.Interrupted, Span: span, Unaccounted: unaccounted}, nil)
	}
	if fingerprint != "" {
		st.observe(fingerprint)
		st.RefreshAcceptance()
	}
}

// Note tells the human something that the caller has met with.
type Note struct{ Notice notice.Notice }

func (in Note) Handle(st *Stepper) error {
	st.Notify(team.Step{}, in.Notice)
	return nil
}
