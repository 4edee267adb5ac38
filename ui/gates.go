package ui

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/locale"
)

// approve passes the gates on show, and none that has changed since it was drawn.
func (m *model) approve(always bool) {
	shown, leftOut, approved := m.gates.Shown(), map[string][]string{}, 0
	for _, gate := range shown {
		leftOut[gate.ID] = m.gates.LeftOut(gate.ID)
	}
	rules := len(m.state.Rules.Always)
	m.queueHoldingKeys(func() error {
		for _, gate := range shown {
			if now, open := m.Session.State().Gate(gate.ID); !open || !isSameVersion(now, gate) {
				continue
			}
			if err := m.Session.Decide(m.ctx, app.Approve{Gate: gate.ID, Always: always, Except: leftOut[gate.ID]}); err != nil {
				return err
			}
			approved++
		}
		return nil
	}, func(err error) {
		switch now := m.state.Rules.Always; {
		case err != nil:
		case approved < len(shown):
			m.warn(locale.F("Approved %d of %d. The rest changed or closed while you were reading.", approved, len(shown)))
		case len(now) > rules:
			m.tell(locale.F("Approved from now on: %s. /gates takes that back.", describeRules(now[rules:], m.size.X)))
		}
	})
}

// whileSameGates returns a test of whether the gates on show are still those of now.
func (m *model) whileSameGates() func() bool {
	shown := m.gates.Shown()
	return func() bool { return slices.EqualFunc(shown, m.gates.Shown(), isSameGate) }
}

func isSameGate(a, b engine.Gate) bool { return a.ID == b.ID }

func isSameVersion(a, b engine.Gate) bool { return a.ID == b.ID && a.Version == b.Version }

// onOneGate adapts an action that needs a single gate. If several that fit are on show, it first asks which.
func onOneGate(fits func(engine.Gate) bool, do func(*model)) func(*model, string) {
	return func(m *model, _ string) {
		if !m.gates.Together() {
			do(m)
			return
		}
		var options []option
		for _, gate := range slices.DeleteFunc(m.gates.Shown(), func(gate engine.Gate) bool { return !fits(gate) }) {
			options = append(options, option{m.gates.Author(gate), locale.Name(gate.Step), func() {
				m.gates.Show(m.indexOf(gate))
				do(m)
			}})
		}
		m.askIfSeveral(m.gates.Gate().ID, locale.T("Whose handoff?"), options)
	}
}

func anyGate(engine.Gate) bool           { return true }
func hasCommands(gate engine.Gate) bool  { return len(gate.Handoff.Commands) > 0 }
func hasLeftovers(gate engine.Gate) bool { return len(gate.Handoff.Left) > 0 }

func (m *model) indexOf(gate engine.Gate) int {
	return slices.IndexFunc(m.state.Gates, func(other engine.Gate) bool { return other.ID == gate.ID })
}

// keepLeftovers takes what was left behind at the gates on show.
func (m *model) keepLeftovers() {
	shown := m.gates.Shown()
	m.queueHoldingKeys(func() error {
		for _, gate := range shown {
			if !hasLeftovers(gate) {
				continue
			}
			if err := m.Session.Decide(m.ctx, app.Keep{Gate: gate.ID}); err != nil {
				return err
			}
		}
		return nil
	}, nil)
}

// chooseCandidate asks first if that would lose the human's edit.
func (m *model) chooseCandidate(action string) {
	gate, name := m.gates.Gate(), m.gates.Neighbour(direction(action))
	choose := func() { m.decideHoldingKeys(app.Order(orders.Choose{Gate: gate.ID, Candidate: name}), nil) }
	if !gate.Handoff.Edited {
		choose()
		return
	}
	m.ask(gate.ID, locale.F("Discard your edit of %s?", locale.Name(gate.Handoff.Candidate)),
		option{name: locale.T("keep it"), take: func() {}}, option{name: locale.F("discard it, and choose %s", name), take: choose})
}
