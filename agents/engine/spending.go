package engine

import (
	"cmp"
	"fmt"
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
func (s *State) AtCap() bool { return s.overCap() != "" }

func (s *State) overCostCap() bool { return s.Rules.MaxCost > 0 && s.Usage().Cost >= s.Rules.MaxCost }

// overCap says why no further call may be made, or "".
func (s *State) overCap() string {
	switch {
	case s.overCostCap():
		return fmt.Sprintf("Paused: $%.4f is spent, and the cap is $%.4g. Going on doubles it, and /cap or --max-cost sets another.", s.Usage().Cost, s.Rules.MaxCost)
	case s.UncachedTokens() >= s.Rules.TokenCap():
		return fmt.Sprintf("Paused: %d uncached tokens are used, and the cap is %d. Going on doubles it, and /cap or --max-tokens sets another.",
			s.UncachedTokens(), s.Rules.TokenCap())
	}
	return ""
}

// raiseCaps starts from what is used, since the last call may have gone past the cap.
func (st *stepper) raiseCaps() {
	if st.overCap() == "" {
		return
	}
	rules := st.Rules
	if st.overCostCap() {
		rules.MaxCost += st.Usage().Cost
	}
	if used := st.UncachedTokens(); used >= rules.TokenCap() {
		rules.MaxTokens = rules.TokenCap() + used
	}
	st.emit(rulesSet{rules})
}
