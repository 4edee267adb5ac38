package ui

import (
	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/exec/patch"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/export"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

func (m *model) rename(title string) {
	m.decide(app.Order(orders.Rename{Title: title}), m.reportOutcome("/rename "+title, locale.T("Renamed.")))
}

func (m *model) export(path string) {
	var written string
	m.queue(func() (err error) {
		if !m.Session.Stored() {
			return locale.Errorf("there is nothing to export yet")
		}
		written, err = export.ToFile(m.Session.Settings(), m.Session.ID(), m.Session.State(), m.Session.Secrets(), path)
		return err
	}, func(err error) { m.reportOutcome("/export "+path, locale.F("Exported to %s", written))(err) })
}

// startAnew ends the screen, for its caller to open another.
func (m *model) startAnew(request string) {
	if m.New == nil {
		m.refuse("/new "+request, locale.T("The demo has only this session."))
		return
	}
	m.New(request)
	m.quit()
}

func (m *model) compact() {
	m.decide(app.Order(engine.Compact{}), m.reportOutcome("", locale.T("Earlier turns are left out of the roles' conversations. The panes keep them.")))
}

func (m *model) showDiff(ref string) {
	var changes []patch.Change
	var leftOut []string
	m.queue(func() (err error) {
		changes, leftOut, err = m.Session.Diff(m.ctx, ref)
		return err
	}, func(err error) {
		switch {
		case err != nil:
			m.input.putBack(paint.Join(" ", "/diff", ref))
		case len(changes)+len(leftOut) == 0:
			m.tell(locale.T("There are no changes to show. What waits at a gate is not in your files yet."))
		default:
			openPage(m, pane.NewDiff(m.look, paint.Join(" · ", locale.T("Changes"), visible.Line(ref)), changes, leftOut))
		}
	})
}
