package checks

import (
	"teamtui/agents/engine"
	"teamtui/agents/team"
)

// nextMove is what is still to do about green checks: a proof, or asks.
type nextMove struct {
	all     []judged
	claims  []claim
	proves  bool
	isGoing bool // a proof is
	asks    []ask
}

func nextMoveOf(s *engine.State) (next nextMove) {
	if run := s.Run(stateOf(s).Proof); run != nil && run.Outcome == nil {
		return nextMove{isGoing: true}
	}
	if len(stateOf(s).Checks) == 0 || !isQuiet(s) {
		return next
	}
	if next.all = judgeAll(s); !isGreen(s, next.all) {
		return next
	}
	next.claims = claimsOf(s, next.all)
	if next.proves = proofRun(s, next.all, next.claims) == nil && isWorthProving(s, next.all, next.claims); !next.proves {
		next.asks = asksOf(s)
	}
	return next
}

func holdsAcceptance(s *engine.State, _ team.Step) bool {
	next := nextMoveOf(s)
	return next.isGoing || next.proves || len(next.asks) > 0
}

func settle(st *engine.Stepper) {
	retireProof(st)
	goBackToBest(st)
	switch next := nextMoveOf(st.State); {
	case next.proves:
		startProof(st, next.all, next.claims)
	case len(next.asks) > 0:
		sendAsks(st, next.asks)
		st.Advance()
	}
}
