package pane

import (
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const findingOutput = 3 // lines, from the end

// verdict opens the acceptance of a review, where the findings matter most.
func (s *sheet) verdict(review record.Review) {
	text, mark, ink := locale.F("The review has %s.", locale.Count(len(review.Findings), "finding")), "! ", paint.Bold+s.look.Warning
	switch {
	case review.HasUnmended():
		text, mark, ink = locale.T("The command of an earlier finding still fails."), "✗ ", paint.Bold+s.look.Danger
	case review.HasAdvice():
		text = locale.T("The review has advice that no command or quoted line shows. It is fixed only if you send it.")
	case review.AsksForChanges:
		text, mark, ink = locale.T("The review asks for changes."), "✗ ", paint.Bold+s.look.Danger
	case len(review.Findings) == 0:
		return
	}
	s.add(hanging(s.look, ink.Of(mark), text, ink.Wrap))
}

func (s *sheet) findings(findings []record.Finding) {
	if len(findings) > 0 {
		s.heading(locale.T("Findings"))
	}
	for _, finding := range findings {
		s.add(scroll.Block(func(width int) []string {
			mark := paint.Bold.Of(finding.ID) + " "
			width = min(width, readingWidth) - s.look.Width(mark)
			title := endWith(s.look, s.look.Accent.Verbatim(visible.Line(finding.Place()), width), trialOf(s.look, finding), width)
			return s.look.Hang(mark, append(title, bodyOf(s.look, finding, width)...))
		}))
	}
}

func trialOf(look *paint.Look, finding record.Finding) string {
	ink := look.Warning
	switch finding.Trial() {
	case record.CommandFails:
		ink = look.Danger
	case record.NoCommand:
		ink = look.Muted
	}
	verdict := locale.T(finding.Verdict())
	if finding.IsAdvice && finding.Command == "" {
		return ink.Of(locale.F("advice: %s", locale.T("no command, and no line of the files")))
	} else if finding.IsAdvice {
		return ink.Of(locale.F("advice: %s", verdict))
	}
	return ink.Of(verdict)
}

// bodyOf is a finding's words, its command and, if that failed, the end of its output.
func bodyOf(look *paint.Look, finding record.Finding, width int) []string {
	lines := look.Prose(finding.Text, width)
	if finding.Command != "" {
		lines = append(lines, look.Hang(look.Accent.Of("$ "), look.Code.Verbatim(finding.Command, width-2))...)
	}
	if o := finding.Outcome; o != nil && !o.Succeeded() {
		output := look.Muted.Verbatim(strings.TrimSpace(o.Text), width-2)
		lines = slices.Concat(lines, paint.Margin("  ", output[max(len(output)-findingOutput, 0):]))
	}
	return lines
}
