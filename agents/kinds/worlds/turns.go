package worlds

import (
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/agents/world/action"
	"teamtui/internal/phrase"
)

const (
	callsAtOnce = 8
	triesAtMove = 2
)

// advance does all that can be done about the last frame, and asks for the next once every seat has moved.
func advance(st *engine.Stepper, step team.Step) {
	g, phase := gameOf(st.State), st.Steps[step.Name].Phase
	if (phase == playing || phase == framing) && len(st.Steps[step.Name].Reruns) > 0 { // a game that was cut short is sent back
		enter(st, step, engine.Idle)
		return
	} else if phase != playing && phase != engine.Waiting {
		return
	}
	isCapped := g.Pause == "" && !askSeats(st)
	if phase == engine.Waiting || offerNext(st, step) {
		return
	}
	switch {
	case g.turnWhere(func(t turn) bool { return t.Move == nil }) == nil:
		enter(st, step, framing)
	case isCapped && g.turnWhere(isCalling) == nil:
		st.Halt(step, st.OverCap())
	}
}

func isCalling(t turn) bool { return t.Call != 0 }

// askSeats reports false if a cap holds one up.
func askSeats(st *engine.Stepper) bool {
	g, free := gameOf(st.State), callsAtOnce
	for _, t := range g.Turns {
		if isCalling(t) {
			free--
		} else if t.Proposed != nil && !waitsForHuman(st.State, t) {
			st.Emit(moved{Seat: t.Seat, Move: t.Proposed})
		}
	}
	for _, t := range g.Turns {
		if free == 0 || t.Seat == g.Human || isCalling(t) || t.Proposed != nil || t.Move != nil {
			continue
		}
		if st.AtCap() {
			return false
		}
		st.Emit(nextPrompt(st.State, t, g.Budget))
		free--
	}
	return true
}

// waitsForHuman opens no gate for a routine move, so that those do not fill the timeline.
func waitsForHuman(s *engine.State, t turn) bool {
	gate, isOpen := s.GateOf(gameOf(s).Step)
	return isOpen && gate.Seat == t.Seat || t.Gate || s.Rules.Mode == engine.EveryGate && !gameOf(s).isHidden()
}

// Call asks a seat's model. Called answers it.
type Call struct {
	engine.Work
	Role    team.Role
	Request model.Request
}

func turnsInCall(s *engine.State) (turns []turn) {
	g := gameOf(s)
	for _, t := range g.Turns {
		if isCalling(t) && !s.Steps[g.Step].IsHalted() {
			turns = append(turns, t)
		}
	}
	return turns
}

func calls(s *engine.State) (effects []engine.Effect) {
	g := gameOf(s)
	add := func(id int, name string, messages []model.Message, tools ...model.Tool) {
		role := s.Team.Role(g.Seats[name].Role)
		effects = append(effects, Call{engine.Work(id), role, model.Request{Role: role.Base(), Step: g.Step, Seat: name, Messages: messages, Tools: tools}})
	}
	for _, t := range turnsInCall(s) {
		seat := g.Seats[t.Seat]
		add(t.Call, t.Seat, slices.Clip(seat.Messages), model.Tool{Name: action.Tool, Description: brief.ActDescription, Parameters: seat.Tool})
	}
	for _, q := range g.Questions {
		add(q.Call, q.Seat, interview(s, q))
	}
	return effects
}

// Called answers Call.
type Called struct {
	engine.Work
	Reply      model.Reply
	Err        error
	Overflowed bool // Err says that the prompt does not fit the model's window
}

func (in Called) Handle(st *engine.Stepper) error {
	g := gameOf(st.State)
	step := st.Team.Step(g.Step)
	if i := slices.IndexFunc(g.Questions, func(q question) bool { return q.Call == in.ID() }); i >= 0 {
		endInterview(st, g.Questions[i], in)
		return nil
	}
	t := g.turnWhere(func(t turn) bool { return t.Call == in.ID() })
	switch {
	case t == nil:
		return engine.ErrStale
	case in.Err == nil:
		takeReply(st, *t, in.Reply)
	case in.Overflowed && shorten(st, *t):
	case !st.Steps[g.Step].IsHalted():
		st.Halt(step, notice.Plain(in.Err.Error()))
	}
	return nil
}

// shorten reports whether it could ask again in fewer words.
func shorten(st *engine.Stepper, t turn) bool {
	before := tokensIn(gameOf(st.State).Seats[t.Seat].Messages)
	event := nextPrompt(st.State, t, before/2)
	isShorter := event.System != "" && tokensIn(event.after(nil)) < before*9/10
	if isShorter {
		st.Emit(event)
	}
	return isShorter
}

func takeReply(st *engine.Stepper, t turn, reply model.Reply) {
	event := replied{Seat: t.Seat, Reply: reply}
	var fault error
	event.Move, event.Notes, fault = action.Must(t.Action).Read(reply.Message)
	switch {
	case fault == nil:
		st.Emit(event)
	case t.Faults+1 < triesAtMove:
		event.Retry, event.Notice = brief.MoveRefused(fault), answerRefused.With(t.Seat, notice.Plain(fault.Error()))
		st.Emit(event)
	default:
		event.Notice = defaultPlayed.With(t.Seat, notice.Plain(fault.Error()))
		st.Emit(event)
		st.Emit(moved{Seat: t.Seat, Move: t.Default})
	}
}

// replyText is a seat's reply as its pane shows it.
func replyText(notes, move string) string {
	if notes != "" {
		notes = "> " + phrase.OneLine(notes)
	}
	if !strings.Contains(move, "```") {
		move = strings.ReplaceAll(move, "\n\n", " · ")
	}
	return phrase.Paragraphs(notes, move)
}
