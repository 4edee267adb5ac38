package scripted

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
)

// sealedPrefix starts a reasoning item's encrypted content, and its id follows.
const sealedPrefix = "sealed-"

type responsesRequest struct {
	Model  string
	Stream bool
	Store  *bool
	Tools  []struct{ Type, Name string }
	Input  []struct {
		Type, ID, Role, Arguments string
		CallID                    string `json:"call_id"`
		Content, Output           *content
		Summary                   []json.RawMessage
		Encrypted                 string `json:"encrypted_content"`
	}
}

// readResponses checks a request to the Responses API, which stores nothing here, and returns it as a chat.
func readResponses(body []byte) (chatRequest, error) {
	var r responsesRequest
	err := json.Unmarshal(body, &r)
	chat := chatRequest{Model: r.Model, Stream: r.Stream}
	if err != nil {
		return chat, err
	}
	if r.Store == nil || *r.Store {
		return chat, errors.New("`store` must be false")
	}
	for _, tool := range r.Tools {
		if tool.Type != "function" || tool.Name == "" {
			return chat, errors.New("a tool needs the type `function` and a `name` beside it")
		}
	}
	for i, item := range r.Input {
		switch last := len(chat.Messages) - 1; {
		case item.Type == "reasoning":
			if item.Encrypted != sealedPrefix+item.ID || item.Summary == nil {
				return chat, fmt.Errorf("input[%d]: the encrypted content could not be verified, or a field is missing", i)
			}
		case item.ID != "":
			return chat, fmt.Errorf("item %q not found: items are not persisted", item.ID)
		case item.Type == "function_call":
			if last < 0 || chat.Messages[last].Role != "assistant" {
				chat.Messages, last = append(chat.Messages, chatMessage{Role: "assistant"}), last+1
			}
			call := chatCall{ID: item.CallID, Type: "function"}
			call.Function.Arguments = item.Arguments
			chat.Messages[last].ToolCalls = append(chat.Messages[last].ToolCalls, call)
		case item.Type == "function_call_output":
			chat.Messages = append(chat.Messages, chatMessage{Role: "tool", ToolCallID: item.CallID, Content: item.Output})
		default:
			chat.Messages = append(chat.Messages, chatMessage{Role: item.Role, Content: item.Content})
		}
	}
	return chat, chat.check()
}

// respond plays a reply as the events of the Responses API.
func (p *player) respond(reply Reply) {
	p.event("created", object{"response": object{"status": "in_progress"}})
	index := 0
	// item streams one output item, whose finished form gains the fields of done.
	item := func(added object, deltas, text string, done object) {
		p.event("output_item.added", object{"output_index": index, "item": added})
		p.stream(text, func(token string) { p.event(deltas+".delta", object{"output_index": index, "delta": token}) })
		maps.Copy(added, done)
		p.event("output_item.done", object{"output_index": index, "item": added})
		index++
	}
	if reply.Reasoning != "" {
		id := fmt.Sprintf("rs_%d", p.serial)
		item(object{"type": "reasoning", "id": id}, "reasoning_summary_text", reply.Reasoning,
			object{"encrypted_content": sealedPrefix + id, "summary": []object{{"type": "summary_text", "text": reply.Reasoning}}})
	}
	if reply.Text != "" {
		phase := "final_answer"
		if len(reply.Calls) > 0 {
			phase = "commentary"
		}
		item(object{"type": "message", "id": fmt.Sprintf("msg_%d", p.serial), "role": "assistant", "phase": phase}, "output_text", reply.Text,
			object{"content": []object{{"type": "output_text", "text": reply.Text}}})
	}
	p.hold(reply)
	for i, call := range reply.Calls {
		id := p.callID(reply, i)
		item(object{"type": "function_call", "id": "fc_" + id, "call_id": id, "name": call.Name, "arguments": ""},
			"function_call_arguments", call.Arguments, object{"arguments": call.Arguments})
	}
	if reply.Drop {
		return
	}
	status, response := "completed", object{"usage": object{"input_tokens": p.prompt, "output_tokens": p.tokens}}
	if reason, early := map[string]string{"length": "max_output_tokens", "content_filter": "content_filter"}[reply.Finish]; early {
		status, response["incomplete_details"] = "incomplete", object{"reason": reason}
	}
	response["status"] = status
	p.event(status, object{"response": response})
}

func (p *player) event(name string, fields object) {
	fields["type"] = "response." + name
	fmt.Fprintf(p.w, "event: response.%s\n", name)
	p.data(fields)
}
