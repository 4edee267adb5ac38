package client

import "cmp"

// TakesTools is false for a model whose settings keep tools from it, or whose server has refused them. It makes no request.
func (c *Client) TakesTools(model string) bool {
	l, d := c.knownOf(model)
	return l != nil && !l.endpoint.NoTools && d.tools
}

// TakesImages is true for a model that is known to accept them, unless its server has refused them. It makes no request.
func (c *Client) TakesImages(model string) bool {
	_, d := c.knownOf(model)
	return d.images
}

// knownOf gives no link for a model that cannot be used.
func (c *Client) knownOf(model string) (*link, dialect) {
	l, name, err := c.route(model)
	if err != nil {
		return nil, dialect{}
	}
	l.mu.Lock()
	name = cmp.Or(name, l.defaultModel)
	l.mu.Unlock()
	return l, l.dialectOf(name)
}
