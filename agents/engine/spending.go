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

// Usage is the sum over all roles, and the drafts that none of them has used.
func (s *State) Usage() model.Usage {
	total := s.Ahead.unused()
	for _, role := range slices.Sorted(maps.Keys(s.Roles)) {
		total = addUsage(total, s.Roles[role].Usage)
	}
	return total
}

// addUsage keeps the price unknown if it is unknown for any part.
func addUsage(a, b model.Usage) model.Usage {
	if a == (model.Usage{}) {
		return b
	} else if b == (model.Usage{}) {
		return a
	}
	return model.Usage{
		Input: a.Input + b.Input, Cached: a.Cached + b.Cached, Output: a.Output + b.Output,
		Cost: a.Cost + b.Cost, Priced: a.Priced && b.Priced,
	}
}
