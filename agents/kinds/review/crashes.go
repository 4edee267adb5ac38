package review

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

// A finding names a crash by the number that its reviewer was told. Its command is then the steps that were
// recorded, so no model has a say in what is replayed.

func crashOf(s *engine.State, step team.Step, f reply.Finding) *record.Use {
	if f.Crash == 0 {
		return nil
	}
	if crashes := s.Crashes(step); f.Crash <= len(crashes) {
		return crashes[f.Crash-1]
	}
	return nil
}

func isReplay(s *engine.State, step team.Step, script string) bool {
	return slices.ContainsFunc(s.Crashes(step), func(crash *record.Use) bool { return crash.Steps == script })
}

// keepOnceRouted makes checks of what shows the findings that are about to start a fix.
func keepOnceRouted(st *engine.Stepper, step team.Step) {
	if handoff := st.LastHandoff(step.Name); needsEvidence(st.State, step) && st.RouteOf(step, handoff) == step.RouteNeeding(team.OfFinding).To {
		keepAsChecks(st, findingsOf(st.State, step, handoff))
	}
}

func keepAsChecks(st *engine.Stepper, findings []record.Finding) {
	for _, f := range findings {
		if command := commandOf(f); f.Trial() == record.CommandFails && !command.Network {
			_ = engine.Forward(st, orders.KeepCheck{Command: command}) // a build without checks keeps none
		}
	}
}
