package client

import (
	"cmp"
	"context"

	"teamtui/agents/model"
	"teamtui/internal/settings"
)

// testCallLimit keeps a model that reasons at length from making a test call slow or dear. A cut reply passes.
const testCallLimit = 256

// probe returns a link that tries once, since a human waits for the answer and can ask again.
func probe(e settings.Endpoint) *link {
	c := newLink(e, nil, newHTTPClient())
	c.limits.tries = 1
	return c
}

// List returns the names of the models at an endpoint, in the server's order.
func List(ctx context.Context, e settings.Endpoint) ([]string, error) {
	c := probe(e)
	defer c.http.CloseIdleConnections()
	return c.models(ctx, &reporter{})
}

// TestCall asks the endpoint's model for one word, which proves the address, the key, the credit and the name.
func TestCall(ctx context.Context, e settings.Endpoint) (model.Reply, error) {
	e.MaxTokens = min(cmp.Or(e.MaxTokens, testCallLimit), testCallLimit)
	c := probe(e)
	defer c.http.CloseIdleConnections()
	return c.complete(ctx, model.Request{
		Role: "teamtui", Step: "test-call", Model: e.Model,
		Messages: []model.Message{{Role: model.System, Content: "This is a connection test."}, {Role: model.User, Content: "Answer with the one word: ready"}},
	}, nil)
}
