package checks

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// What green checks leave open goes back to the team once, and then to the human.

var sentBackOnce = notice.Define("sent_back_once", "The checks pass, but leave this open. It goes back to %v once:")

// asked means that a step has been asked to mend these.
type asked struct {
	Step   string   `json:"step"`
	Points []string `json:"points"`
}

func (e asked) Apply(s *engine.State) {
	own := stateOf(s)
	own.Asked, own.Owing = append(own.Asked, e.Points...), append(own.Owing, e.Step)
}

// ask is one such point.
type ask struct {
	step, point string
	forRole     string
	forHuman    notice.Notice
}

var (
	criterionOpen = notice.Define("criterion_open", "- %s: %v")
	linesMissed   = notice.Define("lines_missed", "- the tests miss %v")
	testsGone     = notice.Define("tests_gone", "- these tests no longer run: %s")
)

func asksOf(s *engine.State) (asks []ask) {
	checks := s.Team.StepOfKind(team.Checks)
	isReview := len(engine.View[record.UnderReview](s)) > 0 // in which the human chooses what is sent
	if s.Job.Direct != "" || checks.Name == "" || isReview || s.Steps[checks.Name].Phase != engine.Idle {
		return nil
	}
	e, tester := s.Evidence(), checks.Target(team.NoTests)
	for _, c := range e.Criteria {
		// No better test can mend a lack of time or of grants.
		isBeyondTester := slices.Contains([]string{record.NotTried, record.OutOfTime, record.NeedsGrants, record.NoSandbox, record.EarlierRelease}, c.Detail)
		if (c.Result == record.NoCheck || c.Result == record.Unproven) && !isBeyondTester {
			asks = append(asks, ask{tester, c.ID + " " + string(c.Result), brief.CriterionOpen(c), criterionOpen.With(c.ID, c.Result)})
		}
	}
	if len(e.Gaps) > 0 {
		asks = append(asks, ask{tester, "gaps", brief.Gaps(e.Gaps), linesMissed.With(notice.Count(len(e.Gaps), "changed line"))})
	}
	for _, c := range e.Checks {
		if c.Result == record.TestsGone {
			asks = append(asks, ask{checks.Target(team.Failed), "gone", brief.TestsGone(c.Gone), testsGone.With(phrase.Listed(c.Gone))})
		}
	}
	return slices.DeleteFunc(asks, func(a ask) bool {
		step := s.Team.Step(a.step)
		return !step.Stages() || step.RunsCells() || slices.Contains(stateOf(s).Asked, a.point)
	})
}

func sendAsks(st *engine.Stepper, asks []ask) {
	for _, step := range st.Team.Steps {
		event, texts, notices := asked{Step: step.Name}, []string{}, []notice.Notice{sentBackOnce.With(st.Team.Role(step.Role).Title)}
		for _, a := range asks {
			if a.step == step.Name {
				event.Points, texts, notices = append(event.Points, a.point), append(texts, a.forRole), append(notices, a.forHuman)
			}
		}
		if len(texts) > 0 {
			st.Emit(event)
			st.Notify(step, notice.Join("\n", notices...))
			st.Emit(engine.RerunRequested{Step: step.Name, Why: brief.LeftOpen(texts)})
		}
	}
}

// takeAnswer lets a role say in words alone that nothing can be done, which is no question to the human.
func takeAnswer(s *engine.State, step team.Step, draft record.Handoff, form *engine.Form) {
	form.IsWork = form.IsWork || draft.Prose != "" && slices.Contains(stateOf(s).Owing, step.Name)
}

// keepHandoff spares a step its second turn where, at the checks' own request, only tests or words have been added since its first.
func keepHandoff(st *engine.Stepper, step team.Step, isRerun bool) bool {
	last, checks := st.LastHandoff(step.Name), st.Team.StepOfKind(team.Checks)
	if isRerun || last.ID < st.Job.ID || st.RouteOf(step, last) != "" {
		return false
	}
	report, isKept := reportBeforeAnswers(st.State, checks.Name), false
	switch {
	case report == 0:
	case isChecks(step):
		isKept = areOnlyWordsSince(st.State, last.ID)
	case st.Team.Follows(step, checks.Name):
		isKept = !step.Stages() && last.ID > report
	default:
		isKept = st.Team.Follows(checks, step.Name)
	}
	if isKept {
		st.Emit(engine.StepDone{Step: step.Name})
	}
	return isKept
}

// areOnlyWordsSince reports whether the checks would run on the very same files as they did for a report.
func areOnlyWordsSince(s *engine.State, report int) bool {
	isStale := func(j judged) bool { return j.Result == record.Stale }
	isWork := func(h record.Handoff) bool { return isWork(s, h) }
	return !slices.ContainsFunc(s.HandoffsSince(report), isWork) && !slices.ContainsFunc(judgeAll(s), isStale)
}

// isWork is false of a review, whose commands change nothing.
func isWork(s *engine.State, h record.Handoff) bool {
	return len(h.Changes) > 0 || h.Acts() && s.Team.Step(h.Step).Stages()
}

// reportBeforeAnswers finds the green report since which nothing has been handed on but added tests and words, or gives 0.
func reportBeforeAnswers(s *engine.State, checks string) (report int) {
	own, hasAnswer := stateOf(s), false
	for _, h := range slices.Backward(s.JobHandoffs()) {
		step := s.Team.Step(h.Step)
		switch {
		case h.ID < own.Rechecked || h.Step == checks && h.Result != "":
			return report
		case h.Step == checks && hasAnswer:
			report, hasAnswer = h.ID, false
		case slices.Contains(own.Answers, h.ID) && (step.Keeps || !h.Acts()):
			hasAnswer = true
		case h.Step != checks && (isWork(s, h) || !s.Team.Follows(step, checks)):
			return report
		}
	}
	return report
}
