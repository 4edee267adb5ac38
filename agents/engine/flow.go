package engine

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

// Advance starts whatever can start, until nothing more can.
func (st *Stepper) Advance() {
	if st.Job.Overview == nil || st.Restoring != nil {
		return
	}
	for before := -1; before != st.Seq; {
		before = st.Seq
		for _, step := range st.Team.Steps {
			if st.Steps[step.Name] != nil { // an earlier step may have changed the team
				st.advanceStep(st.Team.Step(step.Name))
			}
		}
	}
}

func (st *Stepper) advanceStep(step team.Step) {
	p := st.Steps[step.Name]
	isNewCall := p.Phase == Calling && p.Work > st.since
	switch {
	case p.IsHalted():
	case p.Phase == Calling && st.IsOutdated(step):
		st.Emit(PhaseEntered{Step: step.Name, Phase: Idle}) // it begins again, with the news
	case isNewCall && st.AtCap() && !anyHook(step, func(h *Hooks) bool { return h.IsPaidFor != nil && h.IsPaidFor(st.State, step) }):
		st.stopTurn(step, st.OverCap())
	case p.Phase == Running:
		st.runNext(step)
	case p.Phase == Waiting && st.isOvertaken(step):
		gate, _ := st.GateOf(step.Name)
		st.Emit(gateClosed{Gate: gate.ID, How: withdrawn})
		st.Emit(PhaseEntered{Step: step.Name, Phase: Idle})
	case p.Phase == Idle && st.isDue(step):
		st.begin(step)
	case p.Phase != Idle:
		for h := range hooksOf(step) {
			if h.Advance != nil {
				h.Advance(st, step)
			}
		}
	}
}

func (s *State) isDue(step team.Step) bool {
	isRerun := len(s.Steps[step.Name].Reruns) > 0
	mustWait := func(h *Hooks) bool { return h.MustWait != nil && h.MustWait(s, step) }
	switch {
	case s.Accepted:
		return !s.Job.Answered && anyHook(step, func(h *Hooks) bool { return h.IsDueAfterAcceptance != nil && h.IsDueAfterAcceptance(s, step) })
	case step.Kind == team.Acceptance:
		return !s.othersActive(step) && (isRerun || s.isAllDoneBut(step) && !anyHook(step, mustWait))
	case step.Role == "":
		return (isRerun || s.NeedsRun(step)) && s.NeedsSettled(step)
	case isRerun:
		return !s.IsAtWork(step.Role)
	}
	return s.NeedsRun(step) && !s.IsAtWork(step.Role) && s.NeedsSettled(step) && !anyHook(step, mustWait)
}

func (st *Stepper) begin(step team.Step) {
	p := st.Steps[step.Name]
	requests, isRerun := p.Reruns, len(p.Reruns) > 0
	answerOnly := st.isOnlyAsked(step)
	if step.Role != "" && p.Draft.Acts() {
		requests = append(slices.Clip(requests), RerunRequest{Why: brief.DraftDropped})
	}
	st.Emit(StepBegan{Step: step.Name, AnswerOnly: answerOnly})
	switch {
	case step.Kind == team.Acceptance:
		st.Emit(PhaseEntered{Step: step.Name, Phase: Observing})
	case lacksKind(step):
		st.Notify(step, unknownKind.With(step.Name, step.Kind))
		st.Emit(StepDone{Step: step.Name, Skipped: true})
	case step.Role != "" && !isRerun && !st.applies(step):
		st.Emit(StepDone{Step: step.Name, Skipped: true})
	case anyHook(step, func(h *Hooks) bool { return h.Begin != nil && h.Begin(st, step, isRerun) }):
	default:
		st.openTurn(step, requests)
	}
}

// isOnlyAsked reports whether a step runs only because the human wrote to its role.
func (s *State) isOnlyAsked(step team.Step) bool {
	requests := s.Steps[step.Name].Reruns
	if len(requests) == 0 || slices.ContainsFunc(requests, func(r RerunRequest) bool { return r != RerunRequest{} }) {
		return false
	}
	return s.Job.Direct == "" && !s.NeedsRun(step) && !anyHook(step, func(h *Hooks) bool { return h.AlwaysHandsOn })
}

func (s *State) applies(step team.Step) bool {
	if step.When == nil {
		return true
	}
	return s.Team.Holds(*step.When, s.Team.Step(step.When.Step), s.LastHandoff(step.When.Step).Prose)
}

// NeedsRun reports whether the flow itself still wants the step to run.
func (s *State) NeedsRun(step team.Step) bool {
	isDone := s.Steps[step.Name].Done > 0 && !s.IsOutdated(step)
	if isDone || step.OnDemand || s.Job.Direct != "" || lacksKind(step) {
		return false
	}
	return !anyHook(step, func(h *Hooks) bool { return h.IsUnwanted != nil && h.IsUnwanted(s, step) })
}

// IsOutdated reports whether something that the step needs was done after it began.
func (s *State) IsOutdated(step team.Step) bool {
	return slices.ContainsFunc(step.Needs, func(need string) bool { return s.Steps[need].Done > s.Steps[step.Name].Began })
}

// NeedsSettled reports whether all that a step rests on is done, and will stay so.
func (s *State) NeedsSettled(step team.Step) bool {
	all := s.Team.Upstream(step, func(team.Step) bool { return true })
	return !slices.ContainsFunc(all, func(need team.Step) bool { return !s.Steps[need.Name].IsAtRest() || s.NeedsRun(need) })
}

func (s *State) isAllDoneBut(step team.Step) bool {
	return !slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool {
		return !s.Steps[other.Name].IsAtRest() || other.Name != step.Name && s.NeedsRun(other)
	})
}

// IsAtWork reports whether a role is in one of its steps.
func (s *State) IsAtWork(role string) bool {
	return slices.ContainsFunc(s.Team.Steps, func(step team.Step) bool { return step.Role == role && s.Steps[step.Name].Phase.isActive() })
}

func (s *State) othersActive(step team.Step) bool {
	return slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool {
		p := s.Steps[other.Name]
		return other.Name != step.Name && !p.IsHalted() && p.Phase.isActive()
	})
}

func (p Phase) isActive() bool { return p != Idle && p != Joining }

// isOvertaken reports whether what waits at the step's gate is about older work.
func (s *State) isOvertaken(step team.Step) bool {
	gate, _ := s.GateOf(step.Name)
	switch gate.Kind {
	case AcceptanceGate:
		return s.othersActive(step)
	case CommandGate, RerunGate, ToolGate:
		return false
	}
	return s.IsOutdated(step) && !gate.OfCommand
}

// Drop ends whatever a step is doing, with nothing handed on.
func (st *Stepper) Drop(step team.Step) {
	if gate, waits := st.GateOf(step.Name); waits {
		st.Emit(gateClosed{Gate: gate.ID, How: withdrawn})
	}
	if step.Role != "" && st.Steps[step.Name].Phase != Idle {
		_, calls := st.Roles[step.Role].lastReply()
		for _, call := range calls {
			st.Emit(answered{Step: step.Name, Answers: []Answer{{Call: call.ID, Text: brief.CallNotMade}}})
		}
	}
	if !st.Steps[step.Name].IsAtRest() {
		st.Emit(StepDropped{Step: step.Name})
	}
}

// Halt stops a step until the human goes on.
func (st *Stepper) Halt(step team.Step, reason notice.Notice) {
	st.Emit(halted{Step: step.Name, Reason: reason})
	st.Notify(step, reason)
}

func (st *Stepper) stopTurn(step team.Step, reason notice.Notice) {
	if !anyHook(step, func(h *Hooks) bool { return h.Stop != nil && h.Stop(st, step, reason) }) {
		st.Halt(step, reason)
	}
}
