package model

import (
	"cmp"
	"context"
)

// Facts is what is known of a model before it is called.
type Facts struct {
	// Window is the context window in tokens, or 0 if it is unknown.
	Window int
	// Priced says that a reply will have a cost.
	Priced bool
}

// Facts describes a model, named as in Request.Model. An error says why it cannot be used.
func (c *Client) Facts(_ context.Context, model string) (Facts, error) {
	_, priced := prices().Models[cmp.Or(model, c.endpoint.Model)]
	return Facts{Priced: priced}, nil
}
