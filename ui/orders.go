package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
)

// order is something asked of the runner. It runs off the screen's goroutine.
type order func(*agents.Runner) error

func sending(input engine.Input) order {
	return func(runner *agents.Runner) error { return runner.Send(input) }
}

func saying(text string) order {
	return func(runner *agents.Runner) error { return runner.Say(text) }
}

// give carries out an order after all earlier ones. It then shows any refusal, and calls done if that is not nil.
func (m *model) give(o order, done func(error)) {
	earlier, finished := m.lastOrder, make(chan struct{})
	m.lastOrder = finished
	if m.orders++; m.orders == 1 {
		m.ordersSince = time.Now()
	}
	var err error
	go func() {
		defer close(finished)
		<-earlier
		err = o(m.Runner)
	}()
	m.later(func() tea.Msg {
		<-finished
		return followUp(func() {
			m.orders--
			m.sync()
			if err != nil {
				m.warn(locale.Explain(err))
			}
			if done != nil {
				done(err)
			}
		})
	})
}

// decide is give for an order that changes what keys mean. Keys pressed meanwhile wait for it, and are
// dropped if it is refused: an "a" meant for an edited handoff must not approve the unedited one.
func (m *model) decide(o order, done func(error)) {
	m.deciding = true
	seen := m.gates.Gate().ID
	m.give(o, func(err error) {
		held := m.held
		m.deciding, m.held = false, nil
		if done != nil {
			done(err)
		}
		if m.focus == m.gates && m.gates.Gate().ID != seen {
			m.deafTill = time.Now().Add(gateGuard) // however long the order took
		}
		if err == nil {
			for _, msg := range held {
				m.act(msg)
			}
		}
	})
}

// aside does slow work that changes nothing, or that later orders need not wait for.
func (m *model) aside(work func() followUp) { m.later(func() tea.Msg { return work() }) }

func (m *model) refresh() { m.give((*agents.Runner).Refresh, nil) }

func (m *model) stop(role string) {
	m.stopping++
	m.give(func(runner *agents.Runner) error { return runner.Stop(role) }, func(error) { m.stopping-- })
}

// interrupt does the mildest thing that Ctrl-C can mean.
func (m *model) interrupt() {
	switch {
	case !inputIsEmpty(m):
		m.input.clear()
	case isBusy(m) && !m.interrupted:
		m.interrupted = true
		m.stop("")
		m.tell(locale.F("Stopped. %s again quits.", m.keyName("interrupt")))
	default:
		m.quit()
	}
}

// confirming tells of an order's success, and gives back what was typed for one that is refused.
func (m *model) confirming(typed, success string) func(error) {
	return func(err error) {
		if err != nil {
			m.input.keep(typed)
		} else {
			m.tell(success)
		}
	}
}
