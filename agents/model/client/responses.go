package client

import (
	"encoding/json"
	"fmt"

	"teamtui/agents/model"

	openai "github.com/sashabaranov/go-openai"
)

// encodeResponses writes a shaped conversation for the Responses API. Nothing is stored
// there, so reasoning travels encrypted, and no other item carries an id to look up.
func encodeResponses(r model.Request, messages []wireMessage, limit int, d dialect) ([]byte, error) {
	body := openai.CreateResponseRequest{
		Model: r.Model, Stream: true, Store: new(false), MaxOutputTokens: limit,
		Include:   []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent},
		Reasoning: &openai.ResponseReasoning{Effort: d.effort},
	}
	if !d.noSummary {
		body.Reasoning.Summary = "auto"
	}
	for _, tool := range r.Tools {
		if len(tool.Parameters) == 0 {
			tool.Parameters = json.RawMessage(`{"type":"object","properties":{}}`)
		}
		// Tools are strict here by default, which would make every optional parameter required.
		body.Tools = append(body.Tools, openai.ResponseTool{Type: openai.ToolTypeFunction, Parameters: map[string]any{
			"name": tool.Name, "description": tool.Description, "parameters": tool.Parameters, "strict": false,
		}})
	}
	var input []any
	for _, m := range messages {
		for _, item := range m.reasoningItems {
			input = append(input, item)
		}
		if m.Role == model.ToolResult {
			input = append(input, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: m.ToolCallID, Output: m.text})
		} else if m.text != "" || len(m.images) > 0 {
			input = append(input, openai.ResponseInputMessage{Type: "message", Role: m.Role, Content: m.responsesContent(), Phase: m.phase})
		}
		for _, call := range m.ToolCalls {
			input = append(input, openai.ResponseOutputItem{Type: "function_call", CallID: call.ID, Name: call.Function.Name, Arguments: call.Function.Arguments})
		}
	}
	body.Input = input
	return json.Marshal(body)
}

// event is one event of a Responses stream. The library's type drops encrypted reasoning and the phase.
type event struct {
	Type  openai.ResponseStreamEventType
	Index int `json:"output_index"`
	Delta string
	Error any
	Item  struct {
		ID, Type, Name, Arguments, Phase string
		CallID                           string `json:"call_id"`
		Summary                          []json.RawMessage
		Encrypted                        string `json:"encrypted_content"`
	}
	Response struct {
		Error      json.RawMessage
		Incomplete openai.ResponseIncompleteDetails `json:"incomplete_details"`
		Usage      *struct {
			Input   int          `json:"input_tokens"`
			Output  int          `json:"output_tokens"`
			Details inputDetails `json:"input_tokens_details"`
			Cost    any
		}
	}
}

// eventDecoder turns the events of one Responses stream into chunks.
type eventDecoder struct {
	// streamedCalls holds the output indexes of calls whose arguments came in pieces.
	streamedCalls       map[int]bool
	sawText, sawThought bool
}

func (d *eventDecoder) decode(raw []byte) (chunk, error) {
	var e event
	err := json.Unmarshal(raw, &e)
	switch {
	case e.Error != nil || e.Type == openai.ResponseStreamEventError:
		return chunk{}, newServerError(0, nil, raw)
	case err != nil:
		return chunk{}, fmt.Errorf("an event cannot be read: %w", err)
	}
	c := chunk{Choices: make([]choice, 1)}
	change := &c.Choices[0].Delta
	switch e.Type {
	case openai.ResponseStreamEventOutputTextDelta, openai.ResponseStreamEventRefusalDelta:
		change.Content.text, d.sawText = e.Delta, true
	case openai.ResponseStreamEventReasoningSummaryTextDelta, openai.ResponseStreamEventReasoningTextDelta:
		change.Content.thinking, d.sawThought = e.Delta, true
	case openai.ResponseStreamEventReasoningSummaryPartAdded:
		if d.sawThought {
			change.Content.thinking = "\n\n"
		}
	case openai.ResponseStreamEventOutputItemAdded:
		if e.Item.Type == "message" && d.sawText {
			change.Content.text = "\n\n"
		}
	case openai.ResponseStreamEventFunctionArgumentsDelta:
		if d.streamedCalls == nil {
			d.streamedCalls = map[int]bool{}
		}
		d.streamedCalls[e.Index] = true
		change.ToolCalls = []callDelta{e.call(e.Delta)}
	case openai.ResponseStreamEventOutputItemDone:
		d.finishItem(e, &c)
	case openai.ResponseStreamEventCompleted, openai.ResponseStreamEventIncomplete:
		c.Choices[0].FinishReason = e.finishReason()
		if u := e.Response.Usage; u != nil {
			c.Usage = &wireUsage{Prompt: u.Input, Completion: u.Output, Details: u.Details, Cost: u.Cost}
		}
	case openai.ResponseStreamEventFailed:
		return c, newServerError(0, nil, e.Response.Error)
	}
	return c, nil
}

func (d *eventDecoder) finishItem(e event, c *chunk) {
	switch item := e.Item; item.Type {
	case "message":
		c.phase = item.Phase
	case "function_call":
		if d.streamedCalls[e.Index] {
			item.Arguments = ""
		}
		c.Choices[0].Delta.ToolCalls = []callDelta{e.call(item.Arguments)}
	case "reasoning":
		// Without its content, an item would be looked up in a store that does not hold it.
		if item.Encrypted != "" {
			c.reasoningItem, _ = json.Marshal(map[string]any{ // It came from JSON.
				"type": item.Type, "id": item.ID, "encrypted_content": item.Encrypted,
				"summary": append([]json.RawMessage{}, item.Summary...),
			})
		}
	}
}

func (e event) call(piece string) callDelta {
	call := callDelta{Index: &e.Index, ID: e.Item.CallID}
	call.Function.Name, call.Function.Arguments = e.Item.Name, arguments(piece)
	return call
}

func (e event) finishReason() string {
	if e.Type == openai.ResponseStreamEventCompleted {
		return "stop"
	}
	if reason := e.Response.Incomplete.Reason; reason == "content_filter" {
		return reason
	}
	return "length"
}
