package pane

import (
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// analysis is the part of acceptance about the data that was dropped, and what the work leaves.
func (s *sheet) analysis(e record.Evidence) {
	if len(e.Dropped) > 0 {
		s.heading(locale.T("Dropped from the data"))
	}
	for _, dropped := range e.Dropped {
		task := paint.Bold.Of(visible.Line(locale.Name(record.TaskOf(dropped.Step)))) + locale.T(": ")
		s.add(scroll.Block(func(width int) []string {
			width -= s.look.Width(task)
			lines := s.look.Warning.Wrap(record.DescribeLoss(dropped.Loss).Local(), width)
			return s.look.Hang(task, append(lines, s.look.Muted.Of(s.look.Cut(visible.Line(dropped.Code), width))))
		}))
	}
	if e.Notebook != "" {
		s.heading(locale.T("Saved as"))
		s.add(hanging(s.look, "", paint.Join("  ", e.Results.Report, e.Notebook), paint.Bold.Verbatim))
	}
	if len(e.Offered()) > 0 {
		s.heading(locale.T("For the toolbox"))
	}
	for _, offer := range e.Offered() {
		names := strings.Join(offer.Names, locale.T(", "))
		s.add(hanging(s.look, "", locale.F("%s: /promote %s keeps this for every project.", names, record.TaskOf(offer.Step)), paint.Plain.Wrap))
	}
}
