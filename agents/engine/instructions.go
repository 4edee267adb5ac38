package engine

import (
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/model"
	"teamtui/agents/record"
	"teamtui/agents/team"
)

// instruct gives a role those of some folders' instructions that its conversation lacks, as it does
// again after a compaction. If the reply would have ended the turn, the turn goes on, and instruct reports true.
func (st *Stepper) instruct(step team.Step, instructions []string, draft record.Handoff, problems []string, endsTurn bool) bool {
	c := st.Roles[step.Role]
	missing := slices.DeleteFunc(slices.Clone(instructions), func(text string) bool {
		isGiven := func(m model.Message) bool { return m.Role != model.Assistant && strings.Contains(m.Content, text) }
		return slices.Contains(c.Inbox, text) || slices.ContainsFunc(c.Messages, isGiven)
	})
	switch {
	case len(missing) == 0:
	case !endsTurn:
		for _, text := range missing {
			st.Tell(step.Role, text)
		}
	case !st.Steps[step.Name].Compacted: // or a window too small for them would lose them again without end
		st.SetDraft(step, draft, "")
		st.tellLater(step, problems)
		st.Prompt(step, brief.InstructionsMissed(missing))
		return true
	}
	return false
}
