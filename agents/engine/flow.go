package engine

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/team"
	"teamtui/exec/script"
)

// The same failure this often means that further rounds will not help.
const sameFailureLimit = 3

// advance starts whatever can start, until nothing more can.
func (st *stepper) advance() {
	if st.Job.Overview == nil || st.Restoring != nil {
		return
	}
	for before := -1; before != st.Seq; {
		before = st.Seq
		for _, step := range st.Team.Steps {
			st.advanceStep(step)
		}
	}
}

func (st *stepper) advanceStep(step team.Step) {
	switch p := st.Steps[step.Name]; {
	case p.Halt != "":
	case p.Phase == Calling && st.outdated(step):
		st.emit(phaseEntered{Step: step.Name, Phase: Idle}) // it begins again, with the news
	case p.Phase == Calling && p.Work > st.since && st.overCap() != "":
		st.halt(step, st.overCap())
	case p.Phase == Running:
		st.runNext(step)
	case p.Phase == Waiting && st.overtaken(step):
		gate, _ := st.gateOf(step.Name)
		st.emit(gateClosed{Gate: gate.ID, How: withdrawn})
		st.emit(phaseEntered{Step: step.Name, Phase: Idle})
	case p.Phase == Idle && st.due(step):
		st.begin(step)
	}
}

// overtaken reports whether what waits at the step's gate is about older work.
func (s *State) overtaken(step team.Step) bool {
	gate, _ := s.gateOf(step.Name)
	switch gate.Kind {
	case AcceptanceGate:
		return s.othersActive(step)
	case CommandGate, RerunGate:
		return false
	}
	return s.outdated(step)
}

func (s *State) othersActive(step team.Step) bool {
	return slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool {
		p := s.Steps[other.Name]
		return other.Name != step.Name && p.Halt == "" && p.Phase != Idle
	})
}

// outdated reports whether something that the step needs was done after it began.
func (s *State) outdated(step team.Step) bool {
	return slices.ContainsFunc(step.Needs, func(need string) bool { return s.Steps[need].Done > s.Steps[step.Name].Began })
}

// owed reports whether the flow itself still wants the step to run.
func (s *State) owed(step team.Step) bool {
	return s.Job.Direct == "" && !step.OnDemand && (s.Steps[step.Name].Done == 0 || s.outdated(step))
}

func (p *Progress) atRest() bool { return p.Phase == Idle && p.Halt == "" && len(p.Summons) == 0 }

func (s *State) needsSettled(step team.Step) bool {
	return !slices.ContainsFunc(step.Needs, func(name string) bool {
		need := s.Team.Step(name)
		return !s.Steps[name].atRest() || s.owed(need) || !s.needsSettled(need)
	})
}

func (s *State) due(step team.Step) bool {
	summoned := len(s.Steps[step.Name].Summons) > 0
	switch {
	case s.Accepted:
		return false
	case step.Kind == team.Acceptance:
		allAtRest := !slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool { return !s.Steps[other.Name].atRest() })
		return !s.othersActive(step) && (summoned || allAtRest && s.needsSettled(step))
	case step.Kind == team.Checks:
		return (summoned || s.owed(step)) && s.needsSettled(step)
	}
	return !s.roleActive(step.Role) && (summoned || s.owed(step) && s.needsSettled(step))
}

func (s *State) roleActive(role string) bool {
	return slices.ContainsFunc(s.Team.Steps, func(step team.Step) bool {
		return step.Role == role && s.Steps[step.Name].Phase != Idle
	})
}

func (st *stepper) begin(step team.Step) {
	p := st.Steps[step.Name]
	summons := p.Summons
	// Only a message from the human summons a step without saying why.
	onlyAsked := len(summons) > 0 && strings.Join(summons, "") == ""
	st.emit(stepBegan{Step: step.Name, Aside: onlyAsked && st.Job.Direct == "" && !st.owed(step)})
	switch {
	case step.Kind == team.Acceptance:
		st.emit(phaseEntered{Step: step.Name, Phase: Observing})
	case step.Kind == team.Checks:
		st.emit(queueSet{Step: step.Name, Queue: st.checkQueue()})
	case len(summons) == 0 && !st.applies(step):
		st.emit(stepDone{Step: step.Name, Skipped: true})
	default:
		st.brief(step, summons)
	}
}

func (s *State) applies(step team.Step) bool {
	if step.When == nil {
		return true
	}
	return s.Team.Holds(*step.When, s.Team.Step(step.When.Step), s.lastHandoff(step.When.Step).Prose)
}

// routeOf returns the step that a handoff is sent to out of turn, or "".
func (s *State) routeOf(step team.Step, handoff Handoff) string {
	if s.Job.Direct != "" {
		return ""
	}
	for _, route := range step.Routes {
		if route.When != nil && s.Team.Holds(*route.When, step, handoff.Prose) {
			return route.To
		}
	}
	return step.Target(handoff.Result)
}

// nextOf names the steps that get a handoff.
func (s *State) nextOf(step team.Step, handoff Handoff) []string {
	if target := s.routeOf(step, handoff); target != "" {
		return []string{target}
	}
	if s.Job.Direct != "" {
		return nil
	}
	var next []string
	for _, other := range s.Team.Steps {
		if !slices.Contains(other.Needs, step.Name) {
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

// finish ends a step whose handoff has passed, and follows its route.
func (st *stepper) finish(step team.Step) {
	st.emit(stepDone{Step: step.Name})
	handoff := st.lastHandoff(step.Name)
	if step.Kind == team.Checks && len(st.Tampered) > 0 {
		st.emit(summoned{Step: step.Name})
		st.halt(step, "Handed back to you. "+st.tamperingNotice())
		return
	}
	target := st.Team.Step(st.routeOf(step, handoff))
	if target.Name == "" {
		return
	}
	failure := script.Signature(handoff.Prose)
	st.emit(summoned{Step: target.Name, Why: st.present(handoff), Failure: failure})
	if cause := st.goingInCircles(target, step, failure); cause != "" {
		st.halt(target, "Handed back to you: "+cause+". Tell the team what to try, or change the files and check again."+wantsNotice(st.wants()))
	}
}

func (s *State) goingInCircles(target, from team.Step, failure string) string {
	failures := s.Steps[target.Name].Failures
	repeats := len(slices.DeleteFunc(slices.Clone(failures), func(other string) bool { return other != failure }))
	title := s.Team.Role(target.Role).Title
	switch {
	case repeats >= sameFailureLimit:
		return fmt.Sprintf("the same failure came back from %s %d times, and %s has not fixed it", from.Name, repeats, title)
	case len(failures) > target.Rounds:
		return fmt.Sprintf("%s still fails after %s by %s", from.Name, count(target.Rounds, "round"), title)
	}
	return ""
}
