package scripted

import (
	"encoding/json"
	"io"
	"net/http"
	"time"
)

// StartLenient serves chat completions to any client, streamed or whole, and asks answer for
// each text, one request at a time. The first token comes after latency.
func StartLenient(answer func(Request) (string, error), latency time.Duration, tokensPerSecond int) (*Server, error) {
	s := &Server{tokensPerSecond: tokensPerSecond}
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		var chat chatRequest
		body, err := io.ReadAll(r.Body)
		if err == nil {
			err = json.Unmarshal(body, &chat)
		}
		if err != nil {
			refuse(w, err)
			return
		}
		request := newRequest(r, body, chat)
		serial := s.record(request)
		s.mu.Lock()
		text, err := answer(request)
		s.mu.Unlock()
		if err != nil {
			refuse(w, err)
			return
		}
		time.Sleep(latency)
		if p := s.newPlayer(r.Context(), w, request, serial); chat.Stream {
			p.chat(Reply{Text: text})
		} else {
			p.whole(text)
		}
	})
	return s.serve(mux)
}

// whole takes as long as streaming the text would, and then sends it in one piece.
func (p *player) whole(text string) {
	p.w.Header().Set("Content-Type", "application/json")
	p.stream(text, func(string) {})
	_ = json.NewEncoder(p.w).Encode(object{ // A client that has left needs no answer.
		"id": "scripted", "object": "chat.completion", "model": p.model, "usage": p.usage(),
		"choices": []object{{"index": 0, "message": object{"role": "assistant", "content": text}, "finish_reason": "stop"}},
	})
}
