package client

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"strings"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// callSet puts tool calls together from their fragments.
type callSet struct {
	calls   []*partialCall
	byIndex map[int]*partialCall
}

type partialCall struct {
	model.ToolCall
	arguments strings.Builder
}

// callOverhead makes a flood of empty calls count towards the size limit.
const callOverhead = 1 << 10

// add takes a fragment and returns how many bytes it adds to the reply.
func (s *callSet) add(piece wire.CallPiece) int {
	size := len(piece.Arguments)
	var call *partialCall
	if piece.Index != nil {
		call = s.byIndex[*piece.Index]
	} else if len(s.calls) > 0 {
		call = s.calls[len(s.calls)-1]
	}
	if call == nil || call.endedBy(piece) {
		call = &partialCall{}
		s.calls = append(s.calls, call)
		size += callOverhead + len(piece.ID) + len(piece.Name) + len(piece.ExtraContent)
	}
	if piece.Index != nil {
		if s.byIndex == nil {
			s.byIndex = map[int]*partialCall{}
		}
		s.byIndex[*piece.Index] = call
	}
	call.ID = cmp.Or(call.ID, piece.ID)
	call.Name = cmp.Or(call.Name, piece.Name)
	call.arguments.WriteString(piece.Arguments)
	if len(piece.ExtraContent) > 0 && string(piece.ExtraContent) != "null" {
		call.ExtraContent = piece.ExtraContent
	}
	return size
}

// endedBy reports whether a fragment in this call's place starts another call.
func (c *partialCall) endedBy(piece wire.CallPiece) bool {
	if piece.ID != "" && c.ID != "" && piece.ID != c.ID {
		return true
	}
	// Without a new id, the sign is a name and a new object after a complete one.
	sofar := c.arguments.String()
	return piece.Name != "" && strings.HasPrefix(piece.Arguments, "{") &&
		strings.HasSuffix(sofar, "}") && json.Valid([]byte(sofar))
}

func (s *callSet) lastArguments() string {
	if len(s.calls) == 0 {
		return ""
	}
	return s.calls[len(s.calls)-1].arguments.String()
}

// finish returns the calls, each with an id of its own.
func (s *callSet) finish() []model.ToolCall {
	var calls []model.ToolCall
	taken := map[string]bool{"": true}
	for _, call := range s.calls {
		if call.Name == "" {
			continue // Servers refuse a history that holds one.
		}
		if taken[call.ID] {
			call.ID = "call_" + rand.Text()
		}
		taken[call.ID] = true
		call.Arguments = cmp.Or(call.arguments.String(), "{}")
		calls = append(calls, call.ToolCall)
	}
	return calls
}
