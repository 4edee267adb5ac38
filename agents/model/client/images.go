package client

import (
	"encoding/base64"
	"slices"

	"teamtui/agents/model"

	openai "github.com/sashabaranov/go-openai"
)

func hasImages(r model.Request) bool {
	return slices.ContainsFunc(r.Messages, func(m model.Message) bool { return m.Role == model.User && len(m.Images) > 0 })
}

// chatContent is plain text unless there are images, since many servers take no list of parts.
func (m wireMessage) chatContent() any {
	return m.content(
		func(text string) any { return openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: text} },
		func(url string) any {
			return openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: url}}
		})
}

func (m wireMessage) responsesContent() any {
	return m.content(
		func(text string) any { return openai.ResponseInputText{Type: "input_text", Text: text} },
		func(url string) any {
			return openai.ResponseInputImage{Type: "input_image", ImageURL: url, Detail: "auto"}
		})
}

func (m wireMessage) content(textPart, imagePart func(string) any) any {
	if len(m.images) == 0 {
		return m.text
	}
	var parts []any
	if m.text != "" {
		parts = append(parts, textPart(m.text))
	}
	for _, image := range m.images {
		parts = append(parts, imagePart("data:image/png;base64,"+base64.StdEncoding.EncodeToString(image)))
	}
	return parts
}
