package ui

import (
	"slices"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
)

func (m *model) approve(always bool) {
	m.doubted = ""
	m.decide(approving(m.gates.Gate().ID, m.gates.LeftOut(), always), nil)
}

func approving(gate string, leftOut []string, always bool) order {
	return func(runner *agents.Runner) error {
		if len(leftOut) > 0 {
			return runner.ApproveWithout(gate, leftOut)
		}
		return runner.Approve(gate, always)
	}
}

func (m *model) accept() {
	if m.state.Evidence().Passed {
		m.approve(false)
	} else {
		m.doubted = m.gates.Gate().ID
	}
}

func (m *model) askReason() {
	gate := m.gates.Gate()
	reject := func(runner *agents.Runner, text string) error {
		return runner.Send(engine.Reject{Gate: gate.ID, Reason: text})
	}
	if gate.Kind == engine.RerunGate || offersLessons(m) { // nobody would read a reason
		m.decide(sending(engine.Reject{Gate: gate.ID}), nil)
		return
	}
	m.editor = m.newEditor(editable{save: reject}, gate.ID)
	m.editor.isReason = true
}

func (m *model) conclude() {
	if gate, open := m.state.Acceptance(); open {
		m.showGate(slices.IndexFunc(m.state.Gates, func(other engine.Gate) bool { return other.ID == gate.ID }))
	} else {
		m.give(sending(engine.Conclude{}), nil)
	}
}

// approveBatch passes only the gates on show, and none that has changed since.
func (m *model) approveBatch() {
	batch, approved := m.batch, 0
	m.decide(func(runner *agents.Runner) error {
		for _, shown := range batch.Gates {
			if gate, open := runner.State().Gate(shown.ID); !open || gate.Version != shown.Version {
				continue
			}
			if err := approving(shown.ID, batch.LeftOut[shown.ID], false)(runner); err != nil {
				return err
			}
			approved++
		}
		return nil
	}, func(err error) {
		if m.batch = nil; err != nil {
			return
		}
		if approved < len(batch.Gates) {
			m.warn(locale.F("Approved %d of %d. The rest changed or closed while you were reading.", approved, len(batch.Gates)))
		} else {
			m.tell(locale.F("Approved %s.", locale.Count(approved, "handoff")))
		}
	})
}

// chooseCandidate asks first if that would lose the human's edit.
func (m *model) chooseCandidate(action string) {
	gate, name := m.gates.Gate(), m.gates.Neighbour(direction(action))
	choose := func() { m.decide(sending(engine.Choose{Gate: gate.ID, Candidate: name}), nil) }
	if !gate.Handoff.Edited {
		choose()
		return
	}
	m.ask(gate.ID, locale.F("Discard your edit of %s?", gate.Handoff.Candidate),
		option{name: locale.T("keep it"), take: func() {}}, option{name: locale.F("discard it, and choose %s", name), take: choose})
}
