package scripted

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

type messagesRequest struct {
	Model     string
	Stream    bool
	MaxTokens int `json:"max_tokens"`
	System    []messageBlock
	Tools     []struct {
		Name   string
		Schema object `json:"input_schema"`
	}
	Messages []struct {
		Role    string
		Content []messageBlock
	}
}

type messageBlock struct {
	Type, Text, ID, Thinking, Signature string
	Input                               object
	Answers                             string `json:"tool_use_id"`
	Content                             []messageBlock
	Source                              struct {
		MediaType string `json:"media_type"`
		Data      string
	}
}

var toolUseID = lazy.Regexp(`^[a-zA-Z0-9_-]+$`)

// signatureAfter is the signature of thinking that follows these messages. As at Anthropic, it holds only while they stay the same.
func (r messagesRequest) signatureAfter(messages int) string {
	prefix, _ := json.Marshal([]any{r.System, r.Tools, r.Messages[:messages]}) // It came from JSON.
	return fmt.Sprintf("%s%.8x", signaturePrefix, sha256.Sum256(prefix))
}

// readMessages checks a request to Anthropic's Messages API, and returns it as a chat.
func readMessages(body []byte) (chatRequest, error) {
	var r messagesRequest
	err := json.Unmarshal(body, &r)
	chat := chatRequest{Model: r.Model, Stream: r.Stream}
	switch {
	case err != nil:
		return chat, err
	case r.MaxTokens < 1:
		return chat, errors.New("max_tokens: Field required")
	case strings.Count(string(body), `"cache_control":`) > 4:
		return chat, errors.New("a maximum of 4 blocks with cache_control may be provided")
	}
	for _, tool := range r.Tools {
		if tool.Name == "" || tool.Schema["type"] != "object" {
			return chat, errors.New("a tool needs a name and an input_schema of the type object")
		}
	}
	for _, system := range r.System {
		chat.Messages = append(chat.Messages, chatMessage{Role: "system", Content: &content{text: system.Text}})
	}
	for i, m := range r.Messages {
		if m.Role != []string{"user", "assistant"}[i%2] || len(m.Content) == 0 {
			return chat, fmt.Errorf("messages.%d: it is empty, or the roles do not alternate", i)
		}
		own := chatMessage{Role: m.Role, Content: &content{}}
		for j, block := range m.Content {
			result, err := block.result()
			if err := cmp.Or(err, block.check(r.signatureAfter(i)), own.take(block)); err != nil {
				return chat, fmt.Errorf("messages.%d.content.%d: %w", i, j, err)
			}
			if block.Type == "tool_result" {
				chat.Messages = append(chat.Messages, result)
			}
		}
		if m.Content[len(m.Content)-1].Type != "tool_result" {
			chat.Messages = append(chat.Messages, own)
		}
	}
	return chat, chat.check()
}

// result is a tool_result as a message of its own.
func (b messageBlock) result() (m chatMessage, err error) {
	m = chatMessage{Role: "tool", ToolCallID: b.Answers, Content: &content{}}
	for _, part := range b.Content {
		err = cmp.Or(err, m.take(part))
	}
	m.Content.text = cmp.Or(m.Content.text, " ")
	return m, err
}

func (b messageBlock) check(signature string) error {
	isBlank := func(b messageBlock) bool { return b.Type == "text" && strings.TrimSpace(b.Text) == "" }
	switch {
	case isBlank(b) || slices.ContainsFunc(b.Content, isBlank):
		return errors.New("text content blocks must contain non-whitespace text")
	case b.Type == "thinking" && strings.HasPrefix(b.Signature, signaturePrefix) && b.Signature != signature:
		return errors.New("invalid `signature` in `thinking` block: the block is bound to a different conversation")
	case b.Type == "tool_use" && (b.Input == nil || !toolUseID().MatchString(b.ID)):
		return errors.New("a tool_use needs an object as its input, and an id of letters, digits, _ and -")
	}
	return nil
}

func (m *chatMessage) take(b messageBlock) error {
	switch b.Type {
	case "text":
		m.Content.text += b.Text
	case "image":
		return m.Content.addImage("data:" + b.Source.MediaType + ";base64," + b.Source.Data)
	case "tool_use":
		call := chatCall{ID: b.ID, Type: "function"}
		call.Function.Arguments = "{}"
		m.ToolCalls = append(m.ToolCalls, call)
	case "tool_result":
		if *m.Content != (content{}) {
			return errors.New("tool_result blocks must come first")
		}
	}
	return nil
}

// message plays a reply as the events of the Messages API.
func (p *player) message(reply Reply) {
	event := func(name string, fields object) {
		fields["type"] = name
		fmt.Fprintf(p.w, "event: %s\n", name)
		p.data(fields)
	}
	event("message_start", object{"message": object{"role": "assistant", "usage": object{"input_tokens": p.prompt, "output_tokens": 1}}})
	index := 0
	block := func(opening object, deltas, field, text string, last ...object) {
		event("content_block_start", object{"index": index, "content_block": opening})
		p.stream(text, func(token string) {
			event("content_block_delta", object{"index": index, "delta": object{"type": deltas, field: token}})
		})
		for _, delta := range last {
			event("content_block_delta", object{"index": index, "delta": delta})
		}
		event("content_block_stop", object{"index": index})
		index++
	}
	if reply.Reasoning != "" {
		var r messagesRequest
		_ = json.Unmarshal(p.body, &r) // readMessages has passed it.
		block(object{"type": "thinking", "thinking": ""}, "thinking_delta", "thinking", reply.Reasoning,
			object{"type": "signature_delta", "signature": r.signatureAfter(len(r.Messages))})
	}
	if reply.Text != "" {
		block(object{"type": "text", "text": ""}, "text_delta", "text", reply.Text)
	}
	p.hold(reply)
	reason := "end_turn"
	for i, call := range reply.Calls {
		reason = "tool_use"
		block(object{"type": "tool_use", "id": p.callID(reply, i), "name": call.Name, "input": object{}}, "input_json_delta", "partial_json", call.Arguments)
	}
	if reply.Drop {
		return
	}
	reason = cmp.Or(map[string]string{"length": "max_tokens", "content_filter": "refusal"}[reply.Finish], reason)
	event("message_delta", object{"delta": object{"stop_reason": reason}, "usage": object{"output_tokens": p.tokens}})
	event("message_stop", object{})
}
