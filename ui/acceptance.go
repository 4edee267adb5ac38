package ui

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
)

// habitualActions are those that mean yes elsewhere. None of their keys accepts the work.
func habitualActions() []string { return []string{"approve", "always", "confirm", "send", "take"} }

func (m *model) accept() {
	if m.state.Evidence().Passed {
		m.approve(false)
	} else {
		m.doubted = m.gates.Gate().ID
	}
}

// answerHabit says which key accepts, to a human who may have meant that by another.
func (m *model) answerHabit(key string) {
	if s := m.scope(); s != atAcceptance && s != inDoubt {
		return
	}
	if slices.ContainsFunc(habitualActions(), func(action string) bool { return slices.Contains(m.keys.Keys(action, false), key) }) {
		m.nameAcceptKey()
	}
}

func (m *model) nameAcceptKey() {
	m.note = note{"!", locale.F("Only %s at this gate accepts the work, so that habit cannot.", m.keyName("accept")), m.look.Warning}
}

func (m *model) conclude() {
	if gate, open := m.state.Acceptance(); open {
		m.showGate(m.indexOf(gate))
	} else {
		m.decide(app.Order(engine.Conclude{}), nil)
	}
}
