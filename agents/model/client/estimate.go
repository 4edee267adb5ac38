package client

import (
	"cmp"
	"time"

	"teamtui/agents/model"
)

// Estimate is the likely usage of a call that was broken off, of which providers report nothing.
// A gateway that only names its price afterwards is taken to charge as it did for earlier calls.
func (c *Client) Estimate(r model.Request, partial model.Message, earlier model.Usage) model.Usage {
	u := model.Usage{Input: model.EstimateTokens(r), Output: model.TokensIn(partial.Content) + model.TokensIn(partial.Reasoning)}
	l, name, err := c.route(r.Model)
	if err != nil {
		return u
	}
	l.mu.Lock()
	name = cmp.Or(name, l.defaultModel)
	l.mu.Unlock()
	if listed := l.listing(name); listed.priced {
		u.Cost, u.Priced = listed.cost(u, 0, time.Now()), true
	} else if l.endpoint.Preset.ReportsCost && earlier.Priced {
		u.Cost, u.Priced = earlier.Cost*float64(u.Input+u.Output)/float64(max(earlier.Input+earlier.Output, 1)), true
	}
	return u
}
