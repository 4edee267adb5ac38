package client

import (
	"time"

	"teamtui/agents/model"
)

type wireUsage struct {
	Prompt     int          `json:"prompt_tokens"`
	Completion int          `json:"completion_tokens"`
	Total      int          `json:"total_tokens"`
	CacheHits  int          `json:"prompt_cache_hit_tokens"`
	Cached     int          `json:"cached_tokens"`
	Details    inputDetails `json:"prompt_tokens_details"`
	// Cost is a number of dollars at gateways, and has other shapes elsewhere.
	Cost any
}

type inputDetails struct {
	Cached  int `json:"cached_tokens"`
	Written int `json:"cache_write_tokens"`
}

// priced turns a server's usage, which may be nil, into ours. cached is a count given apart from it.
func (w *wireUsage) priced(l listing, cached int, at time.Time) model.Usage {
	if w == nil {
		return model.Usage{}
	}
	u := model.Usage{Input: max(w.Prompt, 0)}
	u.Cached = min(max(cached, w.CacheHits, w.Cached, w.Details.Cached, 0), u.Input)
	// Some servers count thinking only in the total.
	u.Output = max(w.Completion, w.Total-u.Input, 0)
	if cost, ok := w.Cost.(float64); ok && cost >= 0 {
		u.Cost, u.Priced = cost, true
	} else if l.priced {
		u.Cost, u.Priced = l.cost(u, min(max(w.Details.Written, 0), u.Input-u.Cached), at), true
	}
	return u
}
