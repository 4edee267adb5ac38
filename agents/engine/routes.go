package engine

import (
	"cmp"
	"slices"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/script"
)

// The same failure this often means that further rounds will not help.
const sameFailureLimit = 3

// Finish ends a step whose handoff has passed, and follows its route.
func (st *Stepper) Finish(step team.Step) {
	st.Emit(StepDone{Step: step.Name})
	for h := range hooksOf(step) {
		if h.Finished != nil {
			h.Finished(st, step)
		}
	}
	handoff := st.LastHandoff(step.Name)
	route := st.routeTaken(step, handoff)
	target := st.Team.Step(route.To)
	if target.Name == "" || target.Kind == team.Acceptance { // which opens by itself once all is done
		return
	}
	if route.UntilRound > 0 { // it has its own bound, and nothing has failed
		st.Emit(RerunRequested{Step: target.Name, Handoff: handoff.ID, Planned: true})
		return
	}
	failure := script.Signature(handoff.Prose)
	st.Emit(RerunRequested{Step: target.Name, Handoff: handoff.ID, Failure: failure})
	switch cause := st.goingInCircles(target, step, failure); {
	case cause.IsZero():
	case st.Team.OnlyTalks():
		st.Halt(target, talkHandedBack.With())
	default:
		st.Halt(target, notice.Join(" ", handedBack.With(cause), WantsNotice(st.Wants())))
	}
}

// RouteOf returns the step that a handoff is sent to out of turn, or "".
func (s *State) RouteOf(step team.Step, handoff record.Handoff) string {
	return s.routeTaken(step, handoff).To
}

func (s *State) routeTaken(step team.Step, handoff record.Handoff) team.Route {
	if s.Job.Direct != "" || anyHook(step, func(h *Hooks) bool { return h.IsUnrouted != nil && h.IsUnrouted(s, step) }) {
		return team.Route{}
	}
	for _, route := range step.Routes {
		if s.fits(route, step, handoff) {
			return route
		}
	}
	return team.Route{}
}

// RoundOf counts, from 1, which of a step's handoffs in this job one is. With the ID 0, it is the next.
func (s *State) RoundOf(step string, handoff int) int {
	round := 1
	for _, earlier := range s.JobHandoffs() {
		if earlier.Step == step && (handoff == 0 || earlier.ID < handoff) {
			round++
		}
	}
	return round
}

func (s *State) fits(route team.Route, step team.Step, handoff record.Handoff) bool {
	switch {
	case route.UntilRound > 0 && s.RoundOf(step.Name, handoff.ID) >= route.UntilRound:
		return false
	case route.When != nil:
		return s.Team.Holds(*route.When, step, handoff.Prose) && s.hasEvidence(route, step, handoff)
	case route.On == team.OnlyText:
		return !handoff.Acts() && !s.Steps[step.Name].Wrote
	}
	return route.On == "" || route.On == cmp.Or(handoff.Result, team.Passed)
}

// hasEvidence takes the human's word for it.
func (s *State) hasEvidence(route team.Route, step team.Step, handoff record.Handoff) bool {
	if route.Evidence == "" || step.RouteNeeding(route.Evidence).To == "" || handoff.Reworded {
		return true
	}
	return anyHook(step, func(h *Hooks) bool { return h.HasEvidence != nil && h.HasEvidence(s, step, route, handoff) })
}

// nextOf names the steps that get a handoff.
func (s *State) nextOf(step team.Step, handoff record.Handoff) []string {
	if target := s.RouteOf(step, handoff); target != "" {
		return []string{target}
	}
	if s.Job.Direct != "" {
		return nil
	}
	var next []string
	for _, other := range s.Team.Steps {
		if !slices.Contains(other.Needs, step.Base()) {
			continue
		}
		when := other.When
		if when != nil && when.Step == step.Name && !s.Team.Holds(*when, step, handoff.Prose) {
			continue
		}
		next = append(next, other.Name)
	}
	// A step that also needs one of the others comes later.
	all := slices.Clone(next)
	return slices.DeleteFunc(next, func(name string) bool {
		return slices.ContainsFunc(s.Team.Step(name).Needs, func(need string) bool { return slices.Contains(all, need) })
	})
}

// goingInCircles says why a further round at the target would not help, if it would not.
func (s *State) goingInCircles(target, from team.Step, failure string) notice.Notice {
	failures := s.Steps[target.Name].Failures
	repeats := len(slices.DeleteFunc(slices.Clone(failures), func(other string) bool { return other != failure }))
	title := cmp.Or(s.Team.Role(target.Role).Title, target.Name)
	switch {
	case s.Team.Rounds > 0 && s.roundsHeld() > s.Team.Rounds:
		return teamRoundsUsed.With(notice.Count(s.Team.Rounds, "round"))
	case from.Role != "" && target.Rounds == 0: // between roles, saying the same again is no failure
	case len(failures) > 1 && len(s.Wants()) > 0:
		return cannotMend.With(title)
	case repeats >= sameFailureLimit:
		return sameFailure.With(from.Name, repeats, title)
	case target.Rounds > 0 && len(failures) > target.Rounds && from.Target(team.Stands) == target.Name:
		return disputeStands.With(title)
	case target.Rounds > 0 && len(failures) > target.Rounds:
		return stepRoundsUsed.With(from.Name, notice.Count(target.Rounds, "round"), title)
	}
	return notice.Notice{}
}

// roundsHeld counts the turns that routes have led to since the human last spoke, the one now due included.
func (s *State) roundsHeld() int {
	rounds := 1
	for _, step := range s.Team.Steps {
		if !anyHook(step, func(h *Hooks) bool { return h.IsNoRound }) {
			rounds += len(s.Steps[step.Name].Failures)
		}
	}
	return rounds
}
