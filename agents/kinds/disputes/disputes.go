// Package disputes follows a red test that a role has objected to. If its keeper leaves the test as it is,
// the dispute stands, and the team's route for that takes it to a third role.
package disputes

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

func init() {
	engine.Register(engine.Kind{
		Steps: []engine.Hooks{{
			For:   func(step team.Step) bool { return step.Keeps },
			Sight: seeReport, Brief: showFailure, Form: takeDefence, Complete: markStanding,
		}, {
			For:         func(step team.Step) bool { return step.RouteNeeding(team.OfDispute).To != "" },
			HasEvidence: isFounded, Form: askForGrounds,
		}},
		Evidence: addRulings,
	})
}

// isDisputed reports whether another role has sent the keeper to this turn, while a check fails.
func isDisputed(s *engine.State, keeper team.Step) bool {
	objects := func(h record.Handoff) bool {
		from := s.Team.Step(h.Step)
		return from.Role != "" && s.RouteOf(from, h) == keeper.Name
	}
	isCheck := func(run *record.Run) bool { return run.Kind == record.CheckRun }
	return slices.ContainsFunc(s.HandoffsSince(max(s.Job.ID, s.Steps[keeper.Name].Done)), objects) && slices.ContainsFunc(s.FailedRuns(), isCheck)
}

func seeReport(s *engine.State, step team.Step, sight *engine.Sight) {
	if isDisputed(s, step) {
		sight.Given = append(sight.Given, s.Team.StepOfKind(team.Checks).Name)
	}
}

func showFailure(st *engine.Stepper, history engine.History, opening *brief.Opening) {
	if isDisputed(st.State, history.Step) {
		opening.Reasons = append(opening.Reasons, brief.TestDisputed)
	}
}

// takeDefence lets the keeper answer in words alone, where somebody other than the human can judge that.
func takeDefence(s *engine.State, step team.Step, draft record.Handoff, form *engine.Form) {
	if isDisputed(s, step) && step.Target(team.Stands) != "" {
		form.IsWork = form.IsWork || draft.Prose != ""
	}
}

func markStanding(s *engine.State, step team.Step, draft *record.Handoff) {
	isNew := func(command reply.Command) bool {
		return !slices.ContainsFunc(engine.View[record.Checks](s), func(known reply.Command) bool { return known.Script == command.Script })
	}
	if isDisputed(s, step) && step.Target(team.Stands) != "" && !slices.ContainsFunc(draft.Changes, changesFile) && !slices.ContainsFunc(draft.Commands, isNew) {
		draft.Result = team.Stands
	}
}

// addRulings tells the human of each dispute that a third role has settled.
func addRulings(s *engine.State, e *record.Evidence) {
	for _, step := range s.Team.Steps {
		if judge := step.Target(team.Stands); judge != "" && s.LastHandoff(judge).ID != 0 {
			ruling := phrase.Clip(phrase.OneLine(heading().ReplaceAllString(s.LastHandoff(judge).Prose, "$1:")), maxRuling)
			e.Flags = append(e.Flags, "A test was disputed. "+ruling)
		}
	}
}

const maxRuling = 600 // letters

var heading = lazy.Regexp(`(?m)^#+ *(.*?)[:： ]*$`)
