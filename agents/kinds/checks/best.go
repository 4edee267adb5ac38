package checks

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

// Work that is handed back is the team's best attempt: the one that passed the most of the same tests.

var bestAttemptKept = notice.Define("best_attempt_kept",
	"Went back to the best attempt in %s. Tests passed: %d then, %d in the last attempt, which a rewind to the last check brings back.")

// attempt is the files as they were at a report.
type attempt struct {
	report record.Handoff
	passes int
	tests  string // a digest of the session's test files, which the human may edit at any time
	ran    int    // when its last check began
}

// attemptAt is false if a check had not been given by then, or was cut short.
func attemptAt(s *engine.State, report record.Handoff) (attempt, bool) {
	a, passed, written := attempt{report: report}, map[string]bool{}, lastWriteBefore(s, report.ID)
	for _, c := range stateOf(s).Checks {
		run := runBefore(s, c, report.ID)
		if run == nil || run.Outcome.Ending != "" && run.Outcome.Ending != record.TimedOut {
			return attempt{}, false
		}
		if run.ID < written { // it did not get to run on these files
			continue
		}
		a.tests, a.ran = run.Outcome.Tests, max(a.ran, run.ID)
		for _, name := range run.Outcome.Verdict.Named(verdict.Passed) {
			passed[name] = true
		}
	}
	a.passes = len(passed)
	return a, true
}

func runBefore(s *engine.State, c check, moment int) *record.Run {
	for _, run := range slices.Backward(s.RunsSince(s.Job.ID)) {
		if run.Kind == record.CheckRun && run.Command.Script == c.Command.Script && run.Outcome != nil && run.Ended < moment {
			return run
		}
	}
	return nil
}

func lastWriteBefore(s *engine.State, moment int) int {
	if earlier := len(s.Actions) - len(s.ActionsSince(moment)); earlier > 0 {
		return s.Actions[earlier-1].ID
	}
	return 0
}

// comparableSince is when the tests last changed, the human last had a say, or something was done that going back would not undo.
func comparableSince(s *engine.State) int {
	since := s.Job.ID
	for _, entry := range s.EntriesSince(since) {
		if entry.Kind == engine.HumanEntry {
			since = entry.ID
		}
	}
	for _, handoff := range s.HandoffsSince(since) {
		if handoff.Edited {
			since = handoff.ID
		}
	}
	for _, run := range s.RunsSince(since) {
		if run.Kind == record.SetUpRun {
			since = run.ID
		}
	}
	for _, action := range s.ActionsSince(since) {
		if slices.ContainsFunc(action.Changes, func(change patch.Change) bool { return change.Ignored || s.IsTestFile(change.Path) }) {
			since = action.ID
		}
	}
	return since
}

// mayGoBack is false where more than the files would have to: a kernel, or a draft. Work that lacks a grant has had no fair try.
func mayGoBack(s *engine.State, checks team.Step) bool {
	if checks.Name == "" || !s.Steps[checks.Name].IsAtRest() || !s.IsHandedBack() {
		return false
	}
	hasDraft := slices.ContainsFunc(s.Team.Steps, func(step team.Step) bool { return len(s.Steps[step.Name].Draft.Changes) > 0 })
	return !hasDraft && !s.Team.HasKernel() && len(s.Wants()) == 0
}

func goBackToBest(st *engine.Stepper) {
	checks := st.Team.StepOfKind(team.Checks)
	if !mayGoBack(st.State, checks) {
		return
	}
	last, isJudged := attemptAt(st.State, st.LastHandoff(checks.Name))
	isChosen := last.ran != 0 && last.ran < st.Branch // by a rewind
	if !isJudged || isChosen || stateOf(st.State).WentBack > last.report.ID || len(st.ActionsSince(last.report.ID)) > 0 {
		return
	}
	best, undoing := last, []patch.Change(nil)
	for _, report := range slices.Backward(st.HandoffsSince(comparableSince(st.State))) {
		if report.Step != checks.Name {
			continue
		}
		if earlier, isJudged := attemptAt(st.State, report); isJudged && earlier.passes > best.passes && (earlier.tests == last.tests || last.ran == 0) {
			if changes, isPossible := st.UndoingSince(report.ID); isPossible {
				best, undoing = earlier, changes
			}
		}
	}
	if len(undoing) > 0 {
		st.Emit(engine.RevertBegan{Step: checks.Name, Reversal: engine.Reversal{
			To: best.report.ID, Changes: undoing, Notice: bestAttemptKept.With(phrase.Listed(patch.Paths(undoing)), best.passes, last.passes), Told: toAuthors(st.State, best, undoing),
		}})
	}
}

// toAuthors tells each role what has become of the files that it wrote last.
func toAuthors(s *engine.State, best attempt, undoing []patch.Change) map[string]string {
	byRole, told := map[string][]patch.Change{}, map[string]string{}
	for _, change := range undoing {
		role := s.Files[change.Path].Role
		byRole[role] = append(byRole[role], change)
	}
	for role, changes := range byRole {
		told[role] = brief.WentBack(changes, best.report.Prose)
	}
	return told
}

// noteReverted makes the runs of that attempt the evidence again.
func (own *state) noteReverted(s *engine.State, to int) {
	for i, c := range own.Checks {
		if run := runBefore(s, c, to); run != nil {
			own.Checks[i].Run = run.ID
		}
	}
}
