package checks

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/script"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

func addEvidence(s *engine.State, e *record.Evidence) {
	own := stateOf(s)
	for _, c := range own.Checks {
		if !isEmptySuite(s, c) {
			e.Checks = append(e.Checks, resultOf(s, c))
		}
	}
	e.Passed = len(e.Checks) > 0 && !slices.ContainsFunc(e.Checks, func(c record.CheckResult) bool { return !c.Result.OK() })
	for _, criterion := range own.Criteria {
		e.Criteria = append(e.Criteria, resultFor(criterion, e.Checks))
	}
	e.Left, e.Flags = leftByChecks(s), append(e.Flags, flags(s, e.Changes)...)
	hasFailed := slices.ContainsFunc(preparations(s, s.Job.ID), func(p preparation) bool { return p.result == record.Failed })
	isUnchecked := len(own.Checks) > 0 && !e.Passed && slices.ContainsFunc(s.JobHandoffs(), record.Handoff.Acts)
	e.Doubtful = e.Doubtful || hasFailed || isUnchecked
}

// isEmptySuite reports whether the repository turns out to have no tests of its own, before or
// after the change. That says nothing about the work.
func isEmptySuite(s *engine.State, c check) bool {
	ranNoTests := func(run *record.Run) bool { return run != nil && run.Outcome.Verdict.Status == verdict.NoTests }
	run := s.Run(c.Run)
	return !c.claims() && ranNoTests(run) && ranNoTests(baselineOf(s, run))
}

func resultOf(s *engine.State, c check) record.CheckResult {
	run := s.Run(c.Run)
	if run == nil {
		return record.CheckResult{Command: c.Command, Result: record.NotRun}
	}
	o := run.Outcome
	r := record.CheckResult{Command: c.Command, Result: record.Failed, Detail: o.Summary(), Output: o.Text}
	rewritten := slices.DeleteFunc(slices.Clone(o.Changed), func(path string) bool { return !project.IsSource(path) })
	switch {
	case len(o.Touched) > 0:
		r.Result, r.Detail = record.Void, "the check changed an approved test"
	case o.Ending != "" && o.Ending != record.TimedOut:
		r.Result = record.NotRun
	case len(rewritten) > 0 && o.Succeeded() && !c.Suite: // the repository's own tests may generate or format code
		r.Result, r.Detail = record.Void, "the check itself changed "+phrase.Listed(rewritten)
	case o.RanOn != s.Fingerprint:
		r.Result, r.Detail = record.Stale, "files changed after it ran"
	case o.Succeeded():
		r.Result = record.Passed
		if proof := proofOf(s, c); proof != nil && proof.Outcome.Succeeded() {
			r.ProvesNothing, r.Detail = true, r.Detail+"; proves nothing, since it passed before the change too"
		}
	case o.Verdict.Status == verdict.NoTests && c.claims():
		r.Result = record.NoTests
	case c.Suite && o.Ending == "":
		r.Result, r.Detail = againstBaseline(s, run)
		if r.Result == record.NoNewFailures && c.claims() {
			r.Result = record.Failed // a test that failed before may be the very one that the request is about
		}
	}
	return r
}

func resultFor(criterion reply.Criterion, checks []record.CheckResult) record.CriterionResult {
	r := record.CriterionResult{Criterion: criterion, Result: record.NoCheck}
	for i, c := range checks {
		if slices.ContainsFunc(c.Command.Criteria, func(id string) bool { return strings.EqualFold(id, criterion.ID) }) {
			r.Checks = append(r.Checks, i)
			if r.Result == record.NoCheck || r.Result.OK() {
				r.Result = c.Result
			}
		}
	}
	return r
}

// againstBaseline tells a suite's failures that were there before from new ones.
func againstBaseline(s *engine.State, run *record.Run) (result record.Result, detail string) {
	baseline := baselineOf(s, run)
	if baseline == nil || baseline.Outcome.Succeeded() || baseline.Outcome.Verdict.Status != verdict.Failed {
		return record.Failed, run.Outcome.Summary()
	}
	old, fresh, sure := verdict.Compare(baseline.Outcome.Verdict, run.Outcome.Verdict)
	before := fmt.Sprintf("%s failed before the change too: %s", phrase.Count(len(old), "test"), phrase.Listed(old))
	switch {
	case len(fresh) > 0 && len(old) > 0:
		return record.Failed, "new failures: " + phrase.Listed(fresh) + "; " + before
	case len(fresh) > 0:
		return record.Failed, "new failures: " + phrase.Listed(fresh)
	case sure && len(old) > 0:
		return record.NoNewFailures, before
	}
	return record.FailedBefore, "it failed before the change too, so a new failure could be hiding"
}

// flags lists what could make passing checks mean less than they seem to.
func flags(s *engine.State, changes []patch.Change) []string {
	var flags, tests, configuration []string
	for _, change := range changes {
		if script.IsTestConfig(change.Path) {
			configuration = append(configuration, change.Path)
		} else if !change.Created && script.IsTest(change.Path) {
			tests = append(tests, change.Path)
		}
	}
	for _, flag := range []struct {
		text  string
		paths []string
	}{
		{"The team changed existing tests: %s.", tests},
		{"The team changed what can configure how tests run: %s.", configuration},
		{"A command changed the approved test %s in the workspace.", touchedInWorkspace(s)},
	} {
		if len(flag.paths) > 0 {
			flags = append(flags, fmt.Sprintf(flag.text, phrase.Listed(flag.paths)))
		}
	}
	if len(stateOf(s).Servers) > 0 && s.Job.Overview != nil && s.Job.Overview.Files > 0 && len(stateOf(s).Checks) > 0 {
		flags = append(flags, "New checks were not tried on the old code, since the server has the new.")
	}
	for _, p := range preparations(s, s.Job.ID) {
		if p.result == record.Failed {
			flags = append(flags, fmt.Sprintf("A %s command did not succeed (%s): %s", p.run.Kind, p.run.Outcome.Summary(), phrase.Title(p.run.Display())))
		}
	}
	return flags
}

// touchedInWorkspace finds something only in a session from before copies, whose commands could reach the real tests.
func touchedInWorkspace(s *engine.State) (paths []string) {
	for _, run := range s.RunsSince(s.Job.ID) {
		if run.Copy == "" && run.Outcome != nil {
			paths = append(paths, run.Outcome.Touched...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
