package review

import (
	"cmp"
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
	return slices.DeleteFunc(slices.Clone(t.Steps), func(step team.Step) bool { return !t.Judges(step) && step.RouteNeeding(team.OfFinding).To == "" })
}

func showReview(s *engine.State) (review record.Review) {
	review.Subject = stateOf(s).Subject
	review.IsUntouched = isReview(s) && isUntouched(s)
	for _, step := range reviewers(s.Team) {
		handoff := s.LastHandoff(step.Name)
		_, asksForChanges := read(s, step, handoff.Prose)
		review.AsksForChanges = review.AsksForChanges || asksForChanges
		review.Findings = append(review.Findings, withEarlier(s, step, findingsOf(s, step, handoff))...)
	}
	number(review.Findings)
	return review
}

func number(findings []record.Finding) {
	for i := range findings {
		findings[i].ID = fmt.Sprint("F", i+1)
	}
}

// listed is all the items of a review's list.
func listed(s *engine.State, step team.Step, text string) []reply.Finding {
	headings := append([]string{brief.FindingsHeading}, step.Headings...)
	slices.Sort(headings)
	section, isListed := reply.Sections(text, s.Team.Terms(slices.Compact(headings)))[brief.FindingsHeading]
	if !isListed && len(step.Headings) == 0 && isReview(s) {
		section = text
	}
	return reply.Findings(section, append(patch.Paths(stateOf(s).Changes), s.Watched()...))
}

// triesFindings reports whether the commands of a step's findings are run.
func triesFindings(s *engine.State, step team.Step) bool {
	return isReview(s) && s.Team.Judges(step) || needsEvidence(s, step)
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
	findings = listed(s, step, text)
	for i, f := range findings {
		if crash := crashOf(s, step, f); crash != nil {
			findings[i].Command = crash.Steps
		}
	}
	if !asksForChanges { // so "Nothing to add" is no finding, in any words
		findings = slices.DeleteFunc(findings, func(f reply.Finding) bool { return f.Line == 0 && f.Command == "" })
	}
	return findings, asksForChanges || !hasVerdict && len(findings) > 0
}

// findingsOf gives a handoff's findings, with what shows each.
func findingsOf(s *engine.State, step team.Step, handoff record.Handoff) (all []record.Finding) {
	findings, asksForChanges := read(s, step, handoff.Prose)
	mustBeShown := asksForChanges && needsEvidence(s, step) && !handoff.Reworded
	for i, f := range findings {
		finding := record.Finding{Path: f.Path, Line: f.Line, Text: f.Text, Command: f.Command, Outcome: outcomeOf(s, handoff, f.Command)}
		finding.Crash = crashOf(s, step, f)
		if finding.Crash != nil && !asksForChanges && finding.Trial() == record.CommandPasses { // it only says that this is mended
			continue
		}
		finding.QuotesLine = mustBeShown && slices.Contains(handoff.Quoting, i) && finding.Crash == nil
		finding.IsAdvice = mustBeShown && !finding.IsShown()
		all = append(all, finding)
	}
	number(all)
	return all
}

// outcomeOf is that of a command's last run for this handoff, and not for a later one.
func outcomeOf(s *engine.State, handoff record.Handoff, command string) (outcome *record.Outcome) {
	if handoff.ID == 0 || !slices.Contains(handoff.Scripts(), command) {
		return nil
	}
	later := s.HandoffsSince(handoff.ID + 1)
	next := slices.IndexFunc(later, func(h record.Handoff) bool { return h.Step == handoff.Step })
	for _, run := range s.RunsSince(handoff.ID) {
		if run.Kind == record.FindingRun && run.Command.Script == command && (next < 0 || run.ID < later[next].ID) {
			outcome = cmp.Or(run.Outcome, outcome)
		}
	}
	return outcome
}

// addCommands puts the findings' commands at the reviewer's gate, where the usual rules decide whether they wait.
func addCommands(s *engine.State, step team.Step, draft *record.Handoff) {
	if !triesFindings(s, step) {
		return
	}
	findings, asksForChanges := read(s, step, draft.Prose)
	// An ordinary job runs what may start a fix or has started one, and is not held up for the network.
	var commands []reply.Command
	for _, f := range findings {
		if command := commandOf(record.Finding{Command: f.Command, Crash: crashOf(s, step, f)}); isReview(s) || asksForChanges || command.Builtin {
			commands = append(commands, command)
		}
	}
	for _, f := range earlierFindings(s, step, 0) {
		wasChecked := s.LatestRun(record.CheckRun, f.Command, s.LastHandoff(step.Name).ID) != nil // a team may have no checks
		if f.Trial() == record.CommandFails && needsEvidence(s, step) && !wasChecked {
			commands = append(commands, commandOf(f))
		}
	}
	draft.Commands = nil
	for _, command := range commands {
		if text := command.Script; text != "" && (isReview(s) || !command.Network) && len(draft.Commands) < maxCommands && !slices.Contains(draft.Scripts(), text) {
			draft.Commands = append(draft.Commands, command)
		}
	}
}

func commandOf(f record.Finding) reply.Command {
	return reply.Command{Script: f.Command, Builtin: f.Crash != nil, Network: f.Crash == nil && script.UsesNetwork(f.Command)}
}

// queueCommands keeps them from running as set-up commands, whose changes are for the real project.
func queueCommands(s *engine.State, step team.Step, _ record.Handoff, queue []record.Run) []record.Run {
	if !triesFindings(s, step) {
		return queue
	}
	for i, run := range queue {
		if run.Kind == record.SetUpRun {
			// The human's edit of the review's text would make a shell script of steps.
			queue[i].Kind, queue[i].Command.Builtin = record.FindingRun, run.Command.Builtin || isReplay(s, step, run.Command.Script)
		}
	}
	return queue
}

// copyFor gives each command a copy of its own, so that none fails because of another.
func copyFor(s *engine.State, run record.Run) string {
	if !run.ShowsFinding() {
		return ""
	}
	return fmt.Sprint("finding-", s.Seq+1)
}

func resultsOf(s *engine.State, handoff record.Handoff) (texts []string, images [][]byte) {
	step := s.Team.Step(handoff.Step)
	if len(handoff.Commands) == 0 || !triesFindings(s, step) {
		return nil, nil
	}
	if text := brief.FindingsTried(withoutAdvice(findingsOf(s, step, handoff))); text != "" {
		texts = append(texts, text)
	}
	return texts, nil
}

// addFindings gives a review's findings in place of its text, with what became of their commands.
func addFindings(s *engine.State, e *record.Evidence) {
	review := showReview(s)
	if len(review.Findings) == 0 || !review.IsListed() {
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
	if review.HasAdvice() {
		verdict += " Nothing shows its advice to be a fault, so that is fixed only if you send it."
	}
	if review.HasUnmended() {
		verdict += " The command of an earlier finding still fails."
	}
	e.Findings = phrase.Paragraphs(append(parts, "## Verdict\n"+verdict)...)
	e.Review = s.Opinions(func(step team.Step) bool { return len(findingsOf(s, step, s.LastHandoff(step.Name))) == 0 })
}
