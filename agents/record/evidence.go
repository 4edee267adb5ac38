package record

import (
	"fmt"
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/reply"
	"teamtui/exec/patch"
	"teamtui/exec/picture"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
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
	TestsGone     Result = "tests gone"        // the same, of which some no longer run, until the human allows that
	Flaky         Result = "flaky"             // a check for the request that failed, and then passed on the same files

	Unproven Result = "unproven"         // a criterion whose tests pass, but none was seen to fail
	ToJudge  Result = "for you to judge" // a criterion that only a person can judge
	Ticked   Result = "ticked"           // and the human has
)

// OK reports whether the result counts as a pass.
func (r Result) OK() bool { return r == Passed || r == NoNewFailures || r == Ticked }

// CheckResult is one check and its latest result.
type CheckResult struct {
	Command reply.Command
	Result  Result
	Detail  string
	Output  string
	// OfFinding marks a check that showed a finding of the review.
	OfFinding bool

	Skipped []verdict.Test
	Flaky   []string // tests that both failed and passed on today's files
	Gone    []string // tests that passed before the change and no longer run, allowed or not
	Allowed []string // those of them that the human has let go
}

// CriterionResult is one acceptance criterion, with the worst result among its checks.
type CriterionResult struct {
	reply.Criterion
	Result Result
	Detail string // what is missing
	Checks []int  // indexes into Evidence.Checks
	Tests  []Test // its own
	Seen   *Sighting
}

// Test is one of a criterion's tests.
type Test struct {
	verdict.Test
	Line int // where File declares it, or 0
}

// Evidence is all that the human accepts the work on.
type Evidence struct {
	Passed      bool // there is a check, nothing newly fails on today's files, and every testable criterion has passed
	HasFindings bool // of a linter, a type checker or a parser
	Doubtful    bool // something failed, so that even a job of one gate needs its acceptance
	Criteria    []CriterionResult
	Checks      []CheckResult
	Pages       *Pages // nil if the job changed none
	Gaps        []Gap  // what the tests miss: a warning, which fails nothing
	MoreGaps    bool   // time ran out before all changed lines were tried
	Flags       []string
	Review      string
	Changes     []patch.Change // the whole job's
	Left        []string       // what the checks, a server or the program wrote in their copy
	Notebook    string
	Results     Results // of an analysis
	Dropped     []Dropped
	Program     string
	Findings    string // in place of the text of the reviews that list them
	Outside     string // Program as the human must type it, if that differs
	Usage       model.Usage

	NeedsNoCheck bool // the team has no checks step and wrote no code, so the human judges its Document
	Document     string

	References  []picture.Picture // those that the human gave, and screenshots of the sites that they named
	Screenshots []Screenshot      // the last of what was built, oldest first
}

// Screenshot is what the work looked like.
type Screenshot struct {
	picture.Picture
	Outdated bool // files other than tests have changed since
}

// Mark tells results apart without colour.
func (r Result) Mark() string {
	switch r {
	case Passed, NoNewFailures, Ticked:
		return "✓"
	case Failed, Void, NoTests, TestsGone, Flaky:
		return "✗"
	}
	return "?"
}

// Outcome is the result with its detail.
func (c CheckResult) Outcome() string {
	if c.Detail == "" {
		return string(c.Result)
	}
	return fmt.Sprintf("%s (%s)", c.Result, c.Detail)
}

// Unmet lists the IDs of the testable criteria that have not passed.
func (e Evidence) Unmet() (ids []string) {
	for _, criterion := range e.Criteria {
		if !criterion.Result.OK() && criterion.Result != ToJudge {
			ids = append(ids, criterion.ID)
		}
	}
	return ids
}

// Summary is the evidence in a line.
func (e Evidence) Summary() string {
	switch unmet := e.Unmet(); {
	case len(e.Checks) == 0 || slices.ContainsFunc(e.Checks, func(check CheckResult) bool { return !check.Result.OK() }):
	case e.Pages.HoldsUp() && e.Pages.IsStale:
		return "The checks pass, but the pages were opened on other files."
	case e.Pages.HoldsUp():
		return "The checks pass, but a page fails in the browser."
	case e.HasFindings:
		return "The checks pass, but the changed files have new faults."
	case len(unmet) > 0:
		return fmt.Sprintf("The checks pass, but do not prove %s.", phrase.Listed(unmet))
	}
	return e.ChecksSummary()
}

// ChecksSummary leaves the criteria aside.
func (e Evidence) ChecksSummary() string {
	if len(e.Checks) == 0 {
		return "There is no check, so nothing shows that this works."
	}
	passed := 0
	for _, check := range e.Checks {
		if check.Result.OK() {
			passed++
		}
	}
	return fmt.Sprintf("%d of %s passed on the current files.", passed, phrase.Count(len(e.Checks), "check"))
}

// Handoff is what waits at the gate of acceptance.
func (e Evidence) Handoff() Handoff { return Handoff{Prose: e.Markdown(), Left: e.Left} }

// DescribeUsage gives tokens and cost in words.
func DescribeUsage(u model.Usage) string {
	cost := "cost unknown"
	if u.Priced {
		cost = fmt.Sprintf("$%.4f", u.Cost)
	}
	return fmt.Sprintf("%d tokens in (%d cached), %d out, %s", u.Input, u.Cached, u.Output, cost)
}
