package model

import (
	"slices"

	"teamtui/exec/picture"
)

// UsageOrEstimate is the server's count or, if it gave none, an estimate.
func (r Reply) UsageOrEstimate(request Request) Usage {
	if r.Usage != (Usage{}) {
		return r.Usage
	}
	return Usage{Input: EstimateTokens(request), Output: EstimateTokens(Request{Messages: []Message{r.Message}})}
}

// messageOverhead is the tokens that frame a message, a call or a tool.
const messageOverhead = 8

// EstimateTokens returns a request's size, somewhat above what common tokenizers count.
func EstimateTokens(r Request) int {
	total := 0
	for _, m := range r.Messages {
		total += messageOverhead + TokensIn(m.Content) + TokensIn(m.Reasoning)
		for _, image := range m.Images {
			total += imageTokens(image)
		}
		for _, call := range m.ToolCalls {
			total += messageOverhead + TokensIn(call.Name) + TokensIn(call.Arguments)
		}
	}
	for _, tool := range r.Tools {
		total += messageOverhead + TokensIn(tool.Name) + TokensIn(tool.Description) + TokensIn(string(tool.Parameters))
	}
	return total
}

// TokensIn counts three bytes to a token, which is one token for a Chinese character.
func TokensIn(text string) int { return (len(text) + 2) / 3 }

// Providers count an image by its area, with a floor, and shrink a large one first.
const (
	pixelsPerToken                    = 750
	leastImageTokens, mostImageTokens = 300, 5000
)

func imageTokens(image []byte) int {
	size := picture.SizeOf(image) // What has no size counts as the least.
	return min(max(size.X*size.Y/pixelsPerToken, leastImageTokens), mostImageTokens)
}

// WithoutImages is for the size of a conversation with a model that takes none.
func WithoutImages(messages []Message) []Message {
	messages = slices.Clone(messages)
	for i := range messages {
		messages[i].Images = nil
	}
	return messages
}
