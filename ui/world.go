package ui

import (
	"teamtui/agents/app"
	"teamtui/agents/orders"
	"teamtui/agents/world/action"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

func isOwnMove(m *model) bool { return m.gates.Gate().Kind == orders.MoveGate }
func isPause(m *model) bool   { return m.gates.Gate().Kind == orders.PauseGate }

// worldBindings come before those that share their keys.
func worldBindings() []binding {
	approve := plain(func(m *model) { m.approve(false) })
	return []binding{
		{scope: inInput, on: "send", hint: "begin", when: func(m *model) bool { return m.world.Exists() && m.state.Job.ID == 0 && inputIsEmpty(m) },
			do: plain(func(m *model) { m.submit("", app.Say{Text: locale.T("Play.")}) })},
		{scope: inInput, on: "send", hint: "go on", when: func(m *model) bool { return isPause(m) && inputIsEmpty(m) }, do: approve},
		{scope: atGate, on: "approve", hint: "go on", when: isPause, do: approve},
		{scope: atGate, on: "reject", hint: "stop", when: isPause, do: plain((*model).reject)},
		{scope: atGate, on: "approve", hint: "play the default", when: func(m *model) bool { return isOwnMove(m) && !m.gates.Gate().Handoff.Edited }, do: approve},
	}
}

// showsWorld is false while the transcript stands in for all that the team says.
func (m *model) showsWorld() bool {
	return m.world.Exists() && m.state.Job.ID != 0 && !m.showsTranscript
}

// worldSlots give the world the room, unless the human has gone to a role's pane in the same column.
func (m *model) worldSlots() []slot {
	_, readsRole := m.picked().(*pane.Role)
	switch {
	case !m.showsWorld():
		return nil
	case readsRole && !m.hasTwoColumns():
		return []slot{slotOf(m.world, folded)}
	}
	return []slot{slotOf(m.world, leading)}
}

// seatSuggestions offers the seats that the human can whisper to or interview.
func (m *model) seatSuggestions() (all []suggestion) {
	if table := m.world.Table; !table.IsHidden {
		for _, seat := range table.Seats {
			all = append(all, offer("@"+seat.Name, m.roleTitle(seat.Role)))
		}
	}
	return all
}

func movePlaceholder(rules action.Rules) string {
	switch main := rules.MainField(); {
	case len(rules.Fields()) <= 1:
		return locale.T("your move")
	case main != "":
		return locale.F("your move: just the %s, or a line `field: value` for each", main)
	}
	return locale.T("your move: a line `field: value` for each")
}

// worldPlaceholder is "" outside a game.
func (m *model) worldPlaceholder() string {
	_, isOver := m.state.Acceptance()
	switch {
	case !m.world.Exists() || m.state.Accepted || isOver:
		return ""
	case m.state.Job.ID == 0:
		return locale.T("begin, or first say what you want of this world")
	case isOwnMove(m):
		return movePlaceholder(action.Must(m.world.Table.Move.Action))
	case m.world.Table.IsHidden:
		return locale.T("wait for your turn")
	}
	return locale.T("@seat whispers, and with a ? at the end interviews; or /")
}
