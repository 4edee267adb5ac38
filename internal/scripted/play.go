package scripted

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"time"
	"unicode/utf8"
)

const (
	bytesPerToken = 4
	// unreasonedPrefix marks the call ids of a reply that has no reasoning to pass back.
	unreasonedPrefix = "call_plain_"
)

// player streams one reply, a token to a chunk.
type player struct {
	ctx    context.Context
	w      http.ResponseWriter
	model  string
	start  time.Time
	pace   time.Duration
	tokens int
}

func (s *Server) play(ctx context.Context, w http.ResponseWriter, request Request, reply Reply, serial int) {
	p := player{ctx: ctx, w: w, model: request.Model, start: time.Now()}
	if s.tokensPerSecond > 0 {
		p.pace = time.Second / time.Duration(s.tokensPerSecond)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	p.send(object{"role": "assistant", "content": ""}, nil, nil)
	p.stream(reply.Reasoning, func(token string) object { return object{"reasoning_content": token} })
	p.stream(reply.Text, func(token string) object { return object{"content": token} })
	if reply.Hold != nil {
		await(&p, reply.Hold)
	}
	finish, prefix := "stop", "call_"
	if reply.Reasoning == "" {
		prefix = unreasonedPrefix
	}
	for i, call := range reply.Calls {
		finish = "tool_calls"
		p.send(object{"tool_calls": []object{{
			"index": i, "id": fmt.Sprintf("%s%d_%d", prefix, serial, i), "type": "function",
			"function": object{"name": call.Name, "arguments": ""},
		}}}, nil, nil)
		p.stream(call.Arguments, func(token string) object {
			return object{"tool_calls": []object{{"index": i, "function": object{"arguments": token}}}}
		})
	}
	if reply.Drop {
		return
	}
	prompt := len(request.Body) / bytesPerToken
	p.send(object{}, cmp.Or(reply.Finish, finish),
		object{"prompt_tokens": prompt, "completion_tokens": p.tokens, "total_tokens": prompt + p.tokens})
	fmt.Fprint(w, "data: [DONE]\n\n")
}

func (p *player) stream(text string, delta func(token string) object) {
	for text != "" && p.ctx.Err() == nil {
		end := min(bytesPerToken, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		p.send(delta(text[:end]), nil, nil)
		text = text[end:]
		p.tokens++
		// Pacing against the start keeps the rate true when sleeps overrun.
		if early := time.Until(p.start.Add(time.Duration(p.tokens) * p.pace)); early > 0 {
			await(p, time.After(early))
		}
	}
}

func (p *player) send(delta object, finish, usage any) {
	chunk, _ := json.Marshal(object{ // Strings and numbers always encode.
		"object": "chat.completion.chunk", "model": p.model, "usage": usage,
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
	})
	fmt.Fprintf(p.w, "data: %s\n\n", chunk)
}

// await delivers what was sent so far, then waits for signal or for the client to leave.
func await[T any](p *player, signal <-chan T) {
	_ = http.NewResponseController(p.w).Flush()
	select {
	case <-signal:
	case <-p.ctx.Done():
	}
}
