// Package messages speaks Anthropic's Messages API through its SDK, at Anthropic and at the servers that copy it.
package messages

import (
	"context"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"

	"teamtui/agents/model/wire"
	"teamtui/internal/settings"
)

type protocol struct {
	// wanted says that the address is one of this API.
	wanted bool
	// keyHeader and bearer say where the key goes.
	keyHeader, bearer bool
	thinking          thinking
	// padThinking gives every assistant message a thinking block, as DeepSeek demands.
	padThinking bool
	noCache     bool
}

// New returns the protocol for a model at an endpoint.
func New(e settings.Endpoint, model string) wire.Protocol {
	at, _ := e.Provider()
	return protocol{
		wanted: e.Messages, thinking: thinkingOf(model), padThinking: e.Preset.PadReasoning,
		// Anthropic takes a bearer for another kind of secret. Of its imitators, some read one header and some the other.
		keyHeader: !e.Bearer, bearer: e.Bearer || !at.Messages,
	}
}

func (p protocol) Wanted(string) bool { return p.wanted }

func (p protocol) Open(ctx context.Context, server wire.Server, r wire.Request) (wire.Stream, error) {
	// A whole client would also look for keys in the environment and in files, and send them to any address.
	service := anthropic.NewMessageService(
		option.WithBaseURL(Root(server.BaseURL)), option.WithHTTPClient(server.NamedEvents()), option.WithMaxRetries(0))
	var key []option.RequestOption
	if server.Key != "" && p.keyHeader {
		key = append(key, option.WithAPIKey(server.Key))
	}
	if server.Key != "" && p.bearer {
		key = append(key, option.WithAuthToken(server.Key))
	}
	events := service.NewStreaming(ctx, p.request(r), key...)
	if err := events.Err(); err != nil {
		return nil, err
	}
	return &stream{Stream: events}, nil
}

// Root returns an address without the API's own path, which users may or may not write.
func Root(address string) string {
	return strings.TrimSuffix(strings.TrimSuffix(address, "/messages"), "/v1")
}

func (p protocol) Adapt(refusal string, r wire.Request) (wire.Protocol, bool) {
	next, said := p, strings.ToLower(refusal)
	switch {
	case strings.Contains(said, "cache_control"):
		next.noCache = true
	case strings.Contains(said, "must be passed back"):
		next.padThinking = true
	default:
		next.thinking = p.thinking.adapt(said, r.Effort)
	}
	return next, next != p
}
