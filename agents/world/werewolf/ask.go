package werewolf

import (
	"slices"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
)

// question is an ask in the making. All use the same three fields, so a seat's tool hardly changes after the first round.
type question struct {
	seat, prompt string
	topic        world.Phrase // under which lessons are recalled, if any are
	fields       []action.Field
	fallback     map[string]string
}

func (m *moderator) ask(q question) {
	ask := world.Ask{Seat: q.seat, Prompt: q.prompt, Action: action.Of(q.fields...), Default: world.JSON(q.fallback)}
	if m.Experience && q.topic != (world.Phrase{}) {
		ask.Recall = new(m.situation(m.game, q.seat, q.topic))
	}
	m.frame.Ask = append(m.frame.Ask, ask)
}

// choice asks for one of some targets, or for nobody, which is also the default.
func (m *moderator) choice(seat, prompt string, topic world.Phrase, targets []string) question {
	field := action.Choice("target", append(targets, m.say(nobody))...)
	return question{seat, prompt, topic, []action.Field{field}, map[string]string{"target": m.say(nobody)}}
}

// speech asks for words, and by default gets none.
func (m *moderator) speech(seat, prompt string, topic world.Phrase) question {
	return question{seat, prompt, topic, []action.Field{m.sayField(seat)}, map[string]string{"say": ""}}
}

// sayField is short for a model, since every other seat reads a speech at each of its later calls.
func (m *moderator) sayField(seat string) action.Field {
	switch {
	case seat == m.request.Human:
		return action.Text("say", 1000)
	case m.language == chinese:
		return action.Text("say", 100)
	}
	return action.Text("say", 250)
}

func (m *moderator) claimField() action.Field {
	var names []string
	for _, c := range allCards {
		if m.holder(c) != "" {
			names = append(names, m.name(c))
		}
	}
	return action.Choice("claim", names...).Optional()
}

// targetOf is the seat that a move named, or "".
func (m *moderator) targetOf(seat string) string {
	if target := m.moves[seat].Target; slices.Contains(m.seats, target) {
		return target
	}
	return ""
}
