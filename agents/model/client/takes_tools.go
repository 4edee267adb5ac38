package client

import "cmp"

// TakesTools is false for a model whose settings keep tools from it, or whose server has refused them. It makes no request.
func (c *Client) TakesTools(model string) bool {
	l, name, err := c.route(model)
	if err != nil {
		return false
	}
	l.mu.Lock()
	name = cmp.Or(name, l.defaultModel)
	l.mu.Unlock()
	return !l.endpoint.NoTools && l.dialectOf(name).tools
}
