// Package review is the kind of job that checks and reviews changes which the team did not write. It
// also reads the findings of any review, tells those that are shown from advice, and sends those that the human chooses, or gaps, to the team.
//
// The changes are no Action, so no rewind or commit takes them.
package review

import (
	"cmp"
	"errors"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

var (
	filesLeftOut = notice.Define("review_left_out", "Not reviewed, being secret, too large, filtered by git or in another repository: %s.")
	noTests      = notice.Define("review_no_tests", "The repository has no tests for these changes, so none were run.")
	noReviewer   = notice.Define("review_no_reviewer", "This team has no role after its checks, so nobody has read the changes.")
)

func init() {
	engine.Register(engine.Kind{
		State: state{}, Events: map[string]engine.Event{"review_began": began{}}, Observe: observe,
		Steps: []engine.Hooks{{
			Begin: skip, Sight: seeReport, Brief: giveChanges, Recap: recallChanges,
			Complete: addCommands, Gate: amendGate, Queue: queueCommands, IsUnrouted: isUnrouted,
			Stage: lookUpQuotes, HasEvidence: hasShownFinding, Abridge: keepShown, Finished: keepOnceRouted,
		}},
		Services: []engine.Service{engine.Shows(showChanges), engine.Shows(showReview), engine.Takes(start), engine.Takes(send)},
		Evidence: addFindings, Results: resultsOf, Copy: copyFor,
	})
}

type state struct {
	Subject *record.Subject // nil in any other job
	Changes []patch.Change  `clone:"shared"`
	LeftOut []string        `clone:"shared"`
}

func stateOf(s *engine.State) *state { return engine.Part[state](s) }

func isReview(s *engine.State) bool { return stateOf(s).Subject != nil }

func showChanges(s *engine.State) record.UnderReview { return slices.Clip(stateOf(s).Changes) }

// began makes a review of the job that has just started.
type began struct {
	Subject record.Subject `json:"subject"`
	Changes []patch.Change `json:"changes"`
	LeftOut []string       `json:"left_out,omitempty"`
}

func (e began) Apply(s *engine.State) { *stateOf(s) = state{&e.Subject, e.Changes, e.LeftOut} }

func observe(s *engine.State, event engine.Event) {
	if _, isNewJob := event.(engine.JobStarted); isNewJob {
		*stateOf(s) = state{}
	}
}

func start(st *engine.Stepper, order orders.Review) error {
	checks := st.Team.StepOfKind(team.Checks)
	canReplace := isReview(st.State) && isUntouched(st.State) && !st.Busy()
	switch {
	case checks.Name == "":
		return errors.New("this team has no checks step, which a review needs; choose another with --team")
	case st.Job.ID != 0 && !st.Accepted && !canReplace:
		return errors.New("a job is under way; finish and accept it first, or run `teamtui review` beside this session")
	}
	for _, step := range st.Team.Steps {
		st.Drop(step)
	}
	st.Emit(engine.JobStarted{Request: order.Request, Title: cmp.Or(st.Title, phrase.Title(order.Request))})
	st.ShowSaid(team.Step{}, order.Request)
	st.Emit(began{order.Subject, order.Changes, order.LeftOut})
	if checks.OnDemand {
		st.Emit(engine.RerunRequested{Step: checks.Name})
	}
	return nil
}

func followsChecks(t *team.Team, step team.Step) bool {
	return t.Follows(step, t.StepOfKind(team.Checks).Name)
}

func onlyJudges(t *team.Team, step team.Step) bool {
	return step.Kind == team.Checks || t.Judges(step)
}

// isUntouched reports whether the job has only judged so far. It takes the human to change that.
func isUntouched(s *engine.State) bool {
	return !slices.ContainsFunc(s.JobHandoffs(), func(h record.Handoff) bool { return !onlyJudges(s.Team, s.Team.Step(h.Base)) })
}

// isUnrouted lets a failed check reach the reviewer, and a review reach the human, with no fix between.
func isUnrouted(s *engine.State, step team.Step) bool {
	return isReview(s) && onlyJudges(s.Team, step) && isUntouched(s)
}

// skip passes by the steps that would have written the changes, unless one goes on from work that the human asked for.
func skip(st *engine.Stepper, step team.Step, isRerun bool) bool {
	if !isReview(st.State) || isRerun || step.Task != nil || onlyJudges(st.Team, step) {
		return false
	}
	hasRun := func(need string) bool { return st.Steps[need].Done > 0 && !st.Steps[need].Skipped }
	goesOn := step.Role != "" && slices.ContainsFunc(step.Needs, hasRun)
	if !isUntouched(st.State) && (goesOn || st.Accepted || followsChecks(st.Team, step)) {
		return false
	}
	st.Emit(engine.StepDone{Step: step.Name, Skipped: true})
	return true
}

func seeReport(s *engine.State, step team.Step, sight *engine.Sight) {
	if isReview(s) && s.Team.Judges(step) {
		sight.Given = append(sight.Given, s.Team.StepOfKind(team.Checks).Name)
	}
}

func giveChanges(st *engine.Stepper, _ engine.History, opening *brief.Opening) {
	opening.Step.Prompt = promptOf(st.State, opening.Step)
	if isReview(st.State) && !st.Accepted && opening.IsNewJob {
		opening.News = slices.Insert(opening.News, 0, brief.UnderReview(stateOf(st.State).Changes, brief.ReviewRoom))
	}
}

func recallChanges(s *engine.State, _ engine.History, recap *brief.Recap) {
	recap.Step.Prompt = promptOf(s, recap.Step)
	if isReview(s) {
		recap.Documents = append(recap.Documents, brief.UnderReview(stateOf(s).Changes, brief.RecapRoom))
	}
}

func promptOf(s *engine.State, step team.Step) string {
	switch {
	case !isReview(s) && needsEvidence(s, step):
		return brief.WithFormOfEvidence(step.Prompt)
	case !isReview(s) || s.Accepted:
	case s.Team.Judges(step):
		return phrase.Paragraphs(step.Prompt, brief.AskForFindings)
	case step.Keeps:
		return brief.TestReviewedWork
	}
	return step.Prompt
}

func amendGate(s *engine.State, step team.Step, gate *engine.Gate) {
	switch {
	case gate.Kind == engine.AcceptanceGate && isReview(s):
		gate.Notice = notice.Join("\n", append(limits(s), gate.Notice)...)
	case gate.Kind == engine.HandoffGate && triesFindings(s, step):
		// What a finding's command changes stays in its copy.
		if draft := s.Steps[step.Name].Draft; len(draft.Commands) > 0 && len(draft.Paths()) == 0 {
			gate.Routine = !draft.Reaches
		}
	}
}

// limits says what the review could not do.
func limits(s *engine.State) (all []notice.Notice) {
	if len(s.Evidence().Checks) == 0 {
		all = append(all, noTests.With())
	}
	if len(reviewers(s.Team)) == 0 {
		all = append(all, noReviewer.With())
	}
	if paths := stateOf(s).LeftOut; len(paths) > 0 {
		all = append(all, filesLeftOut.With(phrase.Listed(paths)))
	}
	return all
}
