package ui

import (
	"errors"

	"teamtui/agents"
	"teamtui/agents/engine"
)

func (m *model) rename(title string) {
	m.give(sending(engine.Rename{Title: title}), m.confirming("/rename "+title, "Renamed."))
}

func (m *model) export(path string) {
	var written string
	m.give(func(runner *agents.Runner) (err error) {
		if !runner.Stored() {
			return errors.New("there is nothing to export yet")
		}
		written, err = export(runner.Settings(), runner.ID(), runner.State(), path)
		return err
	}, func(err error) { m.confirming("/export "+path, "Exported to "+written)(err) })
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
