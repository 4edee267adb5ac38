package engine

import (
	"cmp"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
)

// KeeperOf returns the only role that may change a file, or "".
//
// A file that is not a test by its name is kept only once checks have run.
// Otherwise a tester's stub of the program, approved first, would lock out the real one.
func (s *State) KeeperOf(path string) string {
	file := s.Files[path]
	isCheckRun := func(run *record.Run) bool { return run.Kind == record.CheckRun }
	if file.Keeper != "" && (script.IsTest(path) || slices.ContainsFunc(s.RunsSince(file.Handoff), isCheckRun)) {
		return file.Keeper
	}
	return ""
}

// IsTestFile reports whether a file that the team wrote belongs to the tests, rather than to what they test.
func (s *State) IsTestFile(path string) bool {
	return s.Files[path].Keeper != "" || script.IsTest(path)
}

// readOnlyIn lists the files that a run must not change: the tests that another role keeps.
func (s *State) readOnlyIn(run *record.Run) []string {
	role := s.Team.Step(run.Step).Role
	isOwnWork := run.Kind == record.ToolRun || run.Kind == record.SetUpRun
	return slices.DeleteFunc(s.Watched(), func(path string) bool {
		keeper := s.KeeperOf(path)
		return s.Files[path].Deleted || keeper == "" || keeper == role && isOwnWork
	})
}

// keepersAfter says who keeps each of a passing handoff's files.
func (s *State) keepersAfter(step team.Step, handoff record.Handoff) map[string]string {
	keepers := map[string]string{}
	for _, change := range handoff.Changes {
		if keeper := s.KeeperOf(change.Path); keeper != "" {
			keepers[change.Path] = keeper
		} else if step.Keeps && (change.Created || script.IsTest(change.Path)) {
			keepers[change.Path] = step.Role
		}
	}
	return keepers
}

// WithoutRefused removes the changes that the step's role may not make, and says why.
func (s *State) WithoutRefused(step team.Step, draft record.Handoff) (record.Handoff, []string) {
	var refusals, others []string
	draft.Changes = slices.DeleteFunc(slices.Clone(draft.Changes), func(change patch.Change) bool {
		if slices.Contains(draft.ByHand, change.Path) {
			return false
		}
		if keeper := s.KeeperOf(change.Path); keeper != "" && keeper != step.Role {
			if change.Deleted || change.New().Hash() != s.Files[change.Path].New().Hash() {
				refusals = append(refusals, brief.KeptByAnother(change.Path, s.Team.Role(keeper).Title, s.disputesWith(step, keeper)))
			}
			return true
		}
		why := s.whyAnothers(step, change.Path)
		if why != "" {
			others = append(others, why)
		}
		return why != ""
	})
	// Files that are another's to write are simply left out, unless that leaves nothing.
	if len(draft.Changes) == 0 {
		refusals = append(refusals, others...)
	}
	return draft, refusals
}

// disputesWith lists the headings that send a step's handoff to a role.
func (s *State) disputesWith(step team.Step, role string) (headings []string) {
	for _, route := range step.Routes {
		if route.When != nil && s.Team.Step(route.To).Role == role {
			headings = append(headings, route.When.Heading)
		}
	}
	return headings
}

// whyAnothers says why a file is not this step's to write, or "".
func (s *State) whyAnothers(step team.Step, path string) string {
	if step.Keeps && s.KeeperOf(path) == "" && s.isByTeammate(step, s.Files[path]) && !script.IsTest(path) {
		return brief.WrittenByAnother(path, s.Team.Role(s.Files[path].Role).Title)
	}
	var why string
	for h := range hooksOf(step) {
		if h.Owner != nil {
			why = cmp.Or(why, h.Owner(s, step, path))
		}
	}
	return why
}

func (s *State) isByTeammate(step team.Step, file File) bool {
	return file.Handoff > s.Job.ID && file.Role != step.Role
}

func (s *State) isUnseen(step team.Step, file File) bool {
	return anyHook(step, func(h *Hooks) bool { return h.IsUnseen != nil && h.IsUnseen(s, step, file) })
}

// permitted is WithoutRefused in mid-turn. Nothing may come between a call and its result, so the role learns why with its next prompt.
func (st *Stepper) permitted(step team.Step, draft record.Handoff) record.Handoff {
	draft, refusals := st.WithoutRefused(step, draft)
	st.tellLater(step, refusals)
	return draft
}

func (st *Stepper) tellLater(step team.Step, problems []string) {
	if len(problems) > 0 {
		st.Tell(step.Role, phrase.Bullets(problems))
		st.Notify(step, notice.Plain(phrase.Bullets(problems)))
	}
}

// overTeammates lets a new file replace one of the same name that a teammate made meanwhile,
// unless its author cannot have known of that.
func (s *State) overTeammates(step team.Step, draft record.Handoff) record.Handoff {
	if draft.Rebased {
		return draft
	}
	draft.Changes = slices.Clone(draft.Changes)
	for i, change := range draft.Changes {
		file := s.Files[change.Path]
		isNewInBoth := change.Created && file.Created && !file.Deleted
		if isNewInBoth && s.isByTeammate(step, file) && !s.isUnseen(step, file) && !s.History(step).isForbidden(s.HandoffsSince(file.Handoff)[0].Base) {
			draft.Changes[i] = patch.Between(change.Path, file.New(), change.New())
		}
	}
	return draft
}

// unguarded lists the files whose replacement is settled here and not in staging: those that the step
// is refused anyway, and those that a teammate made during its turn, for which see overTeammates.
func (s *State) unguarded(step team.Step) map[string]bool {
	paths := map[string]bool{}
	for path, file := range s.Files {
		keeper := s.KeeperOf(path)
		isMadeMeanwhile := file.Created && file.Role != step.Role && file.Handoff > s.Steps[step.Name].Began
		if isMadeMeanwhile || keeper != "" && keeper != step.Role || s.whyAnothers(step, path) != "" {
			paths[path] = true
		}
	}
	return paths
}
