package engine

import (
	"cmp"
	"fmt"
	"slices"

	"teamtui/agents/team"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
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
			if st.Steps[step.Name] != nil { // an earlier step may have replaced its tasks
				st.advanceStep(st.Team.Step(step.Name))
			}
		}
	}
}

func (st *stepper) advanceStep(step team.Step) {
	switch p := st.Steps[step.Name]; {
	case p.Halt != "":
	case p.Phase == Calling && st.outdated(step):
		st.emit(phaseEntered{Step: step.Name, Phase: Idle}) // it begins again, with the news
	case p.Phase == Calling && p.Work > st.since && st.AtCap() && !st.hasDraft(step):
		st.stopTurn(step, st.overCap())
	case p.Phase == Joining:
		st.join(step)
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
	case CommandGate, RerunGate, ToolGate:
		return false
	}
	return s.outdated(step) && !gate.OfCommand
}

func (s *State) othersActive(step team.Step) bool {
	return slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool {
		p := s.Steps[other.Name]
		return other.Name != step.Name && p.Halt == "" && p.Phase != Idle && p.Phase != Joining
	})
}

// outdated reports whether something that the step needs was done after it began.
func (s *State) outdated(step team.Step) bool {
	return slices.ContainsFunc(step.Needs, func(need string) bool { return s.Steps[need].Done > s.Steps[step.Name].Began })
}

// owed reports whether the flow itself still wants the step to run.
func (s *State) owed(step team.Step) bool {
	if step.Task != nil && s.Steps[step.Task.Of].Phase != Joining {
		return false
	}
	return s.Job.Direct == "" && !step.OnDemand && step.Kind != team.Reflection && (s.Steps[step.Name].Done == 0 || s.outdated(step))
}

func (p *Progress) atRest() bool { return p.Phase == Idle && p.Halt == "" && len(p.Summons) == 0 }

func (s *State) needsSettled(step team.Step) bool {
	all := s.Team.Upstream(step, func(team.Step) bool { return true })
	return !slices.ContainsFunc(all, func(need team.Step) bool { return !s.Steps[need.Name].atRest() || s.owed(need) })
}

func (s *State) due(step team.Step) bool {
	summoned := len(s.Steps[step.Name].Summons) > 0
	switch {
	case s.Accepted:
		return s.reflects(step)
	case step.Kind == team.Acceptance:
		allDone := !slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool {
			return !s.Steps[other.Name].atRest() || other.Name != step.Name && s.owed(other)
		})
		return !s.othersActive(step) && (summoned || allDone)
	case step.Role == "":
		return (summoned || s.owed(step)) && s.needsSettled(step)
	}
	isPlanned := step.Task == nil || s.needsSettled(s.Team.Step(step.Task.Of))
	return !s.roleActive(step.Role) && (summoned || s.owed(step) && isPlanned && s.needsSettled(step) && s.hasRoom(step))
}

func (s *State) roleActive(role string) bool {
	return slices.ContainsFunc(s.Team.Steps, func(step team.Step) bool {
		return step.Role == role && s.Steps[step.Name].Phase != Idle && s.Steps[step.Name].Phase != Joining
	})
}

func (st *stepper) begin(step team.Step) {
	p := st.Steps[step.Name]
	summons, isSummoned := p.Summons, len(p.Summons) > 0
	onlyAsked := isSummoned && !slices.ContainsFunc(summons, func(one Summons) bool { return one != Summons{} })
	if step.Role != "" && p.Draft.acts() {
		summons = append(slices.Clip(summons), Summons{Why: "What you had staged is dropped, since the work that it rests on has changed. Give all of it again."})
	}
	st.emit(stepBegan{Step: step.Name, Aside: onlyAsked && st.Job.Direct == "" && !st.owed(step) && (!step.Talks || len(step.Routes) == 0)})
	switch {
	case step.Kind == team.Acceptance:
		st.emit(phaseEntered{Step: step.Name, Phase: Observing})
	case step.Kind == team.Checks:
		st.checkCells()
		st.emit(queueSet{Step: step.Name, Queue: st.checkQueue()})
	case step.Kind == team.Trial:
		st.emit(queueSet{Step: step.Name, Queue: st.trialQueue()})
	case step.Kind == team.Pick:
		st.offerPick(step)
	case !isSummoned && !st.applies(step):
		st.emit(stepDone{Step: step.Name, Skipped: true})
	case !isSummoned && st.shareOut(step):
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
		if s.fits(route, step, handoff) {
			return route.To
		}
	}
	return ""
}

func (s *State) fits(route team.Route, step team.Step, handoff Handoff) bool {
	switch {
	case route.When != nil:
		return s.Team.Holds(*route.When, step, handoff.Prose)
	case route.On == team.OnlyText:
		return !handoff.acts() && !s.Steps[step.Name].Wrote
	}
	return route.On == "" || route.On == cmp.Or(handoff.Result, team.Passed)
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

// finish ends a step whose handoff has passed, and follows its route.
func (st *stepper) finish(step team.Step) {
	st.emit(stepDone{Step: step.Name})
	if step.Task != nil && st.Steps[step.Task.Of].Phase == Idle {
		st.emit(stepDone{Step: step.Task.Of}) // a task that was done again changes the whole
	}
	handoff := st.lastHandoff(step.Name)
	target := st.Team.Step(st.routeOf(step, handoff))
	if target.Name == "" || target.Kind == team.Acceptance { // which opens by itself once all is done
		return
	}
	failure := script.Signature(handoff.Prose)
	st.emit(summoned{Step: target.Name, Handoff: handoff.ID, Failure: failure})
	if cause := st.goingInCircles(target, step, failure); cause != "" {
		st.halt(target, "Handed back to you: "+cause+". Tell the team what to try, or change the files and check again."+wantsNotice(st.Wants()))
	}
}

func (s *State) goingInCircles(target, from team.Step, failure string) string {
	failures := s.Steps[target.Name].Failures
	repeats := len(slices.DeleteFunc(slices.Clone(failures), func(other string) bool { return other != failure }))
	title := cmp.Or(s.Team.Role(target.Role).Title, target.Name)
	switch {
	case s.Team.Rounds > 0 && s.roundsHeld() > s.Team.Rounds:
		return fmt.Sprintf("the team has had its %s", phrase.Count(s.Team.Rounds, "round"))
	case from.Role != "" && target.Rounds == 0: // in a chat, saying the same again is no failure
	case len(failures) > 1 && len(s.Wants()) > 0:
		return "a command still fails in a way that " + title + " may be unable to mend"
	case repeats >= sameFailureLimit:
		return fmt.Sprintf("the same failure came back from %s %d times, and %s has not fixed it", from.Name, repeats, title)
	case target.Rounds > 0 && len(failures) > target.Rounds:
		return fmt.Sprintf("%s still fails after %s by %s", from.Name, phrase.Count(target.Rounds, "round"), title)
	}
	return ""
}
