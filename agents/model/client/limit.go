package client

import (
	"cmp"
	"strconv"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
	"teamtui/internal/lazy"
)

const (
	// leastLimit is the shortest reply that is worth asking for.
	leastLimit = 4096
	// usualLimit is one that most models allow.
	usualLimit = 32000
)

// An outputLimit is the most that a model is asked to write, where the user has set no limit.
type outputLimit struct {
	// tokens is 0 to leave it to the server. ceiling and window are the model's, and 0 if unknown.
	tokens, ceiling, window int
}

func newOutputLimit(preset int, l listing) outputLimit {
	return outputLimit{tokens: min(preset, cmp.Or(l.Limit, preset)), ceiling: l.Limit, window: l.Window}
}

// of leaves room for the request, since servers count the limit towards the window.
func (l outputLimit) of(r model.Request) int {
	if l.tokens == 0 || l.window == 0 {
		return l.tokens
	}
	return min(l.tokens, max(l.window-model.EstimateTokens(r), leastLimit))
}

// raised is the limit after a reply that was cut at this many tokens, so that the next try gets further.
func (l outputLimit) raised(written int) outputLimit {
	if l.ceiling > written {
		l.tokens = l.ceiling
	}
	return l
}

const aboutLimit = `max_?(completion_|output_?)?tokens`

var number = lazy.Regexp(`\b\d{4,7}\b`)

// lowered returns a limit that gets round a refusal of the request, and whether there is one.
func (l outputLimit) lowered(e *wire.Refusal, r wire.Request) (outputLimit, bool) {
	if r.Limit <= leastLimit || l.tokens == 0 {
		return l, false
	}
	if window := namedWindow(e); isOverflow(e) && window > model.EstimateTokens(r.Request) {
		l.window = window
		return l, l.of(r.Request) < r.Limit
	}
	if !aboutRequest(e) || !wire.Matches(aboutLimit, e.Message) {
		return l, false
	}
	most := 0
	for _, digits := range number().FindAllString(e.Message, -1) {
		if n, _ := strconv.Atoi(digits); n < r.Limit {
			most = max(most, n)
		}
	}
	l.tokens = max(cmp.Or(most, r.Limit/4), leastLimit)
	l.ceiling = l.tokens
	return l, true
}
