package messages

import (
	"cmp"
	"io"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/packages/ssestream"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// betweenTexts keeps blocks of text apart, which a reply holds as one.
const betweenTexts = "\n\n"

type stream struct {
	*ssestream.Stream[anthropic.MessageStreamEventUnion]
	// text and calls count what has come, which gives each thought its place.
	text, calls int
	// thought is the open block of thinking, if there is one, and thinking its text.
	thought  *model.Thought
	thinking strings.Builder
	// input is what the open call began with. It counts only if nothing is streamed after it.
	input string

	thoughts   []model.Thought
	usage      *wire.Usage
	stopReason anthropic.StopReason
}

func (s *stream) Next() (piece wire.Piece, err error) {
	if !s.Stream.Next() {
		return piece, cmp.Or(s.Err(), io.EOF)
	}
	e := s.Current()
	switch e.Type {
	case "message_start":
		u := e.Message.Usage
		s.count(u.InputTokens, u.CacheReadInputTokens, u.CacheCreationInputTokens, u.OutputTokens)
	case "content_block_start":
		piece = s.start(int(e.Index), &e.ContentBlock)
	case "content_block_delta":
		piece = s.extend(int(e.Index), &e.Delta)
	case "content_block_stop":
		piece = s.stop(int(e.Index))
	case "message_delta":
		s.count(e.Usage.InputTokens, e.Usage.CacheReadInputTokens, e.Usage.CacheCreationInputTokens, e.Usage.OutputTokens)
		s.stopReason = cmp.Or(s.stopReason, e.Delta.StopReason)
		piece.Finished = s.stopReason != ""
	case "error", "": // Gateways send their errors without a type.
		if strings.Contains(e.RawJSON(), `"error"`) {
			return piece, wire.RefusalInStream([]byte(e.RawJSON()))
		}
	}
	s.text += len(piece.Text)
	return piece, nil
}

func (s *stream) start(index int, b *anthropic.ContentBlockStartEventContentBlockUnion) (piece wire.Piece) {
	switch b.Type {
	case "text":
		if piece.Text = b.Text; s.text > 0 {
			piece.Text = betweenTexts + b.Text
		}
	case "thinking", "redacted_thinking":
		s.thought = &model.Thought{Signature: b.Signature, Redacted: b.Data, AfterText: s.text, AfterCalls: s.calls}
		s.thinking.Reset()
		s.thinking.WriteString(b.Thinking)
		if piece.Reasoning = b.Thinking; b.Data == "" && len(s.thoughts) > 0 && s.thoughts[len(s.thoughts)-1].Text != "" {
			piece.Reasoning = betweenTexts + b.Thinking
		}
		piece.Kept = len(b.RawJSON())
	case "tool_use":
		s.calls++
		s.input = b.JSON.Input.Raw()
		piece.Calls = []wire.CallPiece{{Index: &index, ToolCall: model.ToolCall{ID: b.ID, Name: b.Name}}}
	}
	return piece
}

func (s *stream) extend(index int, d *anthropic.MessageStreamEventUnionDelta) wire.Piece {
	piece := wire.Piece{Text: d.Text, Reasoning: d.Thinking}
	if s.thought != nil {
		s.thinking.WriteString(d.Thinking)
		s.thought.Signature = cmp.Or(d.Signature, s.thought.Signature)
		piece.Kept = len(d.Signature)
	}
	if d.PartialJSON != "" {
		s.input = ""
		piece.Calls = []wire.CallPiece{{Index: &index, ToolCall: model.ToolCall{Arguments: d.PartialJSON}}}
	}
	return piece
}

func (s *stream) stop(index int) (piece wire.Piece) {
	if s.thought != nil {
		s.thought.Text = s.thinking.String()
		s.thoughts = append(s.thoughts, *s.thought)
	}
	if strings.HasPrefix(s.input, "{") {
		piece.Calls = []wire.CallPiece{{Index: &index, ToolCall: model.ToolCall{Arguments: s.input}}}
	}
	s.thought, s.input = nil, ""
	return piece
}

// count takes totals so far. The last event may repeat the input's, correct them or leave them out.
func (s *stream) count(fresh, cached, written, output int64) {
	if fresh+cached+written+output == 0 {
		return
	}
	s.usage = cmp.Or(s.usage, &wire.Usage{})
	u := s.usage
	earlier := u.Input - u.Cached - u.Written
	u.Cached, u.Written, u.Output = cmp.Or(int(cached), u.Cached), cmp.Or(int(written), u.Written), cmp.Or(int(output), u.Output)
	u.Input = cmp.Or(int(fresh), earlier) + u.Cached + u.Written
}

func (s *stream) Finish() (wire.Ending, error) {
	cut, err := wire.Finish(string(s.stopReason))
	return wire.Ending{Message: model.Message{Thoughts: s.thoughts}, Cut: cut, Usage: s.usage}, err
}
