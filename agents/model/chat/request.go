package chat

import (
	"cmp"
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// request is the library's, with the fields that it lacks.
type request struct {
	Messages []message `json:"messages"`
	openai.ChatCompletionRequest
	CacheControl json.RawMessage `json:"cache_control,omitempty"`
	CacheKey     string          `json:"prompt_cache_key,omitempty"`
}

// message replaces the library's, which drops empty content and encodes itself, so that it cannot be extended.
type message struct {
	Role             string            `json:"role"`
	Content          any               `json:"content"`
	ReasoningContent string            `json:"reasoning_content,omitempty"`
	Reasoning        string            `json:"reasoning,omitempty"`
	ReasoningDetails []json.RawMessage `json:"reasoning_details,omitempty"`
	ToolCalls        []signedCall      `json:"tool_calls,omitempty"`
	ToolCallID       string            `json:"tool_call_id,omitempty"`
}

type signedCall struct {
	openai.ToolCall
	ExtraContent json.RawMessage `json:"extra_content,omitempty"`
}

// The values of model.Message.ReasoningField.
const (
	fieldReasoningContent = "reasoning_content"
	fieldReasoning        = "reasoning"
)

func (p protocol) request(r wire.Request) request {
	var body request
	body.Model, body.Stream, body.ReasoningEffort = r.Model, true, r.Effort
	for _, m := range r.History() {
		body.Messages = append(body.Messages, p.message(m))
	}
	for _, tool := range r.Offered() {
		function := openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters}
		body.Tools = append(body.Tools, openai.Tool{Type: openai.ToolTypeFunction, Function: &function})
	}
	if p.effortNone {
		body.ReasoningEffort = openai.ReasoningEffortNone
	}
	if p.cacheControl {
		body.CacheControl = json.RawMessage(`{"type":"ephemeral"}`)
	}
	if p.cacheKey {
		body.CacheKey = r.CacheKey()
	}
	if !p.noStreamOptions {
		body.StreamOptions = &openai.StreamOptions{IncludeUsage: true}
	}
	if p.completionTokens {
		body.MaxCompletionTokens = r.Limit
	} else {
		body.MaxTokens = r.Limit //nolint:staticcheck // DeepSeek and Ollama read no other limit.
	}
	return body
}

func (p protocol) message(m model.Message) message {
	sent := message{Role: m.Role, Content: wire.Content(m, textPart, imagePart), ToolCallID: m.ToolCallID}
	for i, call := range m.ToolCalls {
		// Of parallel calls, only the first is signed.
		if i == 0 && len(call.ExtraContent) == 0 {
			call.ExtraContent = json.RawMessage(p.standIn)
		}
		function := openai.FunctionCall{Name: call.Name, Arguments: call.Arguments}
		sent.ToolCalls = append(sent.ToolCalls, signedCall{openai.ToolCall{ID: call.ID, Type: openai.ToolTypeFunction, Function: function}, call.ExtraContent})
	}
	if m.Role != model.Assistant || p.noReasoning {
		return sent
	}
	sent.ReasoningDetails = m.ReasoningDetails
	switch m.ReasoningField {
	case fieldReasoningContent:
		sent.ReasoningContent = m.Reasoning
	case fieldReasoning:
		sent.Reasoning = m.Reasoning
	}
	if p.padReasoning {
		sent.ReasoningContent = cmp.Or(m.Reasoning, " ")
	}
	return sent
}

func textPart(text string) any {
	return openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: text}
}

func imagePart(url string) any {
	return openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: url}}
}
