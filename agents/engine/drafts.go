package engine

import (
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// A draft is stored with every tool call, so the log holds only how it differs from the last one.

// SetDraft stores a step's draft, and the `run` call that it serves, if any.
func (st *Stepper) SetDraft(step team.Step, draft record.Handoff, toolCall string) {
	event := Drafted{Step: step.Name, Draft: draft, ToolCall: toolCall}
	event.Draft.Changes, event.Delta = patch.Pack(draft.Changes, st.Steps[step.Name].Draft.Changes)
	st.Emit(event)
}

// Drafted sets what a step will hand on.
type Drafted struct {
	Step     string         `json:"step"`
	Draft    record.Handoff `json:"draft"`
	ToolCall string         `json:"tool_call,omitempty"`
	patch.Delta
}

func (e Drafted) Apply(s *State) {
	p := s.Steps[e.Step]
	e.Draft.Changes = e.Unpack(e.Draft.Changes, p.Draft.Changes)
	p.Draft, p.ToolCall = e.Draft, e.ToolCall
	for i, gate := range s.Gates {
		if gate.Step == e.Step {
			if !gate.Handoff.Edited && e.Draft.Prose != gate.Handoff.Prose {
				s.noteReplaced(gate, false)
			}
			s.Gates[i].Handoff, s.Gates[i].Version = gate.show(e.Draft), s.Seq
		}
	}
}
