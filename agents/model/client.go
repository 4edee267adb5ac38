package model

import (
	"context"
	"errors"

	"teamtui/internal/settings"
)

// Client talks to one endpoint.
type Client struct{ endpoint settings.Endpoint }

// New returns a client. It does no I/O.
func New(e settings.Endpoint) *Client { return &Client{e} }

// Complete returns the next message.
func (c *Client) Complete(ctx context.Context, r Request, progress func(Progress)) (Reply, error) {
	return Reply{}, errors.ErrUnsupported
}
