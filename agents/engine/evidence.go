package engine

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/script"
	"teamtui/exec/workspace"
)

// Result is what a check says about today's files.
type Result string

// The results.
const (
	Passed  Result = "passed"
	Failed  Result = "failed"
	NoTests Result = "no tests"
	Void    Result = "void"  // a command changed an approved test
	Stale   Result = "stale" // files changed after it ran
	NotRun  Result = "not run"
	NoCheck Result = "no check"
)

// CheckResult is one check and its latest result.
type CheckResult struct {
	Command reply.Command
	Result  Result
	Detail  string
	Output  string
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
	Changes  []workspace.Change // the whole job's
	Program  string
	Usage    model.Usage
}

// Evidence is as fresh as the last observation of the workspace.
func (s *State) Evidence() Evidence {
	e := Evidence{Passed: len(s.Checks) > 0, Program: s.Program, Usage: s.Usage()}
	for _, check := range s.Checks {
		result := s.resultOf(check)
		e.Checks, e.Passed = append(e.Checks, result), e.Passed && result.Result == Passed
	}
	for _, criterion := range s.Criteria {
		e.Criteria = append(e.Criteria, e.resultFor(criterion))
	}
	for _, path := range s.Watched() {
		if file := s.Files[path]; file.Handoff > s.Job.ID && (file.Created || file.Before != file.After) {
			e.Changes = append(e.Changes, file.Change)
		}
	}
	for _, need := range s.Team.StepOfKind(team.Acceptance).Needs {
		if step := s.Team.Step(need); step.Role != "" && !step.Stages() {
			e.Review = paragraphs(e.Review, s.lastHandoff(need).Prose)
		}
	}
	e.Flags = s.flags(e.Changes)
	return e
}

func (s *State) resultOf(check Check) CheckResult {
	run := s.Run(check.Run)
	if run == nil {
		return CheckResult{Command: check.Command, Result: NotRun}
	}
	o := run.Outcome
	r := CheckResult{Command: check.Command, Result: Failed, Detail: o.Summary(), Output: o.Text}
	switch {
	case len(s.Tampered) > 0 || len(o.Touched) > 0:
		r.Result, r.Detail = Void, "a command changed an approved test"
	case o.Ending != "" && o.Ending != TimedOut:
		r.Result = NotRun
	case len(o.Changed) > 0 && o.Succeeded():
		r.Result, r.Detail = Stale, "the check itself changed "+listed(o.Changed)
	case o.RanOn != s.Fingerprint && len(o.Changed) == 0:
		r.Result, r.Detail = Stale, "files changed after it ran"
	case o.Succeeded():
		r.Result = Passed
	case o.Verdict.Status == script.NoTests:
		r.Result = NoTests
	}
	return r
}

func (e Evidence) resultFor(criterion reply.Criterion) CriterionResult {
	r := CriterionResult{Criterion: criterion, Result: NoCheck}
	for i, check := range e.Checks {
		if slices.ContainsFunc(check.Command.Criteria, func(id string) bool { return strings.EqualFold(id, criterion.ID) }) {
			r.Checks = append(r.Checks, i)
			if r.Result == NoCheck || r.Result == Passed {
				r.Result = check.Result
			}
		}
	}
	return r
}

// flags lists what could make passing checks mean less than they seem to.
func (s *State) flags(changes []workspace.Change) []string {
	var flags []string
	if len(s.Tampered) > 0 {
		flags = append(flags, s.tamperingNotice())
	}
	for _, change := range changes {
		if script.IsTestConfig(change.Path) {
			flags = append(flags, fmt.Sprintf("The team wrote %s, which can configure how tests run.", change.Path))
		} else if !change.Created && script.IsTest(change.Path) {
			flags = append(flags, fmt.Sprintf("The team changed the existing test %s.", change.Path))
		}
	}
	var byCommands []string
	for _, run := range s.finalRuns(s.Job.ID, func(run *Run) bool { return run.Step != "" }) {
		byCommands = append(byCommands, run.Outcome.Changed...)
		if run.Kind == SetUpRun && !run.Outcome.Succeeded() {
			flags = append(flags, fmt.Sprintf("A set-up command did not succeed (%s): %s", run.Outcome.Summary(), titleOf(run.Command.Script)))
		}
	}
	slices.Sort(byCommands)
	byCommands = slices.Compact(byCommands)
	if tests := slices.DeleteFunc(slices.Clone(byCommands), func(path string) bool { return !script.IsTest(path) && !script.IsTestConfig(path) }); len(tests) > 0 {
		flags = append(flags, "Commands changed tests or their configuration: "+listed(tests)+".")
	}
	if len(byCommands) > 0 {
		flags = append(flags, "Commands changed files that the diff does not show: "+listed(byCommands)+".")
	}
	return flags
}

func listed(paths []string) string {
	const most = 8
	if len(paths) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(paths[:most], ", "), len(paths)-most)
	}
	return strings.Join(paths, ", ")
}
