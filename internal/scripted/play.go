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
	ctx            context.Context
	w              http.ResponseWriter
	model          string
	body           []byte
	start          time.Time
	pace           time.Duration
	serial         int
	signs          bool
	prompt, tokens int
}

func (s *Server) newPlayer(ctx context.Context, w http.ResponseWriter, request Request, serial int) *player {
	p := &player{
		ctx: ctx, w: w, model: request.Model, body: request.Body, start: time.Now(),
		serial: serial, signs: s.enforces(Signatures), prompt: len(request.Body) / bytesPerToken,
	}
	if s.tokensPerSecond > 0 {
		p.pace = time.Second / time.Duration(s.tokensPerSecond)
	}
	w.Header().Set("Content-Type", "text/event-stream")
	return p
}

// chat plays a reply as the chunks of a chat completion.
func (p *player) chat(reply Reply) {
	p.send(object{"role": "assistant", "content": ""}, nil, nil)
	p.stream(reply.Reasoning, func(token string) { p.send(object{"reasoning_content": token}, nil, nil) })
	p.stream(reply.Text, func(token string) { p.send(object{"content": token}, nil, nil) })
	p.hold(reply)
	finish := "stop"
	for i, call := range reply.Calls {
		finish = "tool_calls"
		opening := object{"index": i, "id": p.callID(reply, i), "type": "function", "function": object{"name": call.Name, "arguments": ""}}
		if p.signs && i == 0 {
			opening["extra_content"] = object{"google": object{"thought_signature": signaturePrefix + p.callID(reply, i)}}
		}
		p.send(object{"tool_calls": []object{opening}}, nil, nil)
		p.stream(call.Arguments, func(token string) {
			p.send(object{"tool_calls": []object{{"index": i, "function": object{"arguments": token}}}}, nil, nil)
		})
	}
	if reply.Drop {
		return
	}
	p.send(object{}, cmp.Or(reply.Finish, finish), p.usage())
	fmt.Fprint(p.w, "data: [DONE]\n\n")
}

func (p *player) usage() object {
	return object{"prompt_tokens": p.prompt, "completion_tokens": p.tokens, "total_tokens": p.prompt + p.tokens}
}

func (p *player) callID(reply Reply, i int) string {
	prefix := "call_"
	if reply.Reasoning == "" {
		prefix = unreasonedPrefix
	}
	return fmt.Sprintf("%s%d_%d", prefix, p.serial, i)
}

func (p *player) hold(reply Reply) {
	if reply.Hold != nil {
		await(p, reply.Hold)
	}
}

func (p *player) stream(text string, send func(token string)) {
	for text != "" && p.ctx.Err() == nil {
		end := min(bytesPerToken, len(text))
		for end < len(text) && !utf8.RuneStart(text[end]) {
			end++
		}
		send(text[:end])
		text = text[end:]
		p.tokens++
		// Pacing against the start keeps the rate true when sleeps overrun.
		if early := time.Until(p.start.Add(time.Duration(p.tokens) * p.pace)); early > 0 {
			await(p, time.After(early))
		}
	}
}

func (p *player) send(delta object, finish, usage any) {
	p.data(object{
		"object": "chat.completion.chunk", "model": p.model, "usage": usage,
		"choices": []object{{"index": 0, "delta": delta, "finish_reason": finish}},
	})
}

func (p *player) data(fields object) {
	encoded, _ := json.Marshal(fields) // Strings and numbers always encode.
	fmt.Fprintf(p.w, "data: %s\n\n", encoded)
}

// await delivers what was sent so far, then waits for signal or for the client to leave.
func await[T any](p *player, signal <-chan T) {
	_ = http.NewResponseController(p.w).Flush()
	select {
	case <-signal:
	case <-p.ctx.Done():
	}
}
