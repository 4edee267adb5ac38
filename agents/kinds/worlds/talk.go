package worlds

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/internal/phrase"
)

const longestWhisper = 4000 // bytes

// hear takes what the human says during a game, and their questions after it.
func hear(st *engine.Stepper, said engine.Message) (bool, error) {
	g, message := gameOf(st.State), said.Text
	name, text := orders.Addressee(g.names(), message)
	gate, _ := st.GateOf(g.Step)
	_, isConcluded := st.Acceptance()
	asks := strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？")
	switch isOver := !g.isGoingOn() || isConcluded; {
	case (name == "" || isOver && !asks) && isForOtherStep(st.State, message):
		return false, nil
	case g.IsOver && name != "" && !asks:
		return true, errors.New("the game is over; end with a ? to interview that seat, or write without its name")
	case g.Frames == 0 && !isOver && message != "" && st.Steps[g.Step].IsHalted():
		st.Emit(amended{message, said.Files})
		st.GoOn()
		return true, nil
	case g.Frames == 0 || isOver && (name == "" || !asks || g.isHidden()):
		return false, nil
	case gate.Kind == orders.MoveGate:
		return true, playTyped(st, orders.Move{Gate: gate.ID, Text: message})
	case g.isHidden():
		return true, errors.New("it is not your turn, and from a seat you speak only by your moves")
	case name == "" && strings.IndexAny(message, "@＠") == 0:
		return true, fmt.Errorf("no seat is called %s; there is @%s", strings.Fields(message)[0], strings.Join(g.names(), ", @"))
	case text == "":
		return true, errors.New("the message is empty; say what you want")
	case len(text) > longestWhisper:
		return true, fmt.Errorf("a seat takes at most %d bytes at a time; shorten the message", longestWhisper)
	case name != "" && asks && st.AtCap():
		return true, errors.New(st.OverCap().String())
	case name != "" && asks:
		st.Emit(questioned{name, text})
		return true, nil
	case name != "" && name == gate.Seat:
		st.GoOn()
		return true, st.Reject(gate, engine.Message{Text: text})
	case name != "":
		st.Emit(whispered{[]string{name}, text})
	default:
		st.Emit(whispered{g.names(), phrase.Trim(text)})
	}
	st.GoOn()
	return true, nil
}

// isForOtherStep reports whether a message is to a role with a step of its own, such as one that /role has added.
func isForOtherStep(s *engine.State, message string) bool {
	role, _ := orders.Addressee(s.RolesBut(""), message)
	return role != "" && s.Team.FirstStepOf(role).Role == role
}

func endInterview(st *engine.Stepper, q question, in Called) {
	if in.Err == nil {
		st.Emit(answered{q.Call, &in.Reply})
		return
	}
	st.Emit(answered{Call: q.Call})
	st.Notify(st.Team.Step(gameOf(st.State).Step), noInterview.With(q.Seat, notice.Plain(in.Err.Error())))
}

func dropQuestions(st *engine.Stepper, role string) {
	if role != "" {
		return
	}
	for _, q := range slices.Clone(gameOf(st.State).Questions) {
		st.Emit(answered{Call: q.Call})
	}
}
