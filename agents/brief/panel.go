package brief

import (
	"teamtui/agents/record"
	"teamtui/internal/phrase"
)

// TrialReport is what the voters get.
func TrialReport(candidates record.Candidates) string {
	var parts []string
	for _, candidate := range candidates {
		parts = append(parts, "## "+candidate.TrialSummary())
		for _, run := range candidate.Trials {
			result, size := record.Failed, FailureExcerpt/3
			if run.Outcome.Succeeded() {
				result, size = record.Passed, SuccessExcerpt
			}
			parts = append(parts, commandReport(result.Mark()+" "+run.Outcome.Summary(), run.Command.Script, run.Outcome.Text, size))
		}
	}
	if tests := candidates.Suspects(); len(tests) > 0 {
		parts = append(parts, SuspectTests(tests))
	}
	return phrase.Paragraphs(parts...)
}

// SuspectTests is about those that every candidate fails.
func SuspectTests(tests []string) string {
	return "Every candidate fails " + phrase.Listed(tests) + ". Such a test is usually wrong itself, so hold it against the request before any code is changed for it."
}

// CandidatesRejected asks each author again.
func CandidatesRejected(reason string) string {
	return quoted("The developer rejected all candidates, and none was kept", reason)
}
