// Package chat holds the kinds of step in which roles talk in turn, and in which one picks the next speaker.
// Whatever a talking role says is a handoff, and its listeners get every one.
package chat

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/team"
)

var roleJoined = notice.Define("role_joined", "@%s has joined, and speaks when you write to it.")

func init() {
	engine.Register(engine.Kind{
		Steps: []engine.Hooks{
			{Stands: stands},
			{For: func(step team.Step) bool { return step.Talks }, IsRemark: true, Brief: askToSpeak, Form: takeAnyText, Hear: takeFloor},
			{For: passesFloor, AlwaysHandsOn: true},
			{For: picksSpeaker, Brief: askToSpeak, IsNoRound: true},
		},
		Services: []engine.Service{engine.Takes(addRole)},
	})
}

// passesFloor is false for the end of a set round, where an answer to the human must not count as a speech.
func passesFloor(step team.Step) bool {
	return step.Talks && len(step.Routes) > 0 && !slices.ContainsFunc(step.Routes, func(route team.Route) bool { return route.UntilRound > 0 })
}

func picksSpeaker(step team.Step) bool {
	return step.OnDemand && len(step.Choices) > 0 && !step.Talks && !step.Stages()
}

func stands(s *engine.State, handoff record.Handoff, reader team.Step, usually bool) bool {
	from := s.Team.Step(handoff.Base)
	return usually || (from.Talks || reader.Talks) && !from.RunsCells()
}

func askToSpeak(st *engine.Stepper, _ engine.History, opening *brief.Opening) {
	step := opening.Step
	if opening.IsNewJob && opening.Role.Like != "" && step.Task == nil {
		opening.Reasons = append(opening.Reasons, brief.SpeakingAs(opening.Role.Title))
	}
	rounds, closer := st.Team.RoundsOf(step)
	switch {
	case opening.Orders == brief.Alone:
	case st.Steps[step.Name].AnswerOnly && !step.OnDemand && !step.Stages():
		opening.Orders = brief.JustAnswer
	case rounds > 0:
		opening.Orders, opening.Reasons = brief.Speak, append(opening.Reasons, brief.Round(st.RoundOf(closer, 0), rounds))
	default:
		opening.Orders = brief.Speak
	}
}

// takeAnyText makes a handoff of any reply, but for a mere answer to the human.
func takeAnyText(s *engine.State, step team.Step, draft record.Handoff, form *engine.Form) {
	if s.Steps[step.Name].AnswerOnly {
		form.IsWork = draft.Acts()
	} else {
		form.IsWork = form.IsWork || draft.Prose != ""
	}
}

// takeFloor lets the human pick the next speaker, in place of whoever was picking or was picked and then held up.
func takeFloor(st *engine.Stepper, speaker team.Step, _ engine.Message, _ engine.Partials) bool {
	if st.Team.Rounds == 0 {
		return false
	}
	for _, step := range st.Team.Steps {
		p := st.Steps[step.Name]
		wasHeldUp := p.IsHalted() && p.Phase == engine.Idle
		if step.Name != speaker.Name && (picksSpeaker(step) || wasHeldUp) {
			st.Drop(step)
		}
	}
	return false // the speaker still gets the message as usual
}

func addRole(st *engine.Stepper, in orders.AddRole) error {
	name, profile := strings.TrimPrefix(in.Name, "@"), strings.TrimSpace(in.Profile)
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) && r != '_' && r != '-' }
	isTaken := slices.ContainsFunc(st.RolesBut(""), func(other string) bool { return strings.EqualFold(other, name) })
	switch {
	case name == "" || profile == "" || strings.ContainsFunc(name, isOdd):
		return errors.New("give a name of letters and digits, then what the role is, such as: security You look for security holes")
	case isTaken || st.Steps[name] != nil || name == engine.ProgramStep:
		return fmt.Errorf("the team has a role or a step called %s; choose another name", name)
	}
	st.Emit(engine.TeamSet{Team: st.Team.WithRole(name, profile)})
	st.Notify(st.Team.Step(name), roleJoined.With(name))
	return nil
}
