package pane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const failureLines = 8 // of a failed check's output; the run pane has the rest

// unseenSteps names those of this job whose handoff a standing rule passed, the latest last.
func unseenSteps(state *engine.State) (steps []string) {
	for _, point := range state.Timeline {
		if name := locale.Name(point.Step); point.Unseen && point.Seq > state.Job.ID {
			steps = append(slices.DeleteFunc(steps, func(step string) bool { return step == name }), name)
		}
	}
	return steps
}

func (s *sheet) evidence(gate engine.Gate, e record.Evidence, review record.Review, unseen []string) {
	// An analysis is wanted for its answer, but an answer that the checks do not bear out must not lead.
	if e.Notebook != "" && e.Passed && e.Review != "" {
		for _, flag := range e.Results.Answer.Warnings() {
			s.notice(flag)
			e.Flags = slices.DeleteFunc(slices.Clone(e.Flags), func(other string) bool { return other == flag.String() })
		}
		if e.Results.Notebook != "" { // it is the latest, and lacks only the verdict
			e.Review = "## " + locale.T("Answer") + "\n" + e.Results.Answer.Text
		}
		s.add(s.markdown(e.Review))
		e.Review = ""
	}
	s.summary(gate, e)
	if e.NeedsNoCheck {
		s.add(s.markdown(e.Document))
		e.Review = ""
	}
	listsFindings := review.IsListed() && !e.NeedsNoCheck
	if listsFindings {
		s.verdict(review)
	}
	s.gaps(e)
	pictures := s.pictures
	if e.Passed && len(pictures) > 0 { // pictures must not push a failure out of sight, or the criteria far down
		s.add(pictures[0]...)
		pictures = pictures[1:]
	}
	s.pages(e.Pages)
	if listsFindings && len(review.Findings) > 0 {
		s.findings(review.Findings)
	}
	s.analysis(e)
	s.checks(e)
	s.add(slices.Concat(pictures...)...)
	if len(s.plots) > 0 {
		s.heading(locale.T("Plots"))
		s.add(s.plots...)
	}
	if len(e.Changes) > 0 {
		s.heading(locale.T("Files"))
		s.add(s.fileList()...)
	}
	s.leftovers(gate.Handoff.Left)
	if e.Program != "" {
		s.heading(locale.T("Starts with"))
		s.add(s.script(e.Program, s.look.Muted.Of(howProgramRuns())))
		s.add(s.script(cmp.Or(e.Outside, e.Program), s.look.Muted.Of(locale.T("in your own terminal"))))
	}
	if e.Review != "" {
		s.heading(locale.T("Review"))
		s.add(indented{s.markdown(e.Review), s.look.Border.Of("│ ")})
	}
	if len(unseen) > 0 {
		s.heading(locale.T("Did not wait for you"))
		s.add(hanging(s.look, "", listSome(unseen), paint.Plain.Wrap))
		s.aside(locale.F("/reopen goes back to %s, to edit or reject its handoff.", unseen[len(unseen)-1]))
	}
	s.heading(locale.T("Cost"))
	s.add(hanging(s.look, "", locale.Stored(record.DescribeUsage(e.Usage)), paint.Plain.Wrap))
}

func (s *sheet) summary(gate engine.Gate, e record.Evidence) {
	mark, ink := "✓ ", paint.Bold+s.look.Success
	if !e.Passed {
		mark, ink = "✗ ", paint.Bold+s.look.Danger
	}
	if !e.NeedsNoCheck {
		s.part(hanging(s.look, ink.Of(mark), locale.Stored(e.Summary()), ink.Wrap))
	}
	s.notice(gate.Notice)
	for _, flag := range e.Flags {
		s.notice(notice.Plain(flag))
	}
}

func (s *sheet) checks(e record.Evidence) {
	s.criteria(e)
	s.oddTests(e.Checks)
	if slices.ContainsFunc(e.Checks, func(check record.CheckResult) bool { return !check.Command.Cell }) {
		s.heading(locale.T("Checks"))
	}
	for i, check := range e.Checks {
		if !check.Command.Cell {
			s.add(s.check(i, check))
		}
	}
}

func (s *sheet) check(index int, check record.CheckResult) scroll.Section {
	ink := inkOf(s.look, check.Result)
	mark := ink.Of(check.Result.Mark()) + " " + paint.Bold.Of(fmt.Sprint(index+1)) + " "
	outcome := locale.Stored(check.Detail)
	if check.Result != record.Passed {
		outcome = paint.Join(locale.T(": "), locale.T(string(check.Result)), outcome)
	}
	if check.OfFinding {
		outcome = paint.Join(" · ", outcome, locale.T("from a finding"))
	}
	return scroll.Block(func(width int) []string {
		width -= s.look.Width(mark)
		lines := slices.Concat(s.look.Code.Verbatim(record.InLine(check.Command), width), ink.Wrap(outcome, width))
		return s.look.Hang(mark, append(lines, s.failure(check, width)...))
	})
}

// assertions is a cell as a check, in one line unless it failed.
func (s *sheet) assertions(check record.CheckResult) scroll.Section {
	var claims []string
	for line := range strings.Lines(check.Command.Script) {
		if record.Assertions(line) > 0 {
			claims = append(claims, visible.Line(strings.TrimPrefix(strings.TrimSpace(line), "assert ")))
		}
	}
	return scroll.Block(func(width int) []string {
		return append([]string{s.look.Code.Of(s.look.Cut(strings.Join(claims, " · "), width))}, s.failure(check, width)...)
	})
}

// failure is the end of a check's output, if it failed.
func (s *sheet) failure(check record.CheckResult, width int) []string {
	if !slices.Contains([]record.Result{record.Failed, record.Void, record.NoTests, record.FailedBefore}, check.Result) {
		return nil
	}
	output := s.look.Muted.Verbatim(strings.TrimSpace(check.Output), width)
	return output[max(len(output)-failureLines, 0):]
}
