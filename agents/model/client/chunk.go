package client

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"unicode/utf8"
)

// chunk is one event of a stream, in every form that servers send.
type chunk struct {
	Choices []choice
	Usage   *wireUsage
	Timings *struct {
		Cached int `json:"cache_n"`
	}
	Error  any
	Object string

	// These come from the Responses API.
	reasoningItem json.RawMessage
	phase         string
}

type choice struct {
	Delta delta
	// Message stands in for Delta in a completion that was not streamed.
	Message      *delta
	FinishReason string `json:"finish_reason"`
	Usage        *wireUsage
}

type delta struct {
	Content          content
	ReasoningContent string `json:"reasoning_content"`
	Reasoning        string
	ReasoningDetails []map[string]any `json:"reasoning_details"`
	ToolCalls        []callDelta      `json:"tool_calls"`
}

type callDelta struct {
	Index    *int
	ID       string
	Function struct {
		Name      string
		Arguments arguments
	}
	ExtraContent json.RawMessage `json:"extra_content"`
}

// content is a string, or Mistral's list of text and thinking parts.
type content struct{ text, thinking string }

func (c *content) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		return json.Unmarshal(data, &c.text)
	}
	var parts []struct {
		Text     string
		Thinking content
	}
	err := json.Unmarshal(data, &parts)
	var text, thinking []byte
	for _, part := range parts {
		text, thinking = append(text, part.Text...), append(thinking, part.Thinking.text...)
	}
	c.text, c.thinking = string(text), string(thinking)
	return err
}

// arguments is JSON text in a string, or the object itself.
type arguments string

func (a *arguments) UnmarshalJSON(data []byte) error {
	if data[0] == '{' {
		*a = arguments(data)
		return nil
	}
	return json.Unmarshal(data, (*string)(a))
}

// chunkDecoder decodes the chunks of one stream. Nearly all of them differ from
// the one before only in the text of their content, and then only that is parsed.
type chunkDecoder struct {
	// before and after surround the content of last.
	before, after []byte
	last          chunk
}

var contentKey = []byte(`"content":`)

func (d *chunkDecoder) decode(raw []byte) (chunk, error) {
	if rest, ok := bytes.CutPrefix(raw, d.before); ok && d.before != nil {
		if quoted, ok := bytes.CutSuffix(rest, d.after); ok {
			if text, ok := unquote(quoted); ok {
				d.last.Choices[0].Delta.Content.text = text
				return d.last, nil
			}
		}
	}
	var c chunk
	err := json.Unmarshal(raw, &c)
	if c.Error != nil || c.Object == "error" || raw[0] == '[' {
		return c, newServerError(0, nil, raw)
	}
	if err != nil {
		return c, fmt.Errorf("a chunk cannot be read: %w", err)
	}
	d.learn(raw, c)
	return c, nil
}

// learn notes where a chunk's content lies, if there is no doubt about it.
func (d *chunkDecoder) learn(raw []byte, c chunk) {
	if len(c.Choices) != 1 || c.Choices[0].Delta.Content.text == "" || bytes.Count(raw, contentKey) != 1 {
		return
	}
	_, value, _ := bytes.Cut(raw, contentKey)
	value = bytes.TrimLeft(value, " ")
	end := 1
	for end < len(value) && value[end] != '"' {
		if value[end] == '\\' {
			end++
		}
		end++
	}
	end = min(end+1, len(value))
	if text, ok := unquote(value[:end]); ok && text == c.Choices[0].Delta.Content.text {
		d.before, d.after, d.last = raw[:len(raw)-len(value)], value[end:], c
	}
}

// unquote decodes exactly one JSON string.
func unquote(quoted []byte) (text string, ok bool) {
	if len(quoted) < 2 || quoted[0] != '"' || quoted[len(quoted)-1] != '"' {
		return "", false
	}
	inner := quoted[1 : len(quoted)-1]
	if !bytes.ContainsAny(inner, `"\`) && utf8.Valid(inner) {
		return string(inner), true
	}
	var decoded string
	err := json.Unmarshal(quoted, &decoded)
	return decoded, err == nil
}

// reasoning returns the delta's reasoning, once, and the field to send it back in.
func (d delta) reasoning() (text, field string) {
	if d.ReasoningContent != "" {
		return d.ReasoningContent, fieldReasoningContent
	}
	if d.Reasoning != "" {
		return d.Reasoning, fieldReasoning
	}
	for _, detail := range d.ReasoningDetails {
		piece, _ := detail["text"].(string)
		text += piece
	}
	return cmp.Or(text, d.Content.thinking), ""
}
