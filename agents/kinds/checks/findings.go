package checks

import (
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
)

// What showed a finding becomes a check once the finding goes to be fixed. A crash's steps stay for the
// session. A reviewer's shell command may be wrong, so it stays for the job, and its failure starts no fix.

type findingKept struct {
	Command reply.Command `json:"command"`
}

func (e findingKept) Apply(s *engine.State) {
	own := stateOf(s)
	own.Checks = append(own.Checks, check{Command: e.Command, Job: s.Job.ID, OfFinding: true})
}

func keep(st *engine.Stepper, order orders.KeepCheck) error {
	if stateOf(st.State).indexOf(order.Command.Script) < 0 {
		st.Emit(findingKept(order))
	}
	return nil
}

func (c check) newRun() record.Run {
	return record.Run{Kind: record.CheckRun, Command: c.Command, OfFinding: c.OfFinding}
}

// endsWithJob also holds for steps that the accepted program no longer takes.
func endsWithJob(s *engine.State, c check) bool {
	run := s.Run(c.Run)
	return c.isLent() || c.OfFinding && (!c.Command.Builtin || run != nil && isUnfit(run.Outcome))
}

func isUnfit(o *record.Outcome) bool { return o.Use != nil && o.Use.IsUnfit }

func resultOfFinding(s *engine.State, o *record.Outcome, r *record.CheckResult) {
	switch {
	case o.Ending != "" && o.Ending != record.TimedOut:
		r.Result = record.NotRun
	case o.RanOn != s.Fingerprint:
		r.Result, r.Detail = record.Stale, "files changed after it ran"
	case isUnfit(o):
		r.Result = record.Unproven
	case o.Succeeded():
		r.Result = record.Passed
	}
}

// isForReviewer reports a result that the engineer cannot be sure to mend.
func isForReviewer(r record.CheckResult) bool {
	return r.OfFinding && (r.Result == record.Unproven || r.Result == record.NotRun || r.Result == record.Failed && !r.Command.Builtin)
}
