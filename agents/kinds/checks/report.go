package checks

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
)

// report is the handoff of the checks: their results, after those of the set-up commands not yet reported.
func report(s *engine.State, step team.Step) record.Handoff {
	size := func(result record.Result) int {
		// Without checks, what a command prints is the point of running it.
		if result.OK() && len(stateOf(s).Checks) > 0 {
			return brief.SuccessExcerpt
		}
		return brief.FailureExcerpt
	}
	var handoff record.Handoff
	var parts []string
	since := max(s.Steps[step.Name].Done, s.Job.ID)
	for _, p := range preparations(s, since) {
		if p.result == record.Failed {
			handoff.Result = team.Failed
		}
		parts = append(parts, brief.PreparationReport(p.run, p.result, size(p.result)))
	}
	evidence := s.Evidence()
	for _, c := range evidence.Checks {
		switch {
		case c.Result.OK() || c.Result == record.FailedBefore: // nothing that the team did, or can be asked to mend
		case isForReviewer(c):
		case c.Result == record.TestsGone: // which may be what the human wants
		case c.Result == record.NoTests && step.Target(team.NoTests) != "" && !hasSetRunner(s):
			handoff.Result = cmp.Or(handoff.Result, team.NoTests)
		default:
			handoff.Result = team.Failed
		}
		parts = append(parts, brief.CheckReport(c, size(c.Result)))
	}
	parts = append(parts, engine.View[record.LentChecks](s).Notes...)
	if testDoesNotParse(s, since) && step.Target(team.NoTests) != "" {
		handoff.Result = team.NoTests // whatever else failed, only its keeper can mend that
	}
	if len(evidence.Checks) > 0 || len(parts) == 0 || !step.OnDemand {
		parts = append([]string{evidence.ChecksSummary()}, parts...)
	}
	handoff.Prose = phrase.Paragraphs(parts...)
	return handoff
}

// hasSetRunner reports whether another role than the tester has changed which tests run, so that it is the one to answer for a missing test.
func hasSetRunner(s *engine.State) bool {
	return slices.ContainsFunc(s.ChangesSince(s.Job.ID), func(change patch.Change) bool {
		return !change.Deleted && script.IsTestConfig(change.Path) && s.Files[change.Path].Keeper == ""
	})
}

// preparation is a command that is no check, but whose failure the team must mend.
type preparation struct {
	run    *record.Run
	result record.Result
}

func testDoesNotParse(s *engine.State, since int) bool {
	return slices.ContainsFunc(preparations(s, since), func(p preparation) bool {
		return p.run.Kind == record.LintRun && slices.ContainsFunc(project.Findings(p.run.Outcome.Text), func(finding string) bool {
			path, message, _ := strings.Cut(finding, ": ")
			return s.KeeperOf(path) != "" && project.IsSyntaxError(message)
		})
	})
}

// preparations lists the set-up commands, servers, lint and pages since a moment.
func preparations(s *engine.State, since int) []preparation {
	var all []preparation
	lints := map[bool]*record.Run{} // the latest of teamtui's own parsing, and of the tools
	for _, run := range s.FinalRuns(since, func(run *record.Run) bool {
		return run.Kind == record.SetUpRun || run.Kind == record.ServerRun || run.Kind == record.LintRun || run.Kind.HasOwnReport()
	}) {
		switch o := run.Outcome; {
		case run.Kind == record.LintRun:
			lints[strings.HasPrefix(run.Command.Script, parseTitle)] = run
		case run.Kind.HasOwnReport() && o.Pages == nil: // there was none to open
		case s.Team.Step(run.Step).RunsCells() && !o.Succeeded(): // its author has had it back already
		case run.Kind != record.ServerRun && o.Succeeded():
			all = append(all, preparation{run, record.Passed})
		case run.Kind == record.SetUpRun || o.Ending == "": // a server that ends by itself has failed
			all = append(all, preparation{run, record.Failed})
		}
	}
	for _, lint := range []*record.Run{lints[true], lints[false]} {
		if lint != nil && hasNewFindings(s, lint) {
			all = append(all, preparation{lint, record.Failed})
		}
	}
	return all
}

func hasNewFindings(s *engine.State, lint *record.Run) bool {
	if lint.Outcome.Ending != "" || lint.Outcome.Succeeded() {
		return false
	}
	findings := project.Findings(lint.Outcome.Text)
	if baseline := baselineOf(s, lint); baseline != nil {
		for _, old := range project.Findings(baseline.Outcome.Text) {
			if i := slices.Index(findings, old); i >= 0 {
				findings = slices.Delete(findings, i, i+1)
			}
		}
	}
	return len(findings) > 0
}
