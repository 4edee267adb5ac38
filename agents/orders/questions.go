package orders

import (
	"teamtui/agents/engine"
	"teamtui/agents/reply"
)

// QuestionsAt lists what the document at a gate asks the human to choose. It is written for the defaults, so nobody has to answer.
func QuestionsAt(s *engine.State, gate engine.Gate) []reply.Question {
	if gate.Kind != engine.HandoffGate {
		return nil
	}
	step := s.Team.Step(gate.Step)
	if step.Questions == "" {
		return nil
	}
	return reply.Questions(s.Team.Sections(step, gate.Handoff.Prose)[step.Questions])
}
