package engine

import (
	"cmp"
	"fmt"
)

// DefaultMaxTokens is where a session pauses unless it has another cap in tokens.
const DefaultMaxTokens = 2_000_000

// TokenCap is the number of uncached tokens at which the session pauses.
func (r Rules) TokenCap() int { return cmp.Or(r.MaxTokens, DefaultMaxTokens) }

func (s *State) uncachedTokens() int {
	usage := s.Usage()
	return usage.Input - usage.Cached + usage.Output
}

func (s *State) overCostCap() bool { return s.Rules.MaxCost > 0 && s.Usage().Cost >= s.Rules.MaxCost }

// overCap says why no further call may be made, or "".
func (s *State) overCap() string {
	switch {
	case s.overCostCap():
		return fmt.Sprintf("Paused: $%.4f is spent, and the cap is $%.4g. Going on doubles the cap; without a screen, raise --max-cost.", s.Usage().Cost, s.Rules.MaxCost)
	case s.uncachedTokens() >= s.Rules.TokenCap():
		return fmt.Sprintf("Paused: %d uncached tokens are used, and the cap is %d. Going on doubles the cap; without a screen, raise --max-tokens.",
			s.uncachedTokens(), s.Rules.TokenCap())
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
	if used := st.uncachedTokens(); used >= rules.TokenCap() {
		rules.MaxTokens = rules.TokenCap() + used
	}
	st.emit(rulesSet{rules})
}
