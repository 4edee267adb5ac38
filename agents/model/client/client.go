// Package client streams replies from model servers, by chat completions, the Responses API or
// Anthropic's Messages API, and knows each model's window and prices.
//
// A Reply is always whole: a stream that breaks is asked for again, within
// bounds. An error says what happened and what to do, and never holds the key.
// Callers keep each Reply.Message unchanged in their history, and answer its
// tool calls; the client shapes that history into what strict servers accept.
package client

import (
	"context"
	"net/http"
	"sync"

	"teamtui/agents/model"
	"teamtui/internal/settings"
)

// Client sends each request to its model's provider. It is safe for concurrent use.
type Client struct {
	settings settings.Settings
	http     *http.Client

	mu    sync.Mutex
	links map[settings.Endpoint]*link
}

// New returns a client. It does no I/O.
func New(s settings.Settings) *Client {
	return &Client{settings: s, http: newHTTPClient(), links: map[settings.Endpoint]*link{}}
}

// Complete returns the next message, or the context's error once that ends. A request too long
// for the model gives an *OverflowError. Calls of progress, which may be nil, come one at a
// time and end before Complete returns.
func (c *Client) Complete(ctx context.Context, r model.Request, progress func(model.Progress)) (model.Reply, error) {
	l, name, err := c.route(r.Model)
	if err != nil {
		return model.Reply{}, err
	}
	r.Model = name
	return l.complete(ctx, r, progress)
}

// Facts describes a model, named as in Request.Model. An error says why it cannot be used.
// Only a local preset is contacted, and its answer is kept for a while.
func (c *Client) Facts(ctx context.Context, model string) (Facts, error) {
	l, name, err := c.route(model)
	if err != nil {
		return Facts{}, err
	}
	return l.facts(ctx, name), nil
}

// route returns the link to a model's server, and the model's name there.
func (c *Client) route(model string) (*link, string, error) {
	e, err := c.settings.Resolve(model)
	if err != nil {
		return nil, "", err
	}
	name := e.Model
	e.Model = ""
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.links[e] == nil {
		c.links[e] = newLink(e, c.settings.Models, c.http)
	}
	return c.links[e], name, nil
}
