package messages

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/packages/param"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
	"teamtui/exec/picture"
)

type block = anthropic.ContentBlockParamUnion

func (p protocol) request(r wire.Request) anthropic.MessageNewParams {
	body := anthropic.MessageNewParams{Model: r.Model, MaxTokens: int64(r.Limit)}
	r.ImagesInResults = true
	for _, m := range r.History() {
		switch m.Role {
		case model.System:
			body.System = []anthropic.TextBlockParam{{Text: m.Content}}
		case model.Assistant:
			body.Messages = append(body.Messages, anthropic.NewAssistantMessage(p.assistantBlocks(m)...))
		default:
			// The results of a reply's calls, and what follows them, are one message.
			if last := len(body.Messages) - 1; last < 0 || body.Messages[last].Role != anthropic.MessageParamRoleUser {
				body.Messages = append(body.Messages, anthropic.NewUserMessage())
			}
			last := &body.Messages[len(body.Messages)-1]
			last.Content = append(last.Content, userBlocks(m)...)
		}
	}
	for _, tool := range r.Offered() {
		offered := anthropic.ToolParam{Name: tool.Name, InputSchema: param.Override[anthropic.ToolInputSchemaParam](tool.Parameters)}
		if tool.Description != "" {
			offered.Description = anthropic.String(tool.Description)
		}
		body.Tools = append(body.Tools, anthropic.ToolUnionParam{OfTool: &offered})
	}
	p.thinking.ask(&body, r.Effort)
	if !p.noCache {
		markForCache(&body)
	}
	return body
}

func userBlocks(m model.Message) (blocks []block) {
	for _, image := range m.Images {
		blocks = append(blocks, anthropic.NewImageBlockBase64(picture.MediaType(image), base64.StdEncoding.EncodeToString(image)))
	}
	if blocks = withText(blocks, m.Content); m.Role != model.ToolResult {
		return blocks
	}
	result := anthropic.ToolResultBlockParam{ToolUseID: m.ToolCallID}
	for _, part := range blocks {
		result.Content = append(result.Content, anthropic.ToolResultBlockParamContentUnion{OfText: part.OfText, OfImage: part.OfImage})
	}
	return []block{{OfToolResult: &result}}
}

// assistantBlocks puts each block of thinking back where it stood, since the server checks that.
func (p protocol) assistantBlocks(m model.Message) (blocks []block) {
	if p.padThinking && len(m.Thoughts) == 0 {
		m.Thoughts = []model.Thought{{Text: cmp.Or(m.Reasoning, " ")}}
	}
	var text, calls int
	upTo := func(textEnd, callsEnd int) {
		// Masking a secret may have moved the text.
		textEnd, callsEnd = min(max(textEnd, text), len(m.Content)), min(max(callsEnd, calls), len(m.ToolCalls))
		for textEnd < len(m.Content) && !utf8.RuneStart(m.Content[textEnd]) {
			textEnd++
		}
		part := m.Content[text:textEnd]
		if text > 0 {
			part = strings.TrimPrefix(part, betweenTexts)
		}
		blocks = withText(blocks, part)
		for _, call := range m.ToolCalls[calls:callsEnd] {
			blocks = append(blocks, anthropic.NewToolUseBlock(call.ID, json.RawMessage(call.Arguments), call.Name))
		}
		text, calls = textEnd, callsEnd
	}
	for _, thought := range m.Thoughts {
		upTo(thought.AfterText, thought.AfterCalls)
		if thought.Redacted != "" {
			blocks = append(blocks, anthropic.NewRedactedThinkingBlock(thought.Redacted))
		} else {
			blocks = append(blocks, anthropic.NewThinkingBlock(thought.Signature, thought.Text))
		}
	}
	upTo(len(m.Content), len(m.ToolCalls))
	// Servers refuse a message that ends in thinking, as a cut reply can.
	for len(blocks) > 1 && (blocks[len(blocks)-1].OfThinking != nil || blocks[len(blocks)-1].OfRedactedThinking != nil) {
		blocks = blocks[:len(blocks)-1]
	}
	return blocks
}

// withText adds no blank text, which servers refuse.
func withText(blocks []block, text string) []block {
	if isBlank(text) {
		return blocks
	}
	return append(blocks, anthropic.NewTextBlock(text))
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// markForCache marks the ends of the system prompt, of this request and of the one before.
// The server looks only 20 blocks back from a mark, and one round of calls may add more.
func markForCache(body *anthropic.MessageNewParams) {
	for i := range body.System {
		body.System[i].CacheControl = anthropic.NewCacheControlEphemeralParam()
	}
	marks := 0
	for _, m := range slices.Backward(body.Messages) {
		if m.Role == anthropic.MessageParamRoleUser && len(m.Content) > 0 && marks < 2 {
			*m.Content[len(m.Content)-1].GetCacheControl() = anthropic.NewCacheControlEphemeralParam()
			marks++
		}
	}
}
