package chat

import (
	"cmp"

	openai "github.com/sashabaranov/go-openai"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// stream takes its lines from the library and decodes them itself, since Recv drops or fails on much that servers send.
type stream struct {
	*openai.ChatCompletionStream
	decoder decoder

	finishReason   openai.FinishReason
	reasoningField string
	details        details
	usage          *usage
	// cached is llama.cpp's count, which comes apart from the usage.
	cached int
}

func (s *stream) Next() (wire.Piece, error) {
	raw, err := s.RecvRaw()
	if err != nil {
		return wire.Piece{}, err
	}
	c, err := s.decoder.decode(raw)
	if err != nil {
		return wire.Piece{}, err
	}
	s.usage = cmp.Or(c.Usage, s.usage)
	if c.Timings != nil {
		s.cached = c.Timings.Cached
	}
	if len(c.Choices) == 0 {
		return wire.Piece{}, nil
	}
	choice := &c.Choices[0]
	s.usage = cmp.Or(choice.Usage, s.usage)
	if choice.FinishReason == openai.FinishReasonNull {
		choice.FinishReason = ""
	}
	s.finishReason = cmp.Or(s.finishReason, choice.FinishReason)

	change := cmp.Or(choice.Message, &choice.Delta)
	reasoning, field := change.reasoning()
	s.reasoningField = cmp.Or(s.reasoningField, field)
	piece := wire.Piece{Text: cmp.Or(change.Content.text, change.Refusal), Reasoning: reasoning, Finished: choice.FinishReason != ""}
	for _, detail := range change.ReasoningDetails {
		piece.Kept += s.details.add(detail)
	}
	for _, call := range change.ToolCalls {
		piece.Calls = append(piece.Calls, wire.CallPiece{Index: call.Index, ToolCall: model.ToolCall{
			ID: call.ID, Name: call.Function.Name, Arguments: string(call.Function.Arguments), ExtraContent: call.ExtraContent,
		}})
	}
	return piece, nil
}

func (s *stream) Finish() (wire.Ending, error) {
	cut, err := wire.Finish(string(s.finishReason))
	if err != nil {
		return wire.Ending{}, err
	}
	ending := wire.Ending{Cut: cut, Message: model.Message{ReasoningField: s.reasoningField, ReasoningDetails: s.details.encoded()}}
	if u := s.usage; u != nil {
		ending.Usage = &wire.Usage{
			Input: u.PromptTokens, Written: u.Details.Written, Cost: u.Cost,
			Cached: max(s.cached, u.CacheHits, u.Cached, u.Details.CachedTokens),
			// Some servers count thinking only in the total.
			Output: max(u.CompletionTokens, u.TotalTokens-max(u.PromptTokens, 0)),
		}
	}
	return ending, nil
}
