package scripted

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// chatRequest keeps pointers where a missing key differs from an empty value.
type chatRequest struct {
	Model           string
	Stream          bool
	Messages        []chatMessage
	Tools           []json.RawMessage
	ToolChoice      any    `json:"tool_choice"`
	ReasoningEffort string `json:"reasoning_effort"`
}

type chatMessage struct {
	Role       string
	Content    *content
	Reasoning  *string    `json:"reasoning_content"`
	ToolCallID string     `json:"tool_call_id"`
	ToolCalls  []chatCall `json:"tool_calls"`
}

type chatCall struct {
	ID, Type string
	Function struct{ Arguments string }
	Extra    struct {
		Google struct {
			Signature string `json:"thought_signature"`
		}
	} `json:"extra_content"`
}

func (s *Server) readChat(body []byte) (chatRequest, error) {
	var chat chatRequest
	if err := json.Unmarshal(body, &chat); err != nil {
		return chat, err
	}
	if slices.ContainsFunc(chat.Messages, func(m chatMessage) bool { return m.Role != "user" && m.plain().Images > 0 }) {
		return chat, errors.New("only a user message can hold an image")
	}
	return chat, cmp.Or(chat.check(), s.checkRules(chat, body))
}

func (m chatMessage) plain() Message {
	c := cmp.Or(m.Content, &content{})
	return Message{Role: m.Role, Content: c.text, Images: c.images}
}

func (m chatMessage) lacksReasoning() bool {
	hadNone := len(m.ToolCalls) > 0 && strings.HasPrefix(m.ToolCalls[0].ID, unreasonedPrefix)
	return m.Role == "assistant" && m.Reasoning == nil && !hadNone
}

// check applies DeepSeek's rules, and the order of messages that chat templates need.
func (r chatRequest) check() error {
	thinking := r.ReasoningEffort != "none"
	switch {
	case r.Model == "":
		return errors.New("missing field `model`")
	case !r.Stream:
		return errors.New("the scripted model only streams")
	case len(r.Messages) < 2 || r.Messages[0].Role != "system" || r.Messages[1].Role != "user":
		return errors.New("a conversation starts with one system message and a user message")
	case r.Messages[len(r.Messages)-1].Role == "assistant":
		return errors.New("a conversation cannot end on an assistant message")
	case thinking && r.ToolChoice != nil && r.ToolChoice != "auto" && r.ToolChoice != "none":
		return errors.New("a forced tool_choice is not supported while thinking")
	}
	calls := openCalls{seen: map[string]bool{}}
	unreasoned := false
	for i, m := range r.Messages[1:] {
		if err := errors.Join(m.check(), calls.follow(m)); err != nil {
			return fmt.Errorf("messages[%d]: %w", i+1, err)
		}
		// Only the turn in progress, after the last user message, needs its reasoning.
		unreasoned = m.Role != "user" && (unreasoned || m.lacksReasoning())
	}
	switch {
	case len(calls.waiting) > 0:
		return fmt.Errorf("tool call %q has no result", calls.waiting[0])
	case unreasoned && thinking && len(r.Tools) > 0:
		return errors.New("the `reasoning_content` of each assistant message must be passed back")
	}
	return nil
}

func (m chatMessage) check() error {
	switch {
	case !slices.Contains([]string{"user", "assistant", "tool"}, m.Role):
		return fmt.Errorf("role %q is not allowed here", m.Role)
	case m.Role != "assistant" && m.Content == nil:
		return errors.New("missing field `content`")
	case m.ToolCalls != nil && len(m.ToolCalls) == 0:
		return errors.New("`tool_calls` is empty")
	case m.Role == "assistant" && m.plain().Content == "" && m.ToolCalls == nil:
		return errors.New("an assistant message needs content or tool calls")
	}
	for _, call := range m.ToolCalls {
		if call.Type != "function" {
			return fmt.Errorf("tool call type %q is not `function`", call.Type)
		}
		var arguments object
		if json.Unmarshal([]byte(call.Function.Arguments), &arguments) != nil || arguments == nil {
			return errors.New("`arguments` is missing or is not a JSON object")
		}
	}
	return nil
}

// openCalls pairs tool calls with their results.
type openCalls struct {
	seen    map[string]bool
	waiting []string
}

func (c *openCalls) follow(m chatMessage) error {
	if m.Role == "tool" {
		i := slices.Index(c.waiting, m.ToolCallID)
		if i < 0 {
			return fmt.Errorf("no open tool call has the id %q", m.ToolCallID)
		}
		c.waiting = slices.Delete(c.waiting, i, i+1)
		return nil
	}
	if len(c.waiting) > 0 {
		return fmt.Errorf("a message comes before the result of tool call %q", c.waiting[0])
	}
	for _, call := range m.ToolCalls {
		if call.ID == "" || c.seen[call.ID] {
			return fmt.Errorf("tool call id %q is empty or a duplicate", call.ID)
		}
		c.seen[call.ID] = true
		c.waiting = append(c.waiting, call.ID)
	}
	return nil
}
