package client

import (
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"charm.land/catwalk/pkg/catwalk"
	"charm.land/catwalk/pkg/embedded"

	"teamtui/agents/model"
	"teamtui/internal/settings"
)

// A listing is a model's window, and its prices in US dollars for a million tokens.
type listing struct {
	// Limit is the most that it can write in one reply, or 0 if that is unknown.
	Window, Limit int
	Images        bool
	// Written is the price of input that goes into the cache, or 0 if that is Input.
	Cached, Input, Written, Output float64

	priced bool
	peak   *peak
}

// peak says when a provider's listed prices hold, and what share of them other hours cost.
type peak struct {
	Hours []int   `json:"weekday_hours_utc"`
	Other float64 `json:"other_hours"`
}

// modelsJSON holds, by catwalk's provider ids, the models that it lacks or has stale prices for.
//
//go:embed models.json
var modelsJSON []byte

type providerListings struct {
	Peak   *peak
	Models map[string]listing
}

var (
	ourListings = sync.OnceValue(func() (table map[string]providerListings) {
		if err := json.Unmarshal(modelsJSON, &table); err != nil {
			panic(err)
		}
		return table
	})
	catwalkListings = sync.OnceValue(embedded.GetAll)
)

// published looks a model up under its provider, never by its name alone.
func published(catalogue, model string) listing {
	if catalogue == "" {
		return listing{}
	}
	ours := ourListings()[catalogue]
	if l, known := ours.Models[model]; known {
		l.priced, l.peak = true, ours.Peak
		return l
	}
	for _, provider := range catwalkListings() {
		if string(provider.ID) != catalogue {
			continue
		}
		if i := slices.IndexFunc(provider.Models, func(m catwalk.Model) bool { return m.ID == model }); i >= 0 {
			return fromCatwalk(provider.Models[i])
		}
	}
	return listing{}
}

func fromCatwalk(m catwalk.Model) listing {
	l := listing{
		Window: int(m.ContextWindow), Cached: m.CostPer1MIn, Input: m.CostPer1MIn, Output: m.CostPer1MOut,
		Written: max(m.CostPer1MInCached, m.CostPer1MIn), priced: m.CostPer1MIn > 0 && m.CostPer1MOut > 0,
		Images: m.SupportsImages, Limit: int(m.DefaultMaxTokens),
	}
	// Rows differ in which field holds the price of a cache hit.
	for _, price := range []float64{m.CostPer1MInCached, m.CostPer1MOutCached} {
		if price > 0 {
			l.Cached = min(l.Cached, price)
		}
	}
	return l
}

// with puts what the user has set in place of what is published.
func (l listing) with(set settings.ModelFacts) listing {
	if set.Input != nil && set.Output != nil {
		l = listing{Window: l.Window, Limit: l.Limit, Images: l.Images, Cached: *cmp.Or(set.Cached, set.Input), Input: *set.Input, Output: *set.Output, priced: true}
	}
	l.Window, l.Images = cmp.Or(set.Window, l.Window), *cmp.Or(set.Images, &l.Images)
	return l
}

// cost prices a reply. Of its uncached input, written tokens went into the cache.
func (l listing) cost(u model.Usage, written int, at time.Time) float64 {
	cost := (float64(u.Cached)*l.Cached + float64(written)*cmp.Or(l.Written, l.Input) +
		float64(u.Input-u.Cached-written)*l.Input + float64(u.Output)*l.Output) / 1e6
	at = at.UTC()
	if l.peak != nil && (at.Weekday() == time.Saturday || at.Weekday() == time.Sunday || !slices.Contains(l.peak.Hours, at.Hour())) {
		cost *= l.peak.Other
	}
	return cost
}
