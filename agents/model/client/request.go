package client

import (
	"cmp"
	"encoding/json"

	"teamtui/agents/model"
)

// The library's request types drop empty content and cannot carry signatures, so these replace them.
type (
	wireRequest struct {
		Model               string          `json:"model"`
		Messages            []wireMessage   `json:"messages"`
		Tools               []wireTool      `json:"tools,omitempty"`
		Stream              bool            `json:"stream"`
		StreamOptions       json.RawMessage `json:"stream_options,omitempty"`
		MaxTokens           int             `json:"max_tokens,omitempty"`
		MaxCompletionTokens int             `json:"max_completion_tokens,omitempty"`
		ReasoningEffort     string          `json:"reasoning_effort,omitempty"`
		CacheControl        json.RawMessage `json:"cache_control,omitempty"`
	}
	wireTool struct {
		Type     string     `json:"type"`
		Function model.Tool `json:"function"`
	}
	wireMessage struct {
		Role             string            `json:"role"`
		Content          any               `json:"content"`
		ReasoningContent string            `json:"reasoning_content,omitempty"`
		Reasoning        string            `json:"reasoning,omitempty"`
		ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
		ToolCalls        []wireCall        `json:"tool_calls,omitempty"`
		ToolCallID       string            `json:"tool_call_id,omitempty"`

		// These become Content, in the form that each API wants.
		text   string
		images [][]byte
		// Only the Responses API takes these.
		reasoningItems []json.RawMessage
		phase          string
	}
	wireCall struct {
		ID           string          `json:"id"`
		Type         string          `json:"type"`
		Function     wireFunction    `json:"function"`
		ExtraContent json.RawMessage `json:"extra_content,omitempty"`
	}
	wireFunction struct {
		Name      string `json:"name"`
		Arguments string `json:"arguments"`
	}
)

// The values of Message.ReasoningField.
const (
	fieldReasoningContent = "reasoning_content"
	fieldReasoning        = "reasoning"
)

func (c *link) encode(r model.Request, d dialect) ([]byte, error) {
	h := history{dialect: d, origin: c.origin, model: r.Model, ids: map[string]int{}}
	messages := h.shape(r.Messages)
	limit := cmp.Or(c.endpoint.MaxTokens, c.endpoint.Preset.OutputLimit)
	if d.noTools {
		r.Tools = nil
	}
	if d.responses {
		return encodeResponses(r, messages, limit, d)
	}
	for i, m := range messages {
		messages[i].Content = m.chatContent()
	}
	body := wireRequest{Model: r.Model, Messages: messages, Stream: true, ReasoningEffort: d.effort}
	for _, tool := range r.Tools {
		body.Tools = append(body.Tools, wireTool{Type: "function", Function: tool})
	}
	if d.cacheControl {
		body.CacheControl = json.RawMessage(`{"type":"ephemeral"}`)
	}
	if !d.noStreamOptions {
		body.StreamOptions = json.RawMessage(`{"include_usage":true}`)
	}
	if d.completionTokens {
		body.MaxCompletionTokens = limit
	} else {
		body.MaxTokens = limit
	}
	return json.Marshal(body)
}
