package ui

import (
	"time"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/app"
	"teamtui/internal/locale"
)

// orderQueue is the work that the human has asked for. It waits for the disk, so it runs off the screen's goroutine, in order.
type orderQueue struct {
	last       chan struct{} // closed when all work so far is done
	unfinished int
	since      time.Time // when the queue was last empty

	holdsKeys bool // what keys mean depends on work that is not done
	held      []tea.Msg
}

// add starts work once all earlier work is done. The channel closes after it.
func (q *orderQueue) add(work func()) <-chan struct{} {
	if q.unfinished == 0 {
		q.since = time.Now()
	}
	q.unfinished++
	earlier, finished := q.last, make(chan struct{})
	q.last = finished
	go func() {
		defer close(finished)
		<-earlier
		work()
	}()
	return finished
}

// busySince is zero while the queue is empty.
func (q *orderQueue) busySince() time.Time {
	if q.unfinished == 0 {
		return time.Time{}
	}
	return q.since
}

// decide gives the session a decision after all earlier ones. It then shows any refusal, and calls done if that is not nil.
func (m *model) decide(d app.Decision, done func(error)) {
	m.queue(func() error { return m.Session.Decide(m.ctx, d) }, done)
}

// decideHoldingKeys is decide for a decision that changes what keys mean.
func (m *model) decideHoldingKeys(d app.Decision, done func(error)) {
	m.decide(d, m.holdKeysUntil(done))
}

// queue is decide for any work that must keep its place among the decisions.
func (m *model) queue(work func() error, done func(error)) {
	var err error
	finished := m.orders.add(func() { err = work() })
	m.schedule(func() tea.Msg {
		<-finished
		return followUp(func() {
			m.orders.unfinished--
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
	m.orders.holdsKeys = true
	seen := m.gates.Gate().ID
	return func(err error) {
		held := m.orders.held
		m.orders.holdsKeys, m.orders.held = false, nil
		if done != nil {
			done(err)
		}
		if m.focus == m.gates && m.gates.Gate().ID != seen {
			m.ignoreKeysUntil = time.Now().Add(gateGuard) // however long the work took
		}
		if err == nil {
			for _, msg := range held {
				m.act(msg)
			}
		}
	}
}

// inBackground does slow work outside the queue, so that later decisions do not wait for it.
func (m *model) inBackground(work func() followUp) { m.schedule(func() tea.Msg { return work() }) }

func (m *model) refresh() { m.decide(app.Refresh{}, nil) }

func (m *model) stop(role string) {
	m.attention.stopping++
	m.decide(app.Stop{Role: role}, func(error) { m.attention.stopping-- })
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

// reportOutcome shows a message on success, and on a refusal puts what was typed back into the input.
func (m *model) reportOutcome(typed, success string) func(error) {
	return func(err error) {
		if err != nil {
			m.input.putBack(typed)
		} else {
			m.tell(success)
		}
	}
}

// submit decides on what was typed, which comes back to the input if it is refused.
func (m *model) submit(typed string, d app.Decision) {
	m.chosenTab, m.ownCommandIsLatest = nil, false
	gate := m.gates.Gate().ID
	m.decide(d, func(err error) {
		if err != nil {
			m.ownCommandIsLatest = false
			m.input.putBack(typed)
		} else if _, isSaid := d.(app.Say); isSaid && m.showsWorld() && m.gates.Gate().ID == gate && gate != "" && !m.gates.Small() {
			m.chosenTab = m.world // an interview leaves the gate waiting, which would cover the answer
		}
	})
}
