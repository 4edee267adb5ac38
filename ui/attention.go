package ui

import (
	"cmp"
	"path/filepath"
	"slices"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/window"
)

// attend keeps the window's title up to date, and calls a human who may be looking elsewhere.
func (m *model) attend(before *engine.State) {
	mark, _ := pane.Mark(m.look, m.state.Status())
	need := ""
	if gates := m.state.Gates; len(gates) > 0 {
		mark, _ = pane.Mark(m.look, engine.StatusWaiting)
		need = m.describeGate(gates[0])
	} else if m.state.Status() == engine.StatusStopped {
		need = locale.T("The work has stopped")
	}
	name := cmp.Or(m.state.Title, filepath.Base(m.Session.Settings().Workspace))
	m.title = window.Text(paint.Join(" ", mark, paint.Join(" · ", need, name, "teamtui")))
	if news := m.news(before); news != "" && !m.watched {
		m.write(window.Notice(m.Session.Settings().Notify, news+" · "+name))
	}
}

// news says what has come to need the human since an earlier state, unless they brought it about themselves.
func (m *model) news(before *engine.State) string {
	if m.state == before || m.state.Branch != before.Branch || m.stopping > 0 {
		return ""
	}
	for _, gate := range m.state.Gates {
		if !slices.ContainsFunc(before.Gates, func(old engine.Gate) bool { return old.Step == gate.Step && old.Kind == gate.Kind }) {
			return m.describeGate(gate)
		}
	}
	if halts := m.state.Halts(); len(halts) > len(before.Halts()) {
		return locale.F("The work has stopped: %s", locale.Stored(halts[len(halts)-1]))
	}
	for _, role := range m.roles {
		if role.Answered() && role.Status != engine.StatusWorking && before.RoleStatus(role.Role.Name) == engine.StatusWorking {
			return locale.F("%s has answered", m.roleTitle(role.Role.Name))
		}
	}
	return ""
}

func (m *model) describeGate(gate engine.Gate) string {
	switch author := m.roleTitle(gate.Role); {
	case gate.Kind == engine.AcceptanceGate:
		return locale.T("Acceptance waits for you")
	case author != "":
		return locale.F("%s waits for you", author)
	}
	return locale.T("A gate waits for you")
}

func (m *model) suspend() {
	m.later(tea.Exec(&window.Suspension{}, func(error) tea.Msg { return followUp(m.regainScreen) }))
}
