package pane

import (
	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// pages says what a browser made of the changed pages, or why none was opened.
func (s *sheet) pages(pages *record.Pages) {
	if pages == nil {
		return
	}
	s.heading(locale.T("Pages"))
	summary := s.look.Muted
	if !pages.IsSound() {
		summary = s.look.Warning
	}
	s.add(hanging(s.look, "", locale.Stored(pages.Summary()), summary.Wrap))
	for _, page := range pages.Opened {
		s.add(hanging(s.look, inkOf(s.look, page.Result()).Of(page.Result().Mark()+" "), visible.Line(page.Address), paint.Bold.Verbatim))
		for _, fault := range page.Faults {
			s.add(hanging(s.look, "  ", locale.Stored(fault), s.look.Danger.Wrap))
		}
		for _, remark := range page.Remarks {
			s.add(hanging(s.look, "  ", locale.Stored(remark), s.look.Warning.Wrap))
		}
	}
	for _, note := range pages.Notes {
		s.add(hanging(s.look, (paint.Bold + s.look.Warning).Of("! "), locale.Stored(note), s.look.Warning.Wrap))
	}
}
