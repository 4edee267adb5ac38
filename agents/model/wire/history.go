package wire

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/model"
)

// History returns the conversation in the order that the strictest servers need, with only the reasoning and
// signatures that this model can read. A longer conversation keeps the shape of a shorter one, so prompt caches hit.
func (r Request) History() []model.Message {
	h := history{Request: r, ids: map[string]int{}, withheld: r.AllWithheld()}
	return h.shape(r.withoutRefusedSignatures())
}

// withoutRefusedSignatures returns a copy of the messages. A signature vouches for all that came before
// it, so reasoning that was left out once has to stay out.
func (r Request) withoutRefusedSignatures() []model.Message {
	messages, refused := slices.Clone(r.Messages), r.Unsigned
	for i, m := range slices.Backward(messages) {
		if refused {
			messages[i].Thoughts, messages[i].ReasoningDetails = nil, nil
		}
		refused = refused || m.Unsigned && m.Origin == r.Origin
	}
	return messages
}

type history struct {
	Request
	// ids counts the uses of each call's id.
	ids      map[string]int
	withheld []string
	out      []model.Message
}

func (h *history) shape(messages []model.Message) []model.Message {
	messages = slices.DeleteFunc(messages, func(m model.Message) bool {
		return m.Role != model.ToolResult && len(m.ToolCalls) == 0 && strings.TrimSpace(m.Content) == "" && len(m.Images) == 0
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
			h.add(model.Message{Role: model.System, Content: m.Content})
		default:
			h.add(h.asUser(m))
		}
	}
	if len(h.out) > 0 && h.out[len(h.out)-1].Role == model.Assistant {
		h.add(model.Message{Role: model.User, Content: "Continue."})
	}
	return h.out
}

// addTurn adds an assistant message, one result for each of its calls, then whatever else followed it.
func (h *history) addTurn(m model.Message, following []model.Message) {
	turn := h.withReasoning(m)
	var results, shown []model.Message
	for _, call := range m.ToolCalls {
		output := model.Message{Content: "(interrupted: the call has no result)"}
		if i := slices.IndexFunc(following, func(f model.Message) bool { return f.Role == model.ToolResult && f.ToolCallID == call.ID }); i >= 0 {
			output = h.asUser(following[i])
			following = slices.Delete(following, i, i+1)
		}
		if h.NoTools {
			// A server without tools has no template for their messages either.
			turn.Content = strings.TrimSpace(fmt.Sprintf("%s\n(called %s %s)", turn.Content, call.Name, call.Arguments))
			results = append(results, model.Message{Role: model.User, Content: "Result of " + call.Name + ":\n" + output.Content, Images: output.Images})
			continue
		}
		if m.Origin != "" && m.Origin != h.Origin {
			call.ID = portableID(fmt.Sprint(len(h.ids), call.ID))
		}
		sent := model.ToolCall{ID: h.uniqueID(call.ID), Name: call.Name, Arguments: asObject(call.Arguments)}
		if h.wrote(m) {
			sent.ExtraContent = call.ExtraContent
		}
		turn.ToolCalls = append(turn.ToolCalls, sent)
		if len(output.Images) > 0 && !h.ImagesInResults {
			shown = append(shown, model.Message{Role: model.User, Content: "(the pictures of a result above, from " + call.Name + ")", Images: output.Images})
			output.Images = nil
		}
		results = append(results, model.Message{Role: model.ToolResult, Content: output.Content, Images: output.Images, ToolCallID: sent.ID})
	}
	h.add(turn)
	for _, result := range slices.Concat(results, shown) {
		h.add(result)
	}
	for _, other := range following {
		h.add(h.asUser(other))
	}
}

// asUser is a message, or the result of a call, as this model can be told it.
func (h *history) asUser(m model.Message) model.Message {
	told := model.Message{Role: model.User, Content: m.Content, Images: m.Images}
	if m.Role == model.ToolResult && len(h.withheld) > 0 && slices.Contains(h.withheld, Fingerprint(m)) {
		told.Content, told.Images = "(left out: the provider's content filter refused a request that held this result)", nil
	} else if m.Role == model.ToolResult && strings.TrimSpace(m.Content) == "" { // some servers refuse a text of white space alone
		told.Content = "(no output)"
	}
	if h.NoImages && len(told.Images) > 0 {
		told.Content, told.Images = strings.TrimLeft(told.Content+"\n\n"+cannotSee, "\n"), nil
	}
	return told
}

const cannotSee = "(a picture goes with this, and you cannot see pictures: do not guess what it shows, and say so if that matters)"

// wrote reports whether the model that is being asked made m. A message without a model's name passes.
func (h *history) wrote(m model.Message) bool {
	return m.Origin == h.Origin && cmp.Or(m.Model, h.Model) == h.Model
}

func (h *history) withReasoning(m model.Message) model.Message {
	turn := model.Message{Role: model.Assistant, Content: m.Content}
	if m.Origin == h.Origin {
		turn.Reasoning, turn.ReasoningField = m.Reasoning, m.ReasoningField
	}
	if h.wrote(m) {
		turn.ReasoningDetails, turn.ReasoningItems, turn.Thoughts, turn.Phase = m.ReasoningDetails, m.ReasoningItems, m.Thoughts, m.Phase
	}
	return turn
}

// add appends a message, or merges it with the last one if that has the same role.
func (h *history) add(m model.Message) {
	last := len(h.out) - 1
	switch {
	case m.Content == "" && m.ToolCalls == nil && len(m.Images) == 0:
	case last >= 0 && h.out[last].Role == m.Role && m.Role != model.ToolResult:
		before := h.out[last]
		if before.Content != "" && (m.Content != "" || len(m.Images) == 0) {
			before.Content += "\n\n"
		}
		m.Content, m.Images = before.Content+m.Content, slices.Concat(before.Images, m.Images)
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
