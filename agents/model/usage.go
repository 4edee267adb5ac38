package model

import (
	_ "embed"
	"encoding/json"
	"slices"
	"sync"
	"time"
)

type wireUsage struct {
	Prompt     int `json:"prompt_tokens"`
	Completion int `json:"completion_tokens"`
	Total      int `json:"total_tokens"`
	CacheHits  int `json:"prompt_cache_hit_tokens"`
	Cached     int `json:"cached_tokens"`
	Details    struct {
		Cached int `json:"cached_tokens"`
	} `json:"prompt_tokens_details"`
	// Cost is a number of dollars at gateways, and has other shapes elsewhere.
	Cost any
}

//go:embed prices.json
var pricesJSON []byte

// priceTable holds DeepSeek's published prices.
type priceTable struct {
	Models        map[string]struct{ Cached, Input, Output float64 } `json:"usd_per_million_at_peak"`
	PeakHours     []int                                              `json:"weekday_peak_hours_utc"`
	OffPeakFactor float64                                            `json:"off_peak_factor"`
}

var prices = sync.OnceValue(func() (table priceTable) {
	if err := json.Unmarshal(pricesJSON, &table); err != nil {
		panic(err)
	}
	return table
})

// priced turns a server's usage, which may be nil, into ours. cached is a count given apart from it.
func (w *wireUsage) priced(model string, cached int, at time.Time) Usage {
	if w == nil {
		return Usage{}
	}
	u := Usage{Input: max(w.Prompt, 0)}
	u.Cached = min(max(cached, w.CacheHits, w.Cached, w.Details.Cached, 0), u.Input)
	// Some servers count thinking only in the total.
	u.Output = max(w.Completion, w.Total-u.Input, 0)
	if cost, ok := w.Cost.(float64); ok && cost >= 0 {
		u.Cost, u.Priced = cost, true
		return u
	}
	table := prices()
	price, known := table.Models[model]
	if !known {
		return u
	}
	u.Priced = true
	u.Cost = (float64(u.Cached)*price.Cached + float64(u.Input-u.Cached)*price.Input + float64(u.Output)*price.Output) / 1e6
	at = at.UTC()
	if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday || !slices.Contains(table.PeakHours, at.Hour()) {
		u.Cost *= table.OffPeakFactor
	}
	return u
}
