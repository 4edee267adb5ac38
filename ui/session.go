package ui

import (
	"teamtui/agents/app"
	"teamtui/agents/orders"
	"teamtui/internal/locale"
	"teamtui/ui/export"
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

func (m *model) commit(message string) {
	m.submit("/commit "+message, app.Commit{Message: message})
}

func (m *model) checkCanCommit() {
	state := m.state
	if !state.Accepted || state.Delivery.Commit != "" {
		m.canCommit = false
		return
	}
	m.inBackground(func() followUp {
		can := m.Session.CanCommit()
		return func() { m.canCommit = can && m.state.Accepted && m.state.Delivery.Commit == "" }
	})
}
