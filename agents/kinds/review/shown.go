package review

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// Where a route needs evidence, a finding starts a fix only if it is shown. Any other is advice to the human.

func needsEvidence(s *engine.State, step team.Step) bool {
	return step.RouteNeeding(team.OfFinding).To != "" && s.Job.Direct == "" && !isUnrouted(s, step)
}

func lookUpQuotes(s *engine.State, step team.Step, stage *engine.Stage) {
	if len(stage.Calls) == 0 && triesFindings(s, step) {
		stage.Findings = listed(s, step, stage.Text)
		stage.Changed = patch.Paths(slices.Concat(stateOf(s).Changes, s.ChangesSince(s.Job.ID)))
	}
}

func hasShownFinding(s *engine.State, step team.Step, route team.Route, handoff record.Handoff) bool {
	if route.Evidence != team.OfFinding {
		return false
	}
	mayYetFail := handoff.ID == 0 && len(handoff.Commands) > 0
	return mayYetFail || slices.ContainsFunc(findingsOf(s, step, handoff), record.Finding.IsShown)
}

// keepShown keeps advice from whoever is to fix the rest.
func keepShown(s *engine.State, step team.Step, handoff *record.Handoff) {
	if !needsEvidence(s, step) {
		return
	}
	if findings := findingsOf(s, step, *handoff); slices.ContainsFunc(findings, record.Finding.IsShown) && !handoff.Reworded {
		handoff.Prose = brief.ShownFindings(withoutAdvice(findings))
	}
	handoff.Commands = nil // which stand in the prose too
}

func withoutAdvice(findings []record.Finding) []record.Finding {
	return slices.DeleteFunc(findings, func(f record.Finding) bool { return f.IsAdvice })
}

// earlierFindings are those of the reviews that led to a fix, and so never came before the human. It passes over the latest review, if one is named.
func earlierFindings(s *engine.State, step team.Step, latest int) (findings []record.Finding) {
	for _, handoff := range slices.Backward(s.JobHandoffs()) {
		if handoff.Step != step.Name || handoff.ID == latest {
			continue
		}
		if s.RouteOf(step, handoff) == "" {
			break
		}
		findings = append(findings, findingsOf(s, step, handoff)...)
	}
	return findings
}

// withEarlier adds earlier advice, and each earlier finding whose command still fails, whatever the reviewer says now.
func withEarlier(s *engine.State, step team.Step, findings []record.Finding) []record.Finding {
	latest := s.LastHandoff(step.Name)
	for _, earlier := range earlierFindings(s, step, latest.ID) {
		if earlier.Trial() == record.CommandFails {
			earlier.Outcome = outcomeOf(s, latest, earlier.Command)
			if check := s.LatestRun(record.CheckRun, earlier.Command, s.Job.ID); check != nil && earlier.Outcome == nil {
				earlier.Outcome = check.Outcome
			}
			earlier.IsUnmended = earlier.Trial() == record.CommandFails
		}
		isSame := func(f record.Finding) bool {
			return f.Text == earlier.Text || f.Command != "" && f.Command == earlier.Command
		}
		switch i := slices.IndexFunc(findings, isSame); {
		case i >= 0:
			findings[i].IsUnmended = findings[i].IsUnmended || earlier.IsUnmended
		case earlier.IsAdvice || earlier.IsUnmended:
			findings = append(findings, earlier)
		}
	}
	return findings
}
