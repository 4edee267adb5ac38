package client

import (
	"time"

	"teamtui/agents/model"
	"teamtui/agents/model/wire"
)

// usage checks and prices a server's count, which may be nil.
func (l listing) usage(counted *wire.Usage, at time.Time) model.Usage {
	if counted == nil {
		return model.Usage{}
	}
	u := model.Usage{Input: max(counted.Input, 0), Output: max(counted.Output, 0)}
	u.Cached = min(max(counted.Cached, 0), u.Input)
	if cost, ok := counted.Cost.(float64); ok && cost >= 0 {
		u.Cost, u.Priced = cost, true
	} else if l.priced {
		written := min(max(counted.Written, 0), u.Input-u.Cached)
		u.Cost, u.Priced = l.cost(u, written, at), true
	}
	return u
}
