package engine

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"teamtui/agents/model"
	"teamtui/agents/notice"
)

// DefaultMaxTokens is where a session pauses unless it has another cap in tokens.
const DefaultMaxTokens = 2_000_000

// TokenCap is the number of uncached tokens at which the session pauses.
func (r Rules) TokenCap() int { return cmp.Or(r.MaxTokens, DefaultMaxTokens) }

// NeedsPrice reports whether only a cap in money bounds the session.
func (r Rules) NeedsPrice() bool { return r.MaxCost > 0 && r.MaxTokens == 0 }

// UncachedTokens is what a cap in tokens counts, as far as the human may know it.
func (s *State) UncachedTokens() int { return uncached(s.Usage()) }

func uncached(usage model.Usage) int { return usage.Input - usage.Cached + usage.Output }

// AtCap reports whether no further call may be made.
func (s *State) AtCap() bool { return !s.OverCap().IsZero() }

func (s *State) overCostCap() bool { return s.Rules.MaxCost > 0 && s.spent().Cost >= s.Rules.MaxCost }

// OverCap says why no further call may be made, if none may.
func (s *State) OverCap() notice.Notice {
	switch spent := s.spent(); {
	case s.overCostCap():
		return costCapReached.With(fmt.Sprintf("%.4f", spent.Cost), fmt.Sprintf("%.4g", s.Rules.MaxCost))
	case uncached(spent) >= s.Rules.TokenCap():
		return tokenCapReached.With(uncached(spent), s.Rules.TokenCap())
	}
	return notice.Notice{}
}

// raiseCaps starts from what is used, since the last call may have gone past the cap.
func (st *Stepper) raiseCaps() {
	if !st.AtCap() {
		return
	}
	rules := st.Rules
	if st.overCostCap() {
		rules.MaxCost += st.spent().Cost
	}
	if used := uncached(st.spent()); used >= rules.TokenCap() {
		rules.MaxTokens = rules.TokenCap() + used
	}
	st.Emit(RulesSet{rules})
}

// SpentAhead is the usage of calls that were made before the flow came to them.
type SpentAhead struct {
	Used   model.Usage `json:"used,omitzero"`    // which is part of the roles' usage
	Unused model.Usage `json:"dropped,omitzero"` // which is not
}

// SpentUnseen is usage, by role, that would give a secret away. The caps count it, and Usage does not yet.
type SpentUnseen map[string]model.Usage

func (s *State) spent() model.Usage {
	total, unseen := s.Usage(), View[SpentUnseen](s)
	for _, role := range slices.Sorted(maps.Keys(unseen)) {
		total = total.Plus(unseen[role])
	}
	return total
}

// Usage is all that the session has spent, but for SpentUnseen.
func (s *State) Usage() model.Usage {
	total := View[SpentAhead](s).Unused
	for _, role := range slices.Sorted(maps.Keys(s.Roles)) {
		total = total.Plus(s.Roles[role].Usage)
	}
	return total
}
