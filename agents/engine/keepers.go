package engine

import (
	"fmt"
	"slices"

	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/script"
)

// keeperOf returns the only role that may change a file, or "".
//
// A file that is not a test by its name is kept only once checks have run.
// Otherwise a tester's stub of the program, approved first, would lock out the real one.
func (s *State) keeperOf(path string) string {
	file := s.Files[path]
	isCheckRun := func(run *Run) bool { return run.Kind == CheckRun }
	if file.Keeper != "" && (script.IsTest(path) || slices.ContainsFunc(s.RunsSince(file.Handoff), isCheckRun)) {
		return file.Keeper
	}
	return ""
}

// isTestFile reports whether a file that the team wrote belongs to the tests, rather than to what they test.
func (s *State) isTestFile(path string) bool {
	return s.Files[path].Keeper != "" || script.IsTest(path)
}

// readOnlyIn lists the files that a run must not change: the tests that another role keeps and, for a cell, its data.
func (s *State) readOnlyIn(run *Run) []string {
	role := s.Team.Step(run.Step).Role
	isOwnWork := run.Kind == ToolRun || run.Kind == SetUpRun
	paths := slices.DeleteFunc(s.Watched(), func(path string) bool {
		keeper := s.keeperOf(path)
		return s.Files[path].Deleted || keeper == "" || keeper == role && isOwnWork
	})
	if run.Command.Cell { // it is run several times, and each must find the same data
		paths = append(paths, s.inputs()...)
	}
	return paths
}

// keepersAfter says who keeps each of a passing handoff's files.
func (s *State) keepersAfter(step team.Step, handoff Handoff) map[string]string {
	keepers := map[string]string{}
	for _, change := range handoff.Changes {
		if keeper := s.keeperOf(change.Path); keeper != "" {
			keepers[change.Path] = keeper
		} else if step.Keeps && (change.Created || script.IsTest(change.Path)) {
			keepers[change.Path] = step.Role
		}
	}
	return keepers
}

// withoutRefused removes the changes that the step's role may not make, and says why.
func (s *State) withoutRefused(step team.Step, draft Handoff) (Handoff, []string) {
	var refusals, others []string
	draft.Changes = slices.DeleteFunc(slices.Clone(draft.Changes), func(change patch.Change) bool {
		file, keeper := s.Files[change.Path], s.keeperOf(change.Path)
		var refusal string
		switch {
		case slices.Contains(draft.ByHand, change.Path):
			return false
		case keeper != "" && keeper != step.Role:
			refusal = fmt.Sprintf("%s is refused: only %s and the developer can change it. Change the program instead", change.Path, s.Team.Role(keeper).Title)
			for _, route := range step.Routes {
				if route.When != nil && s.Team.Step(route.To).Role == keeper {
					refusal += fmt.Sprintf(", or say under `## %s` why the test is wrong", route.When.Heading)
				}
			}
		case step.Keeps && keeper == "" && file.Handoff > s.Job.ID && file.Role != step.Role && !script.IsTest(change.Path):
			others = append(others, fmt.Sprintf("%s is refused: %s writes it. Give only test files.", change.Path, s.Team.Role(file.Role).Title))
			return true
		case s.otherOwner(step, change.Path) != "":
			others = append(others, fmt.Sprintf("%s is refused: it belongs to task %s. Give only your own task's files.", change.Path, s.otherOwner(step, change.Path)))
			return true
		default:
			return false
		}
		if change.New().Hash() != file.New().Hash() || change.Deleted {
			refusals = append(refusals, refusal+".")
		}
		return true
	})
	// Files that are another's to write are simply left out, unless that leaves nothing.
	if len(draft.Changes) == 0 {
		refusals = append(refusals, others...)
	}
	return draft, refusals
}

// permitted is withoutRefused in mid-turn. Nothing may come between a call and its result, so the role learns why with its next prompt.
func (st *stepper) permitted(step team.Step, draft Handoff) Handoff {
	draft, refusals := st.withoutRefused(step, draft)
	st.tellLater(step, refusals)
	return draft
}

func (st *stepper) tellLater(step team.Step, problems []string) {
	if len(problems) > 0 {
		st.emit(queued{Roles: []string{step.Role}, Text: bullets(problems)})
		st.show(NoticeEntry, step, bullets(problems))
	}
}

// overTeammates lets a new file replace one of the same name that a teammate made meanwhile.
func (s *State) overTeammates(step team.Step, draft Handoff) Handoff {
	if draft.Rebased {
		return draft
	}
	draft.Changes = slices.Clone(draft.Changes)
	for i, change := range draft.Changes {
		if file := s.Files[change.Path]; change.Created && file.Created && !file.Deleted && file.Handoff > s.Job.ID && file.Role != step.Role && !s.byUnseenTask(step, file) {
			draft.Changes[i] = patch.Between(change.Path, file.New(), change.New())
		}
	}
	return draft
}
