package model

import (
	"cmp"
	"time"
)

// Estimate is the likely usage of a call that was broken off, of which providers report nothing.
// A gateway that only names its price afterwards is taken to charge as it did for earlier calls.
func (c *Client) Estimate(r Request, partial Message, earlier Usage) Usage {
	u := Usage{Input: EstimateTokens(r), Output: tokensIn(partial.Content) + tokensIn(partial.Reasoning)}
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

// UsageOrEstimate is the server's count or, if it gave none, an estimate.
func (r Reply) UsageOrEstimate(request Request) Usage {
	if r.Usage != (Usage{}) {
		return r.Usage
	}
	return Usage{Input: EstimateTokens(request), Output: EstimateTokens(Request{Messages: []Message{r.Message}})}
}

// messageOverhead is the tokens that frame a message, a call or a tool.
const messageOverhead = 8

// EstimateTokens returns a request's size, somewhat above what common tokenizers count.
func EstimateTokens(r Request) int {
	total := 0
	for _, m := range r.Messages {
		total += messageOverhead + tokensIn(m.Content) + tokensIn(m.Reasoning)
		for _, image := range m.Images {
			total += imageTokens(image)
		}
		for _, call := range m.ToolCalls {
			total += messageOverhead + tokensIn(call.Name) + tokensIn(call.Arguments)
		}
	}
	for _, tool := range r.Tools {
		total += messageOverhead + tokensIn(tool.Name) + tokensIn(tool.Description) + tokensIn(string(tool.Parameters))
	}
	return total
}

// tokensIn counts three bytes to a token, which is one token for a Chinese character.
func tokensIn(text string) int { return (len(text) + 2) / 3 }
