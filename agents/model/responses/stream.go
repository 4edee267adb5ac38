package responses

import (
	"cmp"
	"encoding/json"
	"fmt"

	openai "github.com/sashabaranov/go-openai"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// event is made of the library's parts, with the fields that they lack. Its own event
// cannot be decoded if an error's code is a number, and the error's text is then lost.
type event struct {
	Type  openai.ResponseStreamEventType
	Index int `json:"output_index"`
	Delta string
	Error any
	// Item and Response are pointers, since few events have them.
	Item     *item
	Response *response
}

type item struct {
	openai.ResponseOutputItem
	Phase     string
	Encrypted string `json:"encrypted_content"`
}

type response struct {
	Error      json.RawMessage
	Incomplete openai.ResponseIncompleteDetails `json:"incomplete_details"`
	Usage      *struct {
		openai.ResponseUsage
		Cost any
	}
}

type stream struct {
	*openai.ResponseStream
	// streamedCalls holds the output indexes of calls whose arguments came in pieces.
	streamedCalls       map[int]bool
	sawText, sawThought bool

	ending   wire.Ending
	filtered bool
}

func (s *stream) Next() (wire.Piece, error) {
	raw, err := s.RecvRaw()
	if err != nil {
		return wire.Piece{}, err
	}
	var e event
	err = json.Unmarshal(raw, &e)
	switch {
	case e.Error != nil || e.Type == openai.ResponseStreamEventError:
		return wire.Piece{}, wire.RefusalInStream(raw)
	case err != nil:
		return wire.Piece{}, fmt.Errorf("an event cannot be read: %w", err)
	case e.Type == openai.ResponseStreamEventFailed:
		return wire.Piece{}, wire.RefusalInStream(cmp.Or(e.Response, &response{}).Error)
	}
	return s.piece(&e), nil
}

func (s *stream) piece(e *event) (piece wire.Piece) {
	switch e.Type {
	case openai.ResponseStreamEventOutputTextDelta, openai.ResponseStreamEventRefusalDelta:
		piece.Text, s.sawText = e.Delta, true
	case openai.ResponseStreamEventReasoningSummaryTextDelta, openai.ResponseStreamEventReasoningTextDelta:
		piece.Reasoning, s.sawThought = e.Delta, true
	case openai.ResponseStreamEventReasoningSummaryPartAdded:
		if s.sawThought {
			piece.Reasoning = "\n\n"
		}
	case openai.ResponseStreamEventOutputItemAdded:
		if s.sawText && e.Item != nil && e.Item.Type == "message" {
			piece.Text = "\n\n"
		}
	case openai.ResponseStreamEventFunctionArgumentsDelta:
		s.streamedCalls[e.Index] = true
		piece.Calls = []wire.CallPiece{{Index: &e.Index, ToolCall: model.ToolCall{Arguments: e.Delta}}}
	case openai.ResponseStreamEventOutputItemDone:
		return s.finishItem(e.Index, cmp.Or(e.Item, &item{}))
	case openai.ResponseStreamEventCompleted, openai.ResponseStreamEventIncomplete:
		s.end(cmp.Or(e.Response, &response{}), e.Type == openai.ResponseStreamEventIncomplete)
		piece.Finished = true
	}
	return piece
}

func (s *stream) finishItem(index int, done *item) (piece wire.Piece) {
	kept := &s.ending.Message
	switch done.Type {
	case "message":
		kept.Phase = cmp.Or(done.Phase, kept.Phase)
	case "function_call":
		call := model.ToolCall{ID: done.CallID, Name: done.Name}
		if !s.streamedCalls[index] {
			call.Arguments = done.Arguments
		}
		piece.Calls = []wire.CallPiece{{Index: &index, ToolCall: call}}
	case "reasoning":
		// Without its content, an item would be looked up in a store that does not hold it.
		if done.Encrypted != "" {
			sealed, _ := json.Marshal(map[string]any{ // It came from JSON.
				"type": done.Type, "id": done.ID, "encrypted_content": done.Encrypted,
				"summary": append([]openai.ResponseSummaryPart{}, done.Summary...), // required, even if empty
			})
			kept.ReasoningItems = append(kept.ReasoningItems, sealed)
			piece.Kept = len(sealed)
		}
	}
	return piece
}

func (s *stream) end(r *response, incomplete bool) {
	s.ending.Cut = incomplete
	s.filtered = incomplete && r.Incomplete.Reason == "content_filter"
	if u := r.Usage; u != nil {
		details := cmp.Or(u.InputTokensDetails, &openai.ResponseInputTokensDetails{})
		s.ending.Usage = &wire.Usage{Input: u.InputTokens, Cached: details.CachedTokens, Written: details.CacheWriteTokens, Output: u.OutputTokens, Cost: u.Cost}
	}
}

func (s *stream) Finish() (wire.Ending, error) {
	if s.filtered {
		return wire.Ending{}, wire.ErrFiltered
	}
	return s.ending, nil
}
