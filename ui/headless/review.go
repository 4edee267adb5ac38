package headless

import (
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/internal/locale"
)

// endReview gives the exit status of a review that waits for acceptance. Tests that are missing or weak fail nothing here.
func (f *Follower) endReview(state *engine.State, review record.Review) int {
	var faults []string
	isFailure := func(check record.CheckResult) bool { return !check.Result.OK() && check.Result != record.NoTests }
	report := state.LastHandoff(state.Team.StepOfKind(team.Checks).Name)
	if slices.ContainsFunc(state.Evidence().Checks, isFailure) || report.Result == team.Failed {
		faults = append(faults, locale.T("a check did not pass"))
	}
	if review.AsksForChanges {
		faults = append(faults, locale.F("it asks for changes, with %s", locale.Count(len(review.Findings), "finding")))
	}
	if len(faults) > 0 {
		f.Printer.Note(locale.F("✗ The review fails: %s.", strings.Join(faults, locale.T(", and "))))
		return ExitFailed
	}
	f.Printer.Note(locale.T("✓ The review passes: nothing fails anew, and it asks for no change."))
	return ExitPassed
}
