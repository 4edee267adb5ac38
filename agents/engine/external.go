package engine

import (
	"bytes"
	"encoding/json"

	"teamtui/agents/model"
	"teamtui/agents/team"
)

// UseTool asks for an approved call of an MCP tool. ToolUsed answers it.
type UseTool struct {
	Work
	Role team.Role
	Call model.ToolCall
}

// ToolUsed answers UseTool, with the tool's result or its failure.
type ToolUsed struct {
	Work
	Text string
}

func (in ToolUsed) handle(st *stepper) error {
	step, err := st.awaiting(in.ID(), Using)
	if err == nil {
		call := st.pendingCall(step)
		st.show(ToolEntry, step, call.Name+": "+titleOf(in.Text))
		st.answer(step, call.ID, in.Text)
	}
	return err
}

func (s *State) pendingCall(step team.Step) model.ToolCall {
	_, calls := s.Roles[step.Role].lastReply()
	return calls[0]
}

// describeCall shows the arguments as they will be sent, only indented.
func describeCall(call model.ToolCall) string {
	var arguments bytes.Buffer
	if json.Indent(&arguments, []byte(call.Arguments), "", "  ") != nil {
		return call.Name + "\n" + call.Arguments
	}
	return call.Name + "\n" + arguments.String()
}

func (st *stepper) offerCall(step team.Step, gate Gate) {
	gate.Kind, gate.Tool = ToolGate, st.pendingCall(step).Name
	gate.Notice = paragraphs(gate.Notice, "This MCP tool runs outside the sandbox.")
	st.offer(step, gate)
}

// interruptCalls puts calls that were cut short back at their gates, since they may have had their effect.
func (st *stepper) interruptCalls(role string) {
	for _, step := range st.Team.Steps {
		if st.Steps[step.Name].Phase == Using && (role == "" || role == step.Role) {
			st.offerCall(step, Gate{Held: true, Notice: "This call was interrupted and may have had its effect. Approve to make it again."})
		}
	}
}
