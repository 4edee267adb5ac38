package engine

import (
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// A layer is a list of changes that a copy has over the workspace. A draft is one, and so
// is the undoing of what a blind role must not see, or of the whole job for a run on the old code.

// undoneInJob is the layer that takes back some of what the team has written in this job.
func (s *State) undoneInJob(undoes func(Action, patch.Change) bool) []patch.Change {
	var layer []patch.Change
	seen := map[string]bool{}
	for _, action := range s.actionsSince(s.Job.ID) {
		for _, change := range action.Changes {
			if !seen[change.Path] && undoes(action, change) {
				seen[change.Path] = true
				layer = append(layer, patch.Between(change.Path, change.New(), change.Old()))
			}
		}
	}
	return layer
}

// beneathDraft is the layer on which a step's draft lies: for a blind role, the files without the others' work.
func (s *State) beneathDraft(step team.Step) []patch.Change {
	if !step.Blind || s.Steps[step.Name].Done > 0 {
		return nil
	}
	return s.undoneInJob(func(action Action, change patch.Change) bool { return action.Role != step.Role && !change.Ignored })
}

// layerOf is what a run's copy has that the workspace has not.
func (s *State) layerOf(run *Run) []patch.Change {
	switch run.Kind {
	case ToolRun:
		return patch.Stacked(s.beneathDraft(s.Team.Step(run.Step)), s.Steps[run.Step].Draft.Changes)
	case TrialRun:
		draft, _ := s.withoutRefused(s.Team.Step(run.Candidate), s.lastHandoff(run.Candidate))
		return draft.Changes
	case BaselineRun, ProofRun:
		return s.undoneInJob(func(_ Action, change patch.Change) bool {
			return run.Kind == BaselineRun || !s.isTestFile(change.Path)
		})
	}
	return nil
}
