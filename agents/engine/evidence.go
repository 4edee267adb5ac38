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
	Changes  []workspace.Change // the whole job's
	Program  string
	Usage    model.Usage
}

// Evidence is as fresh as the last observation of the workspace.
func (s *State) Evidence() Evidence {
	e := Evidence{Changes: s.teamChanges(), Program: s.Program, Usage: s.Usage()}
	for _, check := range s.Checks {
		// That a repository turns out to have no tests of its own says nothing about the work.
		if result := s.resultOf(check); result.Result != NoTests || !check.Suite || len(check.Command.Criteria) > 0 {
			e.Checks = append(e.Checks, result)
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
		if proof := s.proofOf(check); proof != nil && proof.Outcome.Succeeded() {
			r.ProvesNothing, r.Detail = true, r.Detail+"; proves nothing, since it passed before the change too"
		}
	case o.Verdict.Status == script.NoTests:
		r.Result = NoTests
	case check.Suite && o.Ending == "":
		r.Result, r.Detail = s.againstBaseline(run)
	}
	return r
}

// teamChanges is what the job's handoffs changed, without what the human edited between them.
func (s *State) teamChanges() []workspace.Change {
	var changes []workspace.Change
	index := map[string]int{}
	for _, handoff := range s.jobHandoffs() {
		for _, next := range handoff.Changes {
			i, seen := index[next.Path]
			if !seen {
				index[next.Path], changes = len(changes), append(changes, next)
				continue
			}
			if next.Before != changes[i].After && !next.Deleted {
				if merged, ok := workspace.Merge(next.Before, changes[i].After, next.After); ok {
					next.After = merged
				}
			}
			changes[i].After, changes[i].Deleted = next.After, next.Deleted
		}
	}
	return slices.DeleteFunc(changes, func(c workspace.Change) bool { return c.Created == c.Deleted && c.Before == c.After })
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
	for _, run := range s.runsSince(s.Job.ID) {
		if run.Undoable() && run.Outcome != nil {
			byCommands = append(byCommands, run.Outcome.Changed...)
		}
	}
	for _, p := range s.preparations(s.Job.ID) {
		if p.result == Failed {
			flags = append(flags, fmt.Sprintf("A %s command did not succeed (%s): %s", p.run.Kind, p.run.Outcome.Summary(), titleOf(p.run.Display())))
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
