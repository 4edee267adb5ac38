package record

import (
	"fmt"
	"slices"

	"teamtui/internal/phrase"
)

// Candidate is one role's solution, of which nothing is in the workspace unless it is picked.
type Candidate struct {
	Step, Role    string
	Handoff       Handoff
	Trials        []*Run   // of its set-up commands and of the checks
	Passed, Tests int      // of all the tests that any candidate ran
	Failed        []string // those that it ran and failed
	Votes         []string // the roles that prefer it
}

// Candidates are those of the trial, in the team's order.
type Candidates []Candidate

// Suspects lists the tests that every candidate fails. Such a test is more often wrong than they all are.
func (all Candidates) Suspects() []string {
	if len(all) < 2 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(all[0].Failed), func(test string) bool {
		return slices.ContainsFunc(all, func(c Candidate) bool { return !slices.Contains(c.Failed, test) })
	})
}

// Summary gives a candidate's standing in one line.
func (c Candidate) Summary() string {
	return c.TrialSummary() + ", " + phrase.Count(len(c.Votes), "vote")
}

// TrialSummary is its standing before the votes.
func (c Candidate) TrialSummary() string {
	return fmt.Sprintf("%s, by %s: %d of %s passed", c.Step, c.Role, c.Passed, phrase.Count(c.Tests, "test"))
}
