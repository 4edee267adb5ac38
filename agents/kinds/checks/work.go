package checks

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/patch"
)

// workSince is what the evidence is about: the changes under review, and then the team's since a moment.
func workSince(s *engine.State, from int) []patch.Change {
	return patch.Compose(engine.View[record.UnderReview](s), s.ChangesSince(from))
}

// isOnlyReviewed reports whether the job is a review in which the team has written nothing.
func isOnlyReviewed(s *engine.State) bool {
	return len(engine.View[record.UnderReview](s)) > 0 && len(s.ChangesSince(s.Job.ID)) == 0
}

// changedPaths lists the files of the job's work, ignored ones too.
func changedPaths(s *engine.State) []string {
	written := slices.DeleteFunc(s.Watched(), func(path string) bool { return s.Files[path].Handoff < s.Job.ID })
	paths := slices.Concat(written, patch.Paths(workSince(s, s.Job.ID)))
	slices.Sort(paths)
	return slices.Compact(paths)
}

// undone is the layer that takes back the job's work on some of the files.
func undone(s *engine.State, undoes func(path string) bool) []patch.Change {
	var reviewed []patch.Change
	for _, change := range engine.View[record.UnderReview](s) {
		if undoes(change.Path) {
			reviewed = append(reviewed, patch.Between(change.Path, change.New(), change.Old()))
		}
	}
	return patch.Stacked(s.UndoneInJob(func(_ engine.Action, change patch.Change) bool { return undoes(change.Path) }), reviewed)
}

func showWork(s *engine.State) record.Work {
	return record.Work{Changes: workSince(s, s.Job.ID), Undoing: undone(s, func(string) bool { return true })}
}
