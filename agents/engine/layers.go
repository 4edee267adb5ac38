package engine

import (
	"cmp"
	"slices"

	"teamtui/agents/team"
	"teamtui/exec/workspace"
)

// A layer is a list of changes that a copy has over the workspace. A draft is one, and so
// is the undoing of what a blind role must not see, or of the whole job for a run on the old code.

// Compose makes one change for each path of changes that follow each other, without what the human did between them.
func Compose(lists ...[]workspace.Change) []workspace.Change {
	var changes []workspace.Change
	index := map[string]int{}
	for _, list := range lists {
		origins := map[string]string{} // of the files that this list renames again
		for _, next := range list {
			if i, seen := index[next.From]; seen && changes[i].Created {
				origins[next.Path] = changes[i].From
			}
		}
		for _, next := range list {
			if origin, again := origins[next.Path]; again {
				next.From = origin
			}
			if i, seen := index[next.Path]; seen {
				changes[i] = followedBy(changes[i], next)
			} else {
				index[next.Path], changes = len(changes), append(changes, next)
			}
		}
	}
	return slices.DeleteFunc(changes, changesNothing)
}

func followedBy(first, next workspace.Change) workspace.Change {
	old, last := first.Old(), next.New()
	if first.IsText() && next.IsText() && next.Before != first.After && !next.Deleted {
		if merged, ok := workspace.Merge(next.Before, first.After, next.After); ok {
			last.Text = merged
		}
	}
	if old.Exists && first.AfterMode == 0 {
		old.Mode = cmp.Or(old.Mode, next.BeforeMode)
	}
	if last.Exists && !first.New().IsLink() {
		last.Mode = cmp.Or(last.Mode, first.AfterMode)
	}
	both := workspace.Between(first.Path, old, last)
	if both.Ignored = first.Ignored && next.Ignored; both.Created {
		both.From = cmp.Or(first.From, next.From)
	}
	return both
}

func changesNothing(c workspace.Change) bool {
	sameMode := c.AfterMode == 0 || c.AfterMode == c.BeforeMode
	return c.Created == c.Deleted && sameMode && c.Old().Hash() == c.New().Hash()
}

// undoneInJob is the layer that takes back some of what the team has written in this job.
func (s *State) undoneInJob(undoes func(Action, workspace.Change) bool) []workspace.Change {
	var layer []workspace.Change
	seen := map[string]bool{}
	for _, action := range s.actionsSince(s.Job.ID) {
		for _, change := range action.Changes {
			if !seen[change.Path] && undoes(action, change) {
				seen[change.Path] = true
				layer = append(layer, workspace.Between(change.Path, change.New(), change.Old()))
			}
		}
	}
	return layer
}

// beneathDraft is the layer on which a step's draft lies: for a blind role, the files without the others' work.
func (s *State) beneathDraft(step team.Step) []workspace.Change {
	if !step.Blind || s.Steps[step.Name].Done > 0 {
		return nil
	}
	return s.undoneInJob(func(action Action, change workspace.Change) bool { return action.Role != step.Role && !change.Ignored })
}

// layerOf is what a run's copy has that the workspace has not.
func (s *State) layerOf(run *Run) []workspace.Change {
	switch run.Kind {
	case ToolRun:
		return Stacked(s.beneathDraft(s.Team.Step(run.Step)), s.Steps[run.Step].Draft.Changes)
	case TrialRun:
		draft, _ := s.withoutRefused(s.Team.Step(run.Candidate), s.lastHandoff(run.Candidate))
		return draft.Changes
	case BaselineRun, ProofRun:
		return s.undoneInJob(func(_ Action, change workspace.Change) bool {
			return run.Kind == BaselineRun || !s.isTestFile(change.Path)
		})
	}
	return nil
}

// Stacked is one layer over another. Where both have a path, the upper one decides.
func Stacked(lower, upper []workspace.Change) []workspace.Change {
	covered := byPath(upper)
	return append(slices.DeleteFunc(slices.Clone(lower), func(change workspace.Change) bool {
		_, isCovered := covered[change.Path]
		return isCovered
	}), upper...)
}

func byPath(changes []workspace.Change) map[string]workspace.Change {
	found := make(map[string]workspace.Change, len(changes))
	for _, change := range changes {
		found[change.Path] = change
	}
	return found
}

func pathsOf(changes []workspace.Change) []string {
	paths := make([]string, len(changes))
	for i, change := range changes {
		paths[i] = change.Path
	}
	return paths
}

// split parts the changes that match from the others.
func split(changes []workspace.Change, matches func(workspace.Change) bool) (matching, others []workspace.Change) {
	for _, change := range changes {
		if matches(change) {
			matching = append(matching, change)
		} else {
			others = append(others, change)
		}
	}
	return matching, others
}

func isIgnored(change workspace.Change) bool { return change.Ignored }
