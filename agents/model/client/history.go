package client

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/model"
)

// history shapes a conversation into the order that the strictest servers need.
// A longer conversation keeps the shape of a shorter one, so prompt caches hit.
type history struct {
	dialect
	origin, model string
	ids           map[string]int
	out           []wireMessage
}

func (h *history) shape(messages []model.Message) []wireMessage {
	messages = slices.DeleteFunc(slices.Clone(messages), func(m model.Message) bool {
		return m.Role != model.ToolResult && len(m.ToolCalls) == 0 && strings.TrimSpace(m.Content) == "" && len(h.imagesOf(m)) == 0
	})
	for i := 0; i < len(messages); i++ {
		switch m := messages[i]; {
		case m.Role == model.Assistant:
			end := i + 1
			for end < len(messages) && messages[end].Role != model.Assistant {
				end++
			}
			h.addTurn(m, messages[i+1:end])
			i = end - 1
		case m.Role == model.System && (i == 0 || len(h.out) == 1 && h.out[0].Role == model.System):
			h.add(wireMessage{Role: model.System, text: m.Content})
		default:
			h.add(h.asUser(m))
		}
	}
	if len(h.out) > 0 && h.out[len(h.out)-1].Role == model.Assistant {
		h.add(wireMessage{Role: model.User, text: "Continue."})
	}
	return h.out
}

// addTurn adds an assistant message, one result for each of its calls, then whatever else followed it.
func (h *history) addTurn(m model.Message, following []model.Message) {
	turn := h.withReasoning(m)
	var results []wireMessage
	for _, call := range m.ToolCalls {
		output := "(interrupted: the call has no result)"
		if i := slices.IndexFunc(following, func(f model.Message) bool { return f.Role == model.ToolResult && f.ToolCallID == call.ID }); i >= 0 {
			output = cmp.Or(following[i].Content, "(no output)")
			following = slices.Delete(following, i, i+1)
		}
		if h.noTools {
			// A server without tools has no template for their messages either.
			turn.text = strings.TrimSpace(fmt.Sprintf("%s\n(called %s %s)", turn.text, call.Name, call.Arguments))
			results = append(results, wireMessage{Role: model.User, text: "Result of " + call.Name + ":\n" + output})
			continue
		}
		sent := wireCall{ID: h.uniqueID(call.ID), Type: "function", Function: wireFunction{call.Name, asObject(call.Arguments)}}
		if h.wrote(m) {
			sent.ExtraContent = call.ExtraContent
		}
		// Of parallel calls, only the first is signed.
		if len(sent.ExtraContent) == 0 && len(turn.ToolCalls) == 0 {
			sent.ExtraContent = json.RawMessage(h.standIn)
		}
		turn.ToolCalls = append(turn.ToolCalls, sent)
		results = append(results, wireMessage{Role: model.ToolResult, text: output, ToolCallID: sent.ID})
	}
	h.add(turn)
	for _, result := range results {
		h.add(result)
	}
	for _, other := range following {
		h.add(h.asUser(other))
	}
}

func (h *history) asUser(m model.Message) wireMessage {
	return wireMessage{Role: model.User, text: m.Content, images: h.imagesOf(m)}
}

func (h *history) imagesOf(m model.Message) [][]byte {
	if h.images && m.Role == model.User {
		return m.Images
	}
	return nil
}

// wrote reports whether the model that is being asked made m. A message without a model's name passes.
func (h *history) wrote(m model.Message) bool {
	return m.Origin == h.origin && cmp.Or(m.Model, h.model) == h.model
}

func (h *history) withReasoning(m model.Message) wireMessage {
	w := wireMessage{Role: model.Assistant, text: m.Content}
	if h.wrote(m) && !h.noReasoning {
		w.ReasoningDetails, w.reasoningItems, w.phase = m.ReasoningDetails, m.ReasoningItems, m.Phase
	}
	if m.Origin == h.origin && !h.noReasoning {
		switch m.ReasoningField {
		case fieldReasoningContent:
			w.ReasoningContent = m.Reasoning
		case fieldReasoning:
			w.Reasoning = m.Reasoning
		}
	}
	if h.padReasoning && !h.noReasoning {
		w.ReasoningContent = cmp.Or(w.ReasoningContent, " ")
	}
	return w
}

// add appends a message, or merges it with the last one if that has the same role.
func (h *history) add(m wireMessage) {
	last := len(h.out) - 1
	switch {
	case m.text == "" && m.ToolCalls == nil && len(m.images) == 0:
	case last >= 0 && h.out[last].Role == m.Role && m.Role != model.ToolResult:
		before := h.out[last]
		if before.text != "" && (m.text != "" || len(m.images) == 0) {
			before.text += "\n\n"
		}
		m.text, m.images = before.text+m.text, slices.Concat(before.images, m.images)
		h.out[last] = m
	default:
		h.out = append(h.out, m)
	}
}

// uniqueID keeps an id unless it was used before, as by servers that number each reply's calls from 0.
func (h *history) uniqueID(id string) string {
	id = cmp.Or(id, "call")
	if h.ids[id]++; h.ids[id] > 1 {
		return h.uniqueID(fmt.Sprintf("%s_%d", id, h.ids[id]))
	}
	return id
}

// asObject replaces broken arguments, which would make the server refuse every later request.
func asObject(arguments string) string {
	if strings.HasPrefix(strings.TrimSpace(arguments), "{") && json.Valid([]byte(arguments)) {
		return arguments
	}
	return "{}"
}
