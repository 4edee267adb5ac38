package client

import (
	"context"
	"fmt"

	"teamtui/agents/model"
)

// OverflowError means that a request does not fit the model's window. The caller shortens it and asks again.
type OverflowError struct {
	// Window is the size in tokens that the provider named or showed, or 0.
	Window int
	// Text says what happened and what to do.
	Text string
}

func (e *OverflowError) Error() string { return e.Text }

const (
	// Tokenizers pack ordinary text into no less than a third of the estimate.
	densest = 3
	// smallestWindow is the least that a server runs with, and leastCount the least that
	// it can count of a real request. Stand-in servers report a few tokens for anything.
	smallestWindow, leastCount = 2048, 256
)

// checkWhole looks for signs that the server dropped part of a request and did not say so.
// Where the preset is known for that, it is an overflow. At a server of unknown make it is a warning.
func (c *link) checkWhole(ctx context.Context, r model.Request, reply model.Reply, report *reporter) error {
	preset, m := c.endpoint.Preset, reply.Message
	if preset.EmptyOnOverflow && reply.Usage.Output == 0 && m.Content == "" && m.Reasoning == "" && len(m.ToolCalls) == 0 {
		return &OverflowError{
			Window: c.loadedWindow(ctx, r.Model),
			Text:   c.endpoint.BaseURL + " gave an empty reply, as it does when the context window is full: " + largerWindow,
		}
	}
	// Chat templates may leave out reasoning, and a server may take no tools or images.
	text := 0
	for _, m := range r.Messages {
		m.Reasoning, m.Images = "", nil
		text += model.EstimateTokens(model.Request{Messages: []model.Message{m}})
	}
	counted := reply.Usage.Input
	if counted < leastCount || text <= smallestWindow || text <= densest*counted {
		return nil
	}
	dropped := fmt.Sprintf("%s read only %d tokens of about %d", c.endpoint.Host(), counted, text)
	switch {
	case preset.Truncates:
		// A request that fits was only unusually easy to pack.
		if window := c.loadedWindow(ctx, r.Model); text > window {
			return &OverflowError{Window: window, Text: dropped + ", so it dropped messages: restart it with OLLAMA_CONTEXT_LENGTH=64000 or more"}
		}
	case preset.Catalogue == "":
		const doubt = ", so it may have dropped messages: " +
			"raise its context window (OLLAMA_CONTEXT_LENGTH at Ollama), or set the model's window in config.yaml"
		report.send(model.Progress{Warning: dropped + doubt})
	}
	return nil
}
