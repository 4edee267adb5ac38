package ui

import (
	"fmt"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/phrase"
)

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
			m.warn(fmt.Sprintf("Approved %d of %d. The rest changed or closed while you were reading.", approved, len(batch.Gates)))
		} else {
			m.tell("Approved " + phrase.Count(approved, "handoff") + ".")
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
	m.ask(gate.ID, "Discard your edit of "+gate.Handoff.Candidate+"?",
		alternative{name: "keep it", take: func() {}}, alternative{name: "discard it, and choose " + name, take: choose})
}
