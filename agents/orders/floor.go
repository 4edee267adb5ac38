package orders

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

var talkCutShort = notice.Define("talk_cut_short", "The talk ends here, since you called on %v.")

// giveFloor ends the talk that a role waits for, so that it speaks next and alone. It reports whether there was one.
func giveFloor(st *engine.Stepper, role string, said engine.Message, partials engine.Partials) bool {
	step, loop := talkBefore(st.State, role)
	if loop == nil {
		return false
	}
	for _, turn := range loop {
		st.CancelCalls(turn.Role, partials)
		st.Drop(turn)
		if st.NeedsRun(turn) {
			st.Emit(engine.StepBegan{Step: turn.Name}) // or it would count as outdated
			st.Emit(engine.StepDone{Step: turn.Name, Skipped: st.LastHandoff(turn.Name).ID == 0})
		}
	}
	st.CancelCalls(role, partials)
	st.TellPrivately(step, said)
	st.Notify(step, talkCutShort.With(st.Team.Role(role).Title))
	st.GoOnWith(role)
	if !st.RestartCalls(role) && !st.NeedsRun(step) {
		st.Emit(engine.RerunRequested{Step: step.Name})
	}
	return true
}

// talkBefore finds a step of the role's that comes straight after a loop which the human may end.
func talkBefore(s *engine.State, role string) (team.Step, []team.Step) {
	for _, step := range s.Team.Steps {
		takesTurns := (step.OnDemand || step.Talks) && len(step.Routes) > 0
		if step.Role != role || step.Stages() || takesTurns || s.Job.Direct != "" {
			continue
		}
		for _, other := range s.Team.Steps {
			routesHere := slices.ContainsFunc(other.Routes, func(route team.Route) bool { return route.To == step.Name })
			if !slices.Contains(step.Needs, other.Name) && (!routesHere || !step.OnDemand) {
				continue
			}
			loop := s.Team.LoopOf(other)
			loop = slices.DeleteFunc(loop, func(turn team.Step) bool { return turn.Name == step.Name || s.Team.Follows(turn, step.Name) })
			if mayEnd(s, loop) {
				return step, loop
			}
		}
	}
	return team.Step{}, nil
}

// mayEnd reports whether a loop of mere talk is under way. One that revises a document until
// it passes is left to finish, unless it has been handed back.
func mayEnd(s *engine.State, loop []team.Step) bool {
	var isUnderWay, isTalk bool
	for _, turn := range loop {
		if turn.Kind != team.Turn || turn.Stages() {
			return false
		}
		p := s.Steps[turn.Name]
		isUnderWay = isUnderWay || !p.IsAtRest()
		isTalk = isTalk || turn.Talks || p.IsHalted() && p.Phase == engine.Idle || slices.ContainsFunc(turn.Routes, func(route team.Route) bool {
			return route.When == nil && s.Team.Follows(turn, route.To)
		})
	}
	return isUnderWay && isTalk
}

// goOnFor lifts the halts after a message to a role. Where roles only talk, nobody else is set going by it.
func goOnFor(st *engine.Stepper, role string) {
	if st.Team.OnlyTalks() {
		st.GoOnWith(role)
	} else {
		st.GoOn()
	}
}
