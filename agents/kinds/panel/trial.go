package panel

import (
	"fmt"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

func beginTrial(st *engine.Stepper, step team.Step, _ bool) bool {
	var queue []record.Run
	for _, candidate := range candidatesOf(st.State) {
		setUp := slices.DeleteFunc(slices.Clone(candidate.Handoff.Commands), func(command reply.Command) bool { return command.Check || command.Serve })
		for _, command := range append(setUp, engine.View[record.Checks](st.State)...) {
			queue = append(queue, record.Run{Kind: record.TrialRun, Command: command, Candidate: candidate.Step})
		}
	}
	st.Emit(engine.QueueSet{Step: step.Name, Queue: queue})
	return true
}

func reportTrial(st *engine.Stepper, step team.Step) bool {
	if st.HasHandedOn(step) {
		return false
	}
	st.OfferReport(step, record.Handoff{Prose: brief.TrialReport(candidatesOf(st.State))})
	return true
}

// copyFor gives each candidate one copy for its trial. An install has its own, as always.
func copyFor(s *engine.State, run record.Run) string {
	if run.Kind != record.TrialRun || run.Keeps() {
		return ""
	}
	candidate := slices.IndexFunc(s.Team.Steps, func(step team.Step) bool { return step.Name == run.Candidate })
	return fmt.Sprint("trial-", s.Steps[run.Step].Began, "-", candidate)
}

func layOut(s *engine.State, work *engine.Execute) {
	if run := work.Run; run.Kind == record.TrialRun {
		draft, _ := s.WithoutRefused(s.Team.Step(run.Candidate), s.LastHandoff(run.Candidate))
		work.Layer = draft.Changes
	}
}
