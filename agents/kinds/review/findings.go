package review

import (
	"fmt"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
)

const (
	maxCommands  = 20  // of one review that are run
	shownExcerpt = 800 // bytes of a failed command's output, in the text of acceptance
)

func reviewers(t *team.Team) []team.Step {
	return slices.DeleteFunc(slices.Clone(t.Steps), func(step team.Step) bool { return !isReviewer(t, step) })
}

func showReview(s *engine.State) (review record.Review) {
	review.Subject = stateOf(s).Subject
	review.IsUntouched = isReview(s) && isUntouched(s)
	for _, step := range reviewers(s.Team) {
		handoff := s.LastHandoff(step.Name)
		findings, asksForChanges := read(s, step, handoff.Prose)
		review.AsksForChanges = review.AsksForChanges || asksForChanges
		review.Findings = append(review.Findings, tried(s, handoff, findings, len(review.Findings))...)
	}
	return review
}

// read goes by the step's routes for the verdict. Where it has none, any finding asks for a change.
func read(s *engine.State, step team.Step, text string) (findings []reply.Finding, asksForChanges bool) {
	if text == "" {
		return nil, false
	}
	hasVerdict := false
	for _, route := range step.Routes {
		if route.When != nil && s.Team.Step(route.To).Kind != team.Acceptance {
			hasVerdict, asksForChanges = true, asksForChanges || s.Team.Holds(*route.When, step, text)
		}
	}
	headings := append([]string{brief.FindingsHeading}, step.Headings...)
	slices.Sort(headings)
	section, isListed := reply.Sections(text, s.Team.Terms(slices.Compact(headings)))[brief.FindingsHeading]
	if !isListed && len(step.Headings) == 0 && isReview(s) {
		section = text
	}
	findings = reply.Findings(section, append(patch.Paths(stateOf(s).Changes), s.Watched()...))
	if !asksForChanges { // so "Nothing to add" is no finding, in any words
		findings = slices.DeleteFunc(findings, func(f reply.Finding) bool { return f.Line == 0 && f.Command == "" })
	}
	return findings, asksForChanges || !hasVerdict && len(findings) > 0
}

// tried numbers a handoff's findings after those before it, and gives each its command's outcome.
func tried(s *engine.State, handoff record.Handoff, findings []reply.Finding, before int) (all []record.Finding) {
	for i, f := range findings {
		finding := record.Finding{ID: fmt.Sprint("F", before+i+1), Path: f.Path, Line: f.Line, Text: f.Text, Command: f.Command}
		if run := s.LatestRun(record.FindingRun, f.Command, handoff.ID); run != nil {
			finding.Outcome = run.Outcome
		}
		all = append(all, finding)
	}
	return all
}

// addCommands puts the findings' commands at the reviewer's gate, where the usual rules decide whether they wait.
func addCommands(s *engine.State, step team.Step, draft *record.Handoff) {
	if !isReview(s) || !isReviewer(s.Team, step) {
		return
	}
	findings, _ := read(s, step, draft.Prose)
	draft.Commands = nil
	for _, f := range findings {
		if f.Command != "" && len(draft.Commands) < maxCommands && !slices.Contains(draft.Scripts(), f.Command) {
			draft.Commands = append(draft.Commands, reply.Command{Script: f.Command, Network: script.UsesNetwork(f.Command)})
		}
	}
}

// queueCommands keeps them from running as set-up commands, whose changes are for the real project.
func queueCommands(s *engine.State, step team.Step, _ record.Handoff, queue []record.Run) []record.Run {
	if !isReview(s) || !isReviewer(s.Team, step) {
		return queue
	}
	for i, run := range queue {
		if run.Kind == record.SetUpRun {
			queue[i].Kind = record.FindingRun
		}
	}
	return queue
}

// copyFor gives each command a copy of its own, so that none fails because of another.
func copyFor(s *engine.State, run record.Run) string {
	if run.Kind != record.FindingRun {
		return ""
	}
	return fmt.Sprint("finding-", s.Seq+1)
}

func resultsOf(s *engine.State, handoff record.Handoff) (texts []string, images [][]byte) {
	step := s.Team.Step(handoff.Step)
	if !isReview(s) || len(handoff.Commands) == 0 || !isReviewer(s.Team, step) {
		return nil, nil
	}
	findings, _ := read(s, step, handoff.Prose)
	if text := brief.FindingsTried(tried(s, handoff, findings, 0)); text != "" {
		texts = append(texts, text)
	}
	return texts, nil
}

// addFindings gives a review's findings in place of its text, with what became of their commands.
func addFindings(s *engine.State, e *record.Evidence) {
	if !isReview(s) {
		return
	}
	review := showReview(s)
	if len(review.Findings) == 0 {
		return
	}
	parts := []string{"## Findings"}
	for _, finding := range review.Findings {
		parts = append(parts, finding.Markdown(shownExcerpt))
	}
	verdict := "The review asks for no change."
	if review.AsksForChanges {
		verdict = "The review asks for changes."
	}
	e.Review = phrase.Paragraphs(append(parts, "## Verdict\n"+verdict)...)
}
