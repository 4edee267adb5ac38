// Package chat speaks the chat completions API, which nearly every server has.
package chat

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"
	"strings"

	openai "github.com/sashabaranov/go-openai"

	"teamtui/agents/model/wire"
	"teamtui/internal/settings"
)

type protocol struct {
	noStreamOptions bool
	// padReasoning gives every assistant message a reasoning_content, as DeepSeek demands.
	padReasoning bool
	// noReasoning keeps reasoning from a server that writes it but will not read it.
	noReasoning bool
	// effortNone switches reasoning off, for a model that calls tools only then.
	effortNone bool
	// completionTokens sends the limit as max_completion_tokens.
	completionTokens       bool
	cacheControl, cacheKey bool
	// standIn replaces the signature of a call that has none from this model.
	standIn string
}

// New returns the protocol for a model at an endpoint.
func New(e settings.Endpoint, model string) wire.Protocol {
	q := e.Preset.Quirks
	return protocol{
		padReasoning: q.PadReasoning, completionTokens: q.CompletionTokens,
		cacheKey: q.CacheKey, cacheControl: wire.Matches(q.CacheControl, model), standIn: q.StandInSignature,
	}
}

func (protocol) Wanted(string) bool { return true }

func (p protocol) Open(ctx context.Context, server wire.Server, r wire.Request) (wire.Stream, error) {
	body, err := json.Marshal(p.request(r))
	if err != nil {
		return nil, err
	}
	config := server.OpenAI()
	config.HTTPClient = bodySender{server, body}
	events, err := openai.NewClientWithConfig(config).CreateChatCompletionStream(ctx, openai.ChatCompletionRequest{})
	if err != nil {
		return nil, err
	}
	return &stream{ChatCompletionStream: events}, nil
}

// bodySender sends our body in place of go-openai's. The library has no way to add a field, and
// refuses some requests by the model's name alone, whatever the server would take.
type bodySender struct {
	server wire.Server
	body   []byte
}

func (b bodySender) Do(empty *http.Request) (*http.Response, error) {
	request, err := http.NewRequestWithContext(empty.Context(), empty.Method, empty.URL.String(), bytes.NewReader(b.body))
	if err != nil {
		return nil, err
	}
	request.Header = empty.Header
	return b.server.Do(request)
}

const wantsReasoning = `reasoning_content.*(passed back|missing)|missing.*reasoning_content`

func (p protocol) Adapt(refusal string, r wire.Request) (wire.Protocol, bool) {
	next, said := p, strings.ToLower(refusal)
	switch {
	case strings.Contains(said, "stream_options") || strings.Contains(said, "include_usage"):
		next.noStreamOptions = true
	case wire.Matches(wantsReasoning, said):
		next.padReasoning = true
	case strings.Contains(said, "max_completion_tokens"):
		next.completionTokens = true
	case strings.Contains(said, "function tools with reasoning_effort") && r.Effort == "" && !p.effortNone:
		next.effortNone = true
	case strings.Contains(said, "cache_control"):
		next.cacheControl = false
	case strings.Contains(said, "prompt_cache_key"):
		next.cacheKey = false
	case strings.Contains(said, "reasoning") && !strings.Contains(said, "effort"):
		next.noReasoning = true
	}
	return next, next != p
}
