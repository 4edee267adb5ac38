package chat

import (
	"cmp"
	"encoding/json"

	openai "github.com/sashabaranov/go-openai"
)

// chunk is one event of a stream, in every form that servers send. Where a type of
// the library is embedded, the fields beside it are those that it lacks or reads too strictly.
type chunk struct {
	Choices []choice
	Usage   *usage
	Timings *struct {
		Cached int `json:"cache_n"`
	}
	Error  any
	Object string
}

type choice struct {
	Delta delta
	// Message stands in for Delta in a completion that was not streamed.
	Message      *delta
	FinishReason openai.FinishReason `json:"finish_reason"`
	Usage        *usage
}

type delta struct {
	openai.ChatCompletionStreamChoiceDelta
	Content          content          `json:"content"`
	Reasoning        string           `json:"reasoning"`
	ReasoningDetails []map[string]any `json:"reasoning_details"`
	ToolCalls        []callDelta      `json:"tool_calls"`
}

type callDelta struct {
	signedCall
	Function struct {
		Name      string
		Arguments arguments
	} `json:"function"`
}

type usage struct {
	openai.Usage
	CacheHits int `json:"prompt_cache_hit_tokens"`
	Cached    int `json:"cached_tokens"`
	Details   struct {
		openai.PromptTokensDetails
		Written int `json:"cache_write_tokens"`
	} `json:"prompt_tokens_details"`
	Cost any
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

// reasoning returns the delta's reasoning, once, and the field to send it back in.
func (d *delta) reasoning() (text, field string) {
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
