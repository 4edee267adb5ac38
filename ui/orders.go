package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/app"
	"teamtui/internal/locale"
)

// decide gives the session a decision after all earlier ones. It then shows any refusal, and calls done if that is not nil.
func (m *model) decide(d app.Decision, done func(error)) {
	m.queue(func() error { return m.Session.Decide(m.ctx, d) }, done)
}

// decideHoldingKeys is decide for a decision that changes what keys mean.
func (m *model) decideHoldingKeys(d app.Decision, done func(error)) {
	m.decide(d, m.holdKeysUntil(done))
}

// queue is decide for any work that must keep its place among the decisions. It runs off the screen's goroutine.
func (m *model) queue(work func() error, done func(error)) {
	earlier, finished := m.lastOrder, make(chan struct{})
	m.lastOrder = finished
	if m.orders++; m.orders == 1 {
		m.ordersSince = time.Now()
	}
	var err error
	go func() {
		defer close(finished)
		<-earlier
		err = work()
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

// queueHoldingKeys is queue for work that changes what keys mean.
func (m *model) queueHoldingKeys(work func() error, done func(error)) {
	m.queue(work, m.holdKeysUntil(done))
}

// holdKeysUntil makes keys wait until the function that it returns is called, and drops them
// on an error: an "a" meant for an edited handoff must not approve the unedited one.
func (m *model) holdKeysUntil(done func(error)) func(error) {
	m.deciding = true
	seen := m.gates.Gate().ID
	return func(err error) {
		held := m.held
		m.deciding, m.held = false, nil
		if done != nil {
			done(err)
		}
		if m.focus == m.gates && m.gates.Gate().ID != seen {
			m.deafTill = time.Now().Add(gateGuard) // however long the work took
		}
		if err == nil {
			for _, msg := range held {
				m.act(msg)
			}
		}
	}
}

// aside does slow work that changes nothing, or that later orders need not wait for.
func (m *model) aside(work func() followUp) { m.later(func() tea.Msg { return work() }) }

func (m *model) refresh() { m.decide(app.Refresh{}, nil) }

func (m *model) stop(role string) {
	m.stopping++
	m.decide(app.Stop{Role: role}, func(error) { m.stopping-- })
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
