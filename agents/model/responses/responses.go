// Package responses speaks OpenAI's Responses API, through which alone its newer models both reason and call tools.
// Nothing is stored at the server, so reasoning travels encrypted, and no other item carries an id to look up.
package responses

import (
	"context"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
	"teamtui/internal/settings"
)

type protocol struct {
	// preset says that the provider is known to need this API for the model.
	preset bool
	// noSummary does not ask for a summary of the reasoning, which OpenAI gives only to verified accounts.
	noSummary bool
	// noReasoning sends no earlier reasoning back.
	noReasoning bool
	cacheKey    bool
}

// New returns the protocol for a model at an endpoint.
func New(e settings.Endpoint, name string) wire.Protocol {
	return protocol{preset: wire.Matches(e.Preset.Responses, name), cacheKey: e.Preset.CacheKey}
}

func (p protocol) Wanted(refusal string) bool {
	return p.preset || refusal != "" && wire.Matches(`function tools with reasoning_effort|v1/responses|responses api`, refusal)
}

func (p protocol) Adapt(refusal string, _ wire.Request) (wire.Protocol, bool) {
	next, said := p, strings.ToLower(refusal)
	switch {
	case strings.Contains(said, "summar") && !p.noSummary:
		next.noSummary = true
	case strings.Contains(said, "prompt_cache_key"):
		next.cacheKey = false
	case strings.Contains(said, "encrypted") || strings.Contains(said, "rs_"):
		next.noReasoning = true // Another account's key sealed it.
	}
	return next, next != p
}

func (p protocol) Open(ctx context.Context, server wire.Server, r wire.Request) (wire.Stream, error) {
	r.ImagesInResults = true
	request := openai.CreateResponseRequest{
		Model: r.Model, Input: p.input(r.History()), Store: new(false), MaxOutputTokens: r.Limit,
		Include:   []openai.ResponseInclude{openai.ResponseIncludeReasoningEncryptedContent},
		Reasoning: &openai.ResponseReasoning{Effort: r.Effort},
	}
	if p.cacheKey {
		request.PromptCacheKey = r.CacheKey()
	}
	if !p.noSummary {
		request.Reasoning.Summary = "auto"
	}
	for _, tool := range r.Offered() {
		function := openai.NewResponseFunctionTool(openai.FunctionDefinition{Name: tool.Name, Description: tool.Description, Parameters: tool.Parameters})
		// The library leaves a false out. Tools are then strict, which makes every optional parameter required.
		function.Parameters["strict"] = false
		request.Tools = append(request.Tools, function)
	}
	events, err := openai.NewClientWithConfig(server.OpenAI()).CreateResponseStream(ctx, request)
	if err != nil {
		return nil, err
	}
	return &stream{ResponseStream: events, streamedCalls: map[int]bool{}}, nil
}

func (p protocol) input(history []model.Message) (items []any) {
	for _, m := range history {
		if p.noReasoning {
			m.ReasoningItems, m.Phase = nil, ""
		}
		for _, item := range m.ReasoningItems {
			items = append(items, item)
		}
		if m.Role == model.ToolResult {
			items = append(items, openai.ResponseFunctionCallOutput{Type: "function_call_output", CallID: m.ToolCallID, Output: wire.Content(m, textPart, imagePart)})
		} else if m.Content != "" || len(m.Images) > 0 {
			items = append(items, openai.ResponseInputMessage{Type: "message", Role: m.Role, Content: wire.Content(m, textPart, imagePart), Phase: m.Phase})
		}
		for _, call := range m.ToolCalls {
			items = append(items, openai.ResponseOutputItem{Type: "function_call", CallID: call.ID, Name: call.Name, Arguments: call.Arguments})
		}
	}
	return items
}

func textPart(text string) any { return openai.ResponseInputText{Type: "input_text", Text: text} }

func imagePart(url string) any {
	return openai.ResponseInputImage{Type: "input_image", ImageURL: url, Detail: string(openai.ImageURLDetailAuto)}
}
