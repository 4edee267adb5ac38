package ui

import (
	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/export"
)

func (m *model) rename(title string) {
	m.give(sending(engine.Rename{Title: title}), m.confirming("/rename "+title, locale.T("Renamed.")))
}

func (m *model) export(path string) {
	var written string
	m.give(func(runner *agents.Runner) (err error) {
		if !runner.Stored() {
			return locale.Errorf("there is nothing to export yet")
		}
		written, err = export.ToFile(runner.Settings(), runner.ID(), runner.State(), runner.Secrets(), path)
		return err
	}, func(err error) { m.confirming("/export "+path, locale.F("Exported to %s", written))(err) })
}

func (m *model) commit(message string) {
	m.submit("/commit "+message, func(runner *agents.Runner) error { return runner.Commit(m.ctx, message) })
}

func (m *model) offerCommit() {
	state := m.state
	if !state.Accepted || state.Delivery.Commit != "" {
		m.canCommit = false
		return
	}
	m.aside(func() followUp {
		can := m.Runner.CanCommit()
		return func() { m.canCommit = can && m.state.Accepted && m.state.Delivery.Commit == "" }
	})
}
