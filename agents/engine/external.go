package engine

import (
	"bytes"
	"encoding/json"

	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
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
	Text     string
	Pictures []picture.Picture
}

func (in ToolUsed) Handle(st *Stepper) error {
	step, err := st.Awaiting(in.ID(), Using)
	if err == nil {
		call := st.pendingCall(step)
		answer := st.withPictures(step, Answer{Call: call.ID, Text: in.Text, Pictures: in.Pictures})
		st.Emit(shown{Entry{Kind: ToolEntry, Role: step.Role, Step: step.Name, Text: call.Name + ": " + phrase.Title(in.Text), Pictures: in.Pictures}})
		st.answer(step, call.ID, answer.Text, in.Pictures...)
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

func (st *Stepper) offerCall(step team.Step, gate Gate) {
	gate.Kind, gate.Tool = ToolGate, st.pendingCall(step).Name
	gate.Notice = notice.Join("\n\n", gate.Notice, outsideSandbox.With())
	st.Offer(step, gate)
}

// interruptCalls puts calls that were cut short back at their gates, since they may have had their effect.
func (st *Stepper) interruptCalls(role string) {
	for _, step := range st.Team.Steps {
		if st.Steps[step.Name].Phase == Using && (role == "" || role == step.Role) {
			st.offerCall(step, Gate{Held: true, Notice: callInterrupted.With()})
		}
	}
}
