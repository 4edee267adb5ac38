// Package scripted plays a model from a script, as a server on loopback, by chat
// completions, the Responses API or Anthropic's Messages API. It refuses the requests
// that a strict provider refuses, so a conversation that passes here is well
// formed. The caller closes the server.
package scripted

import (
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"slices"
	"sync"
	"time"
)

// Reply is one scripted answer.
type Reply struct {
	Text, Reasoning string
	Calls           []Call
	// Finish is the finish reason: by default "stop", or "tool_calls" with Calls.
	Finish string
	// Drop ends the stream with no finish reason.
	Drop bool
	// Hold, if set, is waited for after the text and before the rest.
	Hold <-chan struct{}
	// Raw, if set, writes the whole response instead.
	Raw http.HandlerFunc
}

// Call is a tool call, with its arguments as JSON text.
type Call struct{ Name, Arguments string }

// Script holds the replies for each X-Teamtui-Seat, X-Teamtui-Task, X-Teamtui-Step or
// X-Teamtui-Role, whichever first has an entry. They play in order, and the last repeats.
type Script map[string][]Reply

// Request is a chat request as the server received it.
type Request struct {
	Role, Step, Seat, Model string
	// Path tells the APIs apart.
	Path     string
	Header   http.Header
	Body     []byte
	Messages []Message
	// Prompt is the tools and then the messages as one text, in the order in which a provider caches them.
	Prompt string
}

// Message is one message of a Request.
type Message struct {
	Role, Content string
	// Images counts the pictures that came with the text.
	Images int
}

// Last returns the content of the last message.
func (r Request) Last() string {
	if len(r.Messages) == 0 {
		return ""
	}
	return r.Messages[len(r.Messages)-1].Content
}

// Server is a running scripted model. It lists one model, "scripted", and answers for any.
type Server struct {
	answerer        func(Request) Reply // in place of script
	script          Script
	tokensPerSecond int
	url             string
	http            *http.Server

	mu       sync.Mutex
	requests []Request
	rules    []Rule
	played   map[string]int
}

// Start serves script on a free loopback port. With tokensPerSecond 0, replies come at once.
func Start(script Script, tokensPerSecond int) (*Server, error) {
	return listen(&Server{script: script, tokensPerSecond: tokensPerSecond, played: map[string]int{}})
}

// StartAnswering is Start with a function in place of a script. It gets one request at a time.
func StartAnswering(answerer func(Request) Reply, tokensPerSecond int) (*Server, error) {
	return listen(&Server{answerer: answerer, tokensPerSecond: tokensPerSecond})
}

func listen(s *Server) (*Server, error) {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /v1/chat/completions", func(w http.ResponseWriter, r *http.Request) {
		s.answer(w, r, s.readChat, (*player).chat)
	})
	mux.HandleFunc("POST /v1/responses", func(w http.ResponseWriter, r *http.Request) {
		if s.enforces(ChatOnly) {
			http.NotFound(w, r)
			return
		}
		s.answer(w, r, readResponses, (*player).respond)
	})
	for _, path := range []string{"/v1/messages", "/anthropic/v1/messages"} {
		mux.HandleFunc("POST "+path, func(w http.ResponseWriter, r *http.Request) {
			if s.enforces(ChatOnly) {
				http.NotFound(w, r)
				return
			}
			s.answer(w, r, readMessages, (*player).message)
		})
	}
	return s.serve(mux)
}

func (s *Server) serve(mux *http.ServeMux) (*Server, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, fmt.Errorf("start the scripted model on loopback: %w", err)
	}
	s.url = "http://" + listener.Addr().String() + "/v1"
	mux.HandleFunc("GET /v1/models", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, object{"object": "list", "data": []object{{"id": "scripted", "object": "model"}}})
	})
	s.http = &http.Server{Handler: mux, ReadHeaderTimeout: time.Minute}
	go func() { _ = s.http.Serve(listener) }() // Close is the only way that it ends.
	return s, nil
}

// URL returns the base URL, which ends in /v1.
func (s *Server) URL() string { return s.url }

// Requests returns every chat request so far, refused ones included, in order of arrival.
func (s *Server) Requests() []Request {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.requests)
}

// Close stops the server and breaks off replies in progress.
func (s *Server) Close() { _ = s.http.Close() }

func (s *Server) answer(w http.ResponseWriter, r *http.Request, read func([]byte) (chatRequest, error), play func(*player, Reply)) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return
	}
	chat, err := read(body)
	request := newRequest(r, body, chat)
	serial := s.record(request)
	var reply Reply
	if err == nil {
		reply, err = s.next(request)
	}
	switch {
	case err != nil:
		refuse(w, err)
	case reply.Raw != nil:
		reply.Raw(w, r)
	default:
		play(s.newPlayer(r.Context(), w, request, serial), reply)
	}
}

func newRequest(r *http.Request, body []byte, chat chatRequest) Request {
	request := Request{
		Role: header(r, "X-Teamtui-Role"), Step: header(r, "X-Teamtui-Step"), Seat: header(r, "X-Teamtui-Seat"),
		Model: chat.Model, Path: r.URL.Path, Header: r.Header, Body: body, Prompt: chat.prompt(),
	}
	for _, m := range chat.Messages {
		request.Messages = append(request.Messages, m.plain())
	}
	return request
}

// record keeps a request and returns its serial number.
func (s *Server) record(r Request) int {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests = append(s.requests, r)
	return len(s.requests)
}

func (s *Server) next(r Request) (Reply, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.answerer != nil {
		return s.answerer(r), nil
	}
	for _, name := range []string{r.Seat, r.Header.Get("X-Teamtui-Task"), r.Step, r.Role} {
		if replies := s.script[name]; len(replies) > 0 {
			s.played[name]++
			return replies[min(s.played[name], len(replies))-1], nil
		}
	}
	return Reply{}, fmt.Errorf("the script has no reply for step %q or role %q", r.Step, r.Role)
}

// header undoes the percent-encoding of a role's or step's name.
func header(r *http.Request, name string) string {
	value := r.Header.Get(name)
	if decoded, err := url.PathUnescape(value); err == nil {
		return decoded
	}
	return value
}

type object = map[string]any

func refuse(w http.ResponseWriter, err error) {
	writeJSON(w, http.StatusBadRequest, object{"error": object{"message": err.Error(), "type": "invalid_request_error"}})
}

func writeJSON(w http.ResponseWriter, status int, body object) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // A client that has left needs no answer.
}
