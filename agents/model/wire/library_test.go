package wire_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	openai "github.com/sashabaranov/go-openai"

	"teamtui/agents/model"
	"teamtui/agents/model/chat"
	"teamtui/agents/model/responses"
	"teamtui/agents/model/wire"
	"teamtui/internal/settings"
)

// These tests hold each piece of our own wire code against go-openai alone. When one
// fails because the library has learnt something, delete our code for that.

func serving(t *testing.T, handler http.HandlerFunc) (wire.Server, *openai.Client) {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	config := openai.DefaultConfig("")
	config.BaseURL = server.URL
	return wire.Server{BaseURL: server.URL, HTTP: server.Client()}, openai.NewClientWithConfig(config)
}

// collect writes out all that a stream gives, up to and with its first error.
func collect[T any](next func() (T, error)) (all string) {
	for {
		value, err := next()
		if err != nil {
			return all + described(err)
		}
		all += described(value)
	}
}

func described(value any) string {
	encoded, _ := json.Marshal(value)
	return fmt.Sprintf("%s %v\n", encoded, value)
}

func readByUs(t *testing.T, protocol wire.Protocol, server wire.Server) string {
	stream, err := protocol.Open(t.Context(), server, wire.Request{})
	if err != nil {
		return described(err)
	}
	defer stream.Close()
	pieces := collect(stream.Next)
	ending, _ := stream.Finish()
	return pieces + described(ending)
}

func TestTheLibraryAloneLosesPartsOfAChatReply(t *testing.T) {
	delta := func(fields string) string { return `data: {"choices":[{"delta":{` + fields + "}}]}\n\n" }
	text := delta(`"content":"73519"`)
	// Each answer holds the number 73519 once.
	for name, answer := range map[string]struct {
		status           int
		body, retryAfter string
	}{
		"after many keep-alives":   {body: strings.Repeat(": wait\n\n", 400) + text},
		"after a byte order mark":  {body: "\uFEFF" + text},
		"after a bare data line":   {body: "data:\n\n" + text},
		"no final newline":         {body: strings.TrimSpace(text)},
		"not streamed":             {body: `{"choices":[{"message":{"content":"73519"}}]}`},
		"error after a comment":    {body: ": wait\n\n" + `data: {"error":{"message":"73519"}}` + "\n\n"},
		"error as a later key":     {body: `data: {"choices":[],"error":{"message":"73519"}}` + "\n\n"},
		"reasoning":                {body: delta(`"reasoning":"73519"`)},
		"reasoning details":        {body: delta(`"reasoning_details":[{"data":"73519"}]`)},
		"signature":                {body: delta(`"tool_calls":[{"extra_content":{"s":"73519"}}]`)},
		"content as parts":         {body: delta(`"content":[{"text":"73519"}]`)},
		"arguments as an object":   {body: delta(`"tool_calls":[{"function":{"arguments":{"n":73519}}}]`)},
		"fractional time":          {body: `data: {"created":1.5,"choices":[{"delta":{"content":"73519"}}]}` + "\n\n"},
		"usage inside the choice":  {body: `data: {"choices":[{"usage":{"prompt_tokens":73519}}]}` + "\n\n"},
		"DeepSeek's cache hits":    {body: `data: {"usage":{"prompt_cache_hit_tokens":73519}}` + "\n\n"},
		"cache writes":             {body: `data: {"usage":{"prompt_tokens_details":{"cache_write_tokens":73519}}}` + "\n\n"},
		"cost":                     {body: `data: {"usage":{"cost":73519}}` + "\n\n"},
		"other keys of an error":   {status: 400, body: `{"error":{"message":"too big","n_ctx":73519}}`},
		"the pause that is wanted": {status: 429, body: `{"error":{"message":"slow down"}}`, retryAfter: "73519"},
	} {
		t.Run(name, func(t *testing.T) {
			server, library := serving(t, func(w http.ResponseWriter, _ *http.Request) {
				w.Header().Set("Retry-After", answer.retryAfter)
				w.WriteHeader(max(answer.status, http.StatusOK))
				_, _ = io.WriteString(w, answer.body)
			})
			stream, err := library.CreateChatCompletionStream(t.Context(), openai.ChatCompletionRequest{})
			theirs := described(err)
			if err == nil {
				defer stream.Close()
				theirs = collect(stream.Recv)
			}
			wantOnlyOursHas(t, "73519", readByUs(t, chat.New(settings.Endpoint{}, ""), server), theirs)
		})
	}
}

func TestTheLibraryAloneLosesErrorsOfAResponsesStream(t *testing.T) {
	for _, event := range []string{
		`{"type":"error","code":402,"message":"unpaid"}`,
		`{"type":"response.failed","response":{"error":{"code":402,"message":"unpaid"}}}`,
	} {
		server, library := serving(t, func(w http.ResponseWriter, _ *http.Request) { fmt.Fprintf(w, "data: %s\n\n", event) })
		stream, err := library.CreateResponseStream(t.Context(), openai.CreateResponseRequest{})
		if err != nil {
			t.Fatal(err)
		}
		wantOnlyOursHas(t, "unpaid", readByUs(t, responses.New(settings.Endpoint{}, ""), server), collect(stream.Recv))
		stream.Close()
	}
}

func TestTheLibraryAloneCannotSendEveryChatRequest(t *testing.T) {
	for want, test := range map[string]struct {
		ours   wire.Request
		theirs openai.ChatCompletionRequest
	}{
		`"max_tokens":9`: {
			wire.Request{Request: model.Request{Model: "o3-local"}, Limit: 9},
			openai.ChatCompletionRequest{Model: "o3-local", MaxTokens: 9}, //nolint:staticcheck // Ollama reads no other limit.
		},
		`"content":""`: {
			wire.Request{Request: model.Request{Messages: []model.Message{{Role: model.Assistant, ToolCalls: []model.ToolCall{{Name: "f"}}}}}},
			openai.ChatCompletionRequest{Messages: []openai.ChatCompletionMessage{{Role: model.Assistant, ToolCalls: []openai.ToolCall{{}}}}},
		},
	} {
		// The server refuses each request with the request's own text.
		server, library := serving(t, func(w http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			http.Error(w, "got "+string(body), http.StatusBadRequest)
		})
		_, ours := chat.New(settings.Endpoint{}, "").Open(t.Context(), server, test.ours)
		_, theirs := library.CreateChatCompletionStream(t.Context(), test.theirs)
		wantOnlyOursHas(t, want, fmt.Sprint(ours), fmt.Sprint(theirs))
	}
}

func wantOnlyOursHas(t *testing.T, want, ours, theirs string) {
	t.Helper()
	if !strings.Contains(ours, want) {
		t.Errorf("we lost %s: %s", want, ours)
	}
	if strings.Contains(theirs, want) {
		t.Errorf("the library now keeps %s: %s", want, theirs)
	}
}
