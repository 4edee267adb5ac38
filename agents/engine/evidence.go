package engine

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/script"
)

// Result is what a check says about today's files.
type Result string

// The results.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	NoTests Result = "no tests"
	Void    Result = "void"  // it changed an approved test, or the code that it was to check
	Stale   Result = "stale" // files changed after it ran
	NotRun  Result = "not run"
	NoCheck Result = "no check"

	NoNewFailures Result = "no new failures"   // the repository's tests, of which some failed before too
	FailedBefore  Result = "failed before too" // the same, where old and new failures cannot be told apart
)

// OK reports whether the result counts as a pass.
func (r Result) OK() bool { return r == Passed || r == NoNewFailures }

// CheckResult is one check and its latest result.
type CheckResult struct {
	Command       reply.Command
	Result        Result
	Detail        string
	Output        string
	ProvesNothing bool // it is new, and passed before the change too
}

// CriterionResult is one acceptance criterion, with the worst result among its checks.
type CriterionResult struct {
	reply.Criterion
	Result Result
	Checks []int // indexes into Evidence.Checks
}

// Evidence is all that the human accepts the work on.
type Evidence struct {
	Passed   bool // there is a check, and all passed on today's files
	Criteria []CriterionResult
	Checks   []CheckResult
	Flags    []string
	Review   string
	Changes  []patch.Change // the whole job's
	Left     []string       // what the checks, a server or the program wrote in their copy
	Notebook string
	Program  string
	Usage    model.Usage
}

// Evidence is as fresh as the last observation of the workspace.
func (s *State) Evidence() Evidence {
	e := Evidence{Changes: s.changesSince(s.Job.ID), Left: s.leftByChecks(), Notebook: s.Notebook, Program: s.Program, Usage: s.Usage()}
	for _, check := range s.Checks {
		if !s.isEmptySuite(check) {
			e.Checks = append(e.Checks, s.resultOf(check))
		}
	}
	e.Passed = len(e.Checks) > 0 && !slices.ContainsFunc(e.Checks, func(check CheckResult) bool { return !check.Result.OK() })
	for _, criterion := range s.Criteria {
		e.Criteria = append(e.Criteria, e.resultFor(criterion))
	}
	for _, need := range s.Team.StepOfKind(team.Acceptance).Needs {
		if step := s.Team.Step(need); step.Role != "" && !step.Stages() {
			e.Review = paragraphs(e.Review, s.lastHandoff(need).Prose)
		}
	}
	e.Flags = s.flags(e.Changes)
	return e
}

// isEmptySuite reports whether the repository turns out to have no tests of its own, before or
// after the change. That says nothing about the work.
func (s *State) isEmptySuite(check Check) bool {
	ranNoTests := func(run *Run) bool { return run != nil && run.Outcome.Verdict.Status == script.NoTests }
	run := s.Run(check.Run)
	return !check.claims() && ranNoTests(run) && ranNoTests(s.baselineOf(run))
}

func (s *State) resultOf(check Check) CheckResult {
	run := s.Run(check.Run)
	if run == nil {
		return CheckResult{Command: check.Command, Result: NotRun}
	}
	o := run.Outcome
	r := CheckResult{Command: check.Command, Result: Failed, Detail: o.Summary(), Output: o.Text}
	rewritten := slices.DeleteFunc(slices.Clone(o.Changed), func(path string) bool { return !project.IsSource(path) })
	switch {
	case len(o.Touched) > 0:
		r.Result, r.Detail = Void, "the check changed an approved test"
	case o.Ending != "" && o.Ending != TimedOut:
		r.Result = NotRun
	case len(rewritten) > 0 && o.Succeeded() && !check.Suite: // the repository's own tests may generate or format code
		r.Result, r.Detail = Void, "the check itself changed "+listed(rewritten)
	case o.RanOn != s.Fingerprint:
		r.Result, r.Detail = Stale, "files changed after it ran"
	case o.Succeeded():
		r.Result = Passed
		if proof := s.proofOf(check); proof != nil && proof.Outcome.Succeeded() {
			r.ProvesNothing, r.Detail = true, r.Detail+"; proves nothing, since it passed before the change too"
		}
	case o.Verdict.Status == script.NoTests && check.claims():
		r.Result = NoTests
	case check.Suite && o.Ending == "":
		r.Result, r.Detail = s.againstBaseline(run)
		if r.Result == NoNewFailures && check.claims() {
			r.Result = Failed // a test that failed before may be the very one that the request is about
		}
	}
	return r
}

func (e Evidence) resultFor(criterion reply.Criterion) CriterionResult {
	r := CriterionResult{Criterion: criterion, Result: NoCheck}
	for i, check := range e.Checks {
		if slices.ContainsFunc(check.Command.Criteria, func(id string) bool { return strings.EqualFold(id, criterion.ID) }) {
			r.Checks = append(r.Checks, i)
			if r.Result == NoCheck || r.Result.OK() {
				r.Result = check.Result
			}
		}
	}
	return r
}

func listed(paths []string) string {
	const most = 8
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
