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

// UncachedTokens is what a cap in tokens counts.
func (s *State) UncachedTokens() int {
	usage := s.Usage()
	return usage.Input - usage.Cached + usage.Output
}

// AtCap reports whether no further call may be made.
func (s *State) AtCap() bool { return !s.overCap().IsZero() }

func (s *State) overCostCap() bool { return s.Rules.MaxCost > 0 && s.Usage().Cost >= s.Rules.MaxCost }

// overCap says why no further call may be made, if none may.
func (s *State) overCap() notice.Notice {
	switch {
	case s.overCostCap():
		return costCapReached.With(fmt.Sprintf("%.4f", s.Usage().Cost), fmt.Sprintf("%.4g", s.Rules.MaxCost))
	case s.UncachedTokens() >= s.Rules.TokenCap():
		return tokenCapReached.With(s.UncachedTokens(), s.Rules.TokenCap())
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
		rules.MaxCost += st.Usage().Cost
	}
	if used := st.UncachedTokens(); used >= rules.TokenCap() {
		rules.MaxTokens = rules.TokenCap() + used
	}
	st.Emit(RulesSet{rules})
}

// SpentAhead is the usage of calls that were made before the flow came to them.
type SpentAhead struct {
	Used   model.Usage `json:"used,omitzero"`    // which is part of the roles' usage
	Unused model.Usage `json:"dropped,omitzero"` // which is not
}

// Usage is all that the session has spent.
func (s *State) Usage() model.Usage {
	total := View[SpentAhead](s).Unused
	for _, role := range slices.Sorted(maps.Keys(s.Roles)) {
		total = total.Plus(s.Roles[role].Usage)
	}
	return total
}
