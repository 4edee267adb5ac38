package engine

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// How much of a command's output a role gets, in bytes.
const (
	failureExcerpt = 6000
	successExcerpt = 600
)

// excerpt keeps the head, where the first error is, and more of the tail, where the summary is.
func excerpt(output string, size int) string {
	output = strings.TrimSpace(output)
	if len(output) <= size {
		return output
	}
	head, tail := output[:size/4], output[len(output)-size*3/4:]
	return strings.ToValidUTF8(head+"\n[… output left out …]\n"+tail, "")
}

func commandReport(heading, script, output string, size int) string {
	return "### " + heading + "\n" + reply.Fence("text", strings.TrimSpace("$ "+script+"\n"+excerpt(output, size)))
}

// report is the handoff of the checks: their results, after those of the set-up commands not yet reported.
func (s *State) report(step team.Step) Handoff {
	if step.Kind == team.Trial {
		return s.trialReport()
	}
	size := func(result Result) int {
		// Without checks, what a command prints is the point of running it.
		if result.OK() && len(s.Checks) > 0 {
			return successExcerpt
		}
		return failureExcerpt
	}
	var handoff Handoff
	var parts []string
	since := max(s.Steps[step.Name].Done, s.Job.ID)
	for _, p := range s.preparations(since) {
		if p.result == Failed {
			handoff.Result = team.Failed
		}
		heading := fmt.Sprintf("%s The %s command: %s", p.result.Mark(), p.run.Kind, p.run.Outcome.Summary())
		if p.run.Kind == SetUpRun {
			heading = fmt.Sprintf("%s A command of %s: %s", p.result.Mark(), p.run.Step, p.run.Outcome.Summary())
		}
		parts = append(parts, commandReport(heading, p.run.Display(), p.run.Outcome.Text, size(p.result)))
	}
	evidence := s.Evidence()
	for _, check := range evidence.Checks {
		switch {
		case check.Result.OK() || check.Result == FailedBefore: // nothing that the team did, or can be asked to mend
		case check.Result == NoTests && step.Target(team.NoTests) != "":
			handoff.Result = cmp.Or(handoff.Result, team.NoTests)
		default:
			handoff.Result = team.Failed
		}
		heading := strings.Join(slices.Concat([]string{check.Result.Mark(), "Check"}, check.Command.Criteria), " ") + ": " + check.outcome()
		if check.Command.Cell && check.Result.OK() {
			parts = append(parts, "### "+heading)
		} else {
			parts = append(parts, commandReport(heading, check.Command.Script, check.Output, size(check.Result)))
		}
	}
	parts = append(parts, s.changedOutputs()...)
	if s.testDoesNotParse(since) && step.Target(team.NoTests) != "" {
		handoff.Result = team.NoTests // whatever else failed, only its keeper can mend that
	}
	if len(evidence.Checks) > 0 || len(parts) == 0 || !step.OnDemand {
		parts = append([]string{evidence.Summary()}, parts...)
	}
	handoff.Prose = paragraphs(parts...)
	return handoff
}

// LanguageOf names a command's language, as a fence does.
func LanguageOf(command reply.Command) string {
	if command.Cell {
		return "python"
	}
	return "sh"
}

// Mark tells results apart without colour.
func (r Result) Mark() string {
	switch r {
	case Passed, NoNewFailures:
		return "✓"
	case Failed, Void, NoTests:
		return "✗"
	}
	return "?"
}

func (c CheckResult) outcome() string {
	if c.Detail == "" {
		return string(c.Result)
	}
	return fmt.Sprintf("%s (%s)", c.Result, c.Detail)
}

// Summary is the evidence in one sentence.
func (e Evidence) Summary() string {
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

func (e Evidence) handoff() Handoff { return Handoff{Prose: e.Markdown(), Left: e.Left} }

// Markdown is the text of the acceptance gate.
func (e Evidence) Markdown() string {
	var criteria, checks, files []string
	for _, criterion := range e.Criteria {
		line := fmt.Sprintf("%s **%s** %s: %s", criterion.Result.Mark(), criterion.ID, criterion.Result, criterion.Text)
		for _, i := range criterion.Checks {
			line += fmt.Sprintf(" (check %d)", i+1)
		}
		criteria = append(criteria, line)
	}
	for i, check := range e.Checks {
		checks = append(checks, fmt.Sprintf("%s Check %d %s\n%s", check.Result.Mark(), i+1, check.outcome(), reply.Fence(LanguageOf(check.Command), check.Command.Script)))
	}
	for _, change := range e.Changes {
		files = append(files, change.Path)
	}
	section := func(heading, body string) string {
		if strings.Trim(body, "- ") == "" {
			return ""
		}
		return "## " + heading + "\n" + body
	}
	program := ""
	if e.Program != "" {
		program = reply.Fence("sh", e.Program)
	}
	return paragraphs(e.Summary(), section("Look out", bullets(e.Flags)), section("Criteria", bullets(criteria)),
		section("Checks", paragraphs(checks...)), section("Files", bullets(files)), section("Left behind", listed(e.Left)),
		section("Start it with", program), section("Notebook", e.Notebook),
		e.Review, section("Cost", DescribeUsage(e.Usage)))
}
