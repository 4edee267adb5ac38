package brief

import (
	"teamtui/agents/record"
	"teamtui/internal/phrase"
)

// TrialReport is what the voters get.
func TrialReport(candidates []record.Candidate) string {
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
	return phrase.Paragraphs(parts...)
}

// CandidatesRejected asks each author again.
func CandidatesRejected(reason string) string {
	return quoted("The developer rejected all candidates, and none was kept", reason)
}
