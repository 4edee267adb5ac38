package client

import (
	"context"
	"encoding/json"
	"errors"
	"net"
	"net/http"
	"strings"
	"time"

	"teamtui/agents/model/messages"
	"teamtui/agents/model/wire"

	openai "github.com/sashabaranov/go-openai"
)

const (
	// Two tries of this length keep a dead address under 15 s.
	connectTimeout = 6 * time.Second
	listTimeout    = 6 * time.Second
)

func newHTTPClient() *http.Client {
	return &http.Client{
		Transport: &http.Transport{
			Proxy:               http.ProxyFromEnvironment,
			DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
			TLSHandshakeTimeout: connectTimeout,
			ForceAttemptHTTP2:   true,
			// Pings find a connection that died with the network, long before the silence limit.
			HTTP2:               &http.HTTP2Config{SendPingTimeout: 30 * time.Second},
			MaxIdleConnsPerHost: 8,
			IdleConnTimeout:     90 * time.Second,
		},
		// A redirect would carry the user's code to an address that they did not choose.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

func (c *link) server(header http.Header) wire.Server {
	return wire.Server{BaseURL: c.endpoint.BaseURL, Key: c.endpoint.Key, Header: header, HTTP: c.http}
}

func (c *link) listModels(ctx context.Context) ([]string, error) {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	server := c.server(nil)
	if at, hosted := c.endpoint.Provider(); c.endpoint.Messages && hosted && !at.Messages {
		server.BaseURL = at.BaseURL // Those who copy the Messages API keep the list with their own.
	} else if c.endpoint.Messages {
		server.BaseURL, server.Header = messages.Root(server.BaseURL)+"/v1", http.Header{"Anthropic-Version": {"2023-06-01"}}
		if !c.endpoint.Bearer && server.Key != "" {
			server.Header.Set("X-Api-Key", server.Key)
		}
	}
	list, err := openai.NewClientWithConfig(server.OpenAI()).ListModels(ctx)
	if _, notJSON := errors.AsType[*json.SyntaxError](err); notJSON {
		return nil, wire.ErrNotAStream
	}
	var names []string
	for _, m := range list.Models {
		names = append(names, strings.TrimPrefix(m.ID, c.endpoint.Preset.ListPrefix))
	}
	return names, err
}
