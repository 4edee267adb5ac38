package town

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"sync"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/town/plan"
	"teamtui/internal/phrase"
)

// A resident's day. A garbled answer is asked for once more, so it takes at most twice mostAsks calls.
const (
	mostAsks     = 20
	mostLines    = 14
	mostThoughts = 4  // with the plan and the lines, that leaves an ask for a whisper
	reflectsAt   = 50 // the importance that has added up
)

// move has the fields of every ask.
type move struct {
	Plan    string `json:"plan"`
	Say     string `json:"say"`
	Thought string `json:"thought"`
}

type schemas struct{ plan, say, thought json.RawMessage }

var schemaOf = sync.OnceValue(func() schemas {
	steps, say, thought := action.Text("plan", 1200), action.Text("say", 400), action.Text("thought", 300)
	return schemas{action.Of(steps), action.Of(say, steps.Optional()), action.Of(thought, steps.Optional())}
})

func (d *day) ask(i int, why occasion, prompt string, schema json.RawMessage, field, value string) {
	r := &d.Residents[i]
	r.Asked, r.Due, r.MovedAt = why, "", d.Now
	r.Asks++
	d.Moves++
	d.frame.Ask = append(d.frame.Ask, world.Ask{Seat: d.seats[i], Prompt: prompt, Action: schema, Default: world.JSON(map[string]string{field: value})})
}

// askThinkers asks those who have something on their mind, and are in no conversation.
func (d *day) askThinkers() {
	for i, r := range d.Residents {
		if d.circleOf(i) != nil {
			continue
		}
		switch why := d.occasionOf(i); {
		case why == "":
			d.Residents[i].Due = ""
		case why == dawn:
			usual, prompt := d.usualDay(i), wordsPlan
			if i == d.human {
				prompt = wordsPlanHuman
			}
			d.ask(i, why, d.say(prompt, plan.Clock(d.From), plan.Clock(d.Until), d.list(d.town.PlaceNames()), usual), schemaOf().plan, "plan", usual)
		case i == d.human:
			d.ask(i, idleness, d.situation(i)+" "+d.say(wordsWhereNow, d.list(d.town.PlaceNames())), schemaOf().plan, "plan", "")
		default:
			d.Residents[i].Weight = 0
			prompt := map[occasion]world.Phrase{whisper: wordsOnWhisper, news: wordsOnNews, reflection: wordsReflect}[why]
			d.ask(i, why, strings.Join([]string{d.situation(i), d.say(prompt), d.nextStep(r)}, " "), schemaOf().thought, "thought", "")
		}
	}
}

func (d *day) occasionOf(i int) occasion {
	r := d.Residents[i]
	isNearlyOver := d.Day == d.Days && d.Now+tick >= d.Until
	switch {
	case i == d.human || r.Due == dawn:
		return r.Due
	case r.Asks >= mostAsks:
		return ""
	case r.Due == whisper:
		return whisper
	case r.Asks-r.Lines > mostThoughts || isNearlyOver:
		return ""
	case r.Weight >= reflectsAt:
		return reflection
	}
	return r.Due
}

func (d *day) usualDay(i int) string {
	steps := plan.Within(d.cast[i].Routine, d.From, d.Until)
	if len(steps) == 0 {
		steps = []plan.Step{{At: d.From, Place: d.cast[i].Home}}
	}
	return phrase.Clip(d.town.Finder.Write(steps), 1200)
}

func (d *day) situation(i int) string {
	return d.say(wordsSituation, plan.Clock(d.Now), d.town.Places[d.Residents[i].Place].Name)
}

// nextStep keeps a plan in mind even when its memory is not recalled.
func (d *day) nextStep(r resident) string {
	if len(r.Plan) == 0 {
		return d.say(wordsMayReplan)
	}
	return d.say(wordsNextStep, d.town.Finder.Write(r.Plan[:1])) + d.say(wordsMayReplan)
}

// play applies the answers to the last frame's asks.
func (d *day) play(actions map[string]json.RawMessage) {
	for i, seat := range d.seats {
		why := d.Residents[i].Asked
		if why == "" {
			continue
		}
		d.Residents[i].Asked = ""
		var m move
		_ = json.Unmarshal(actions[seat], &m) // it is legal, and one that is missing is silence
		if said, steps, has := strings.Cut(strings.NewReplacer("→", "->", "-》", "->").Replace(m.Say), "->"); has && i == d.human {
			m.Say, m.Plan = said, steps
		}
		if why == speech {
			d.speak(i, phrase.OneLine(m.Say))
		} else if thought := phrase.OneLine(m.Thought); thought != "" && why != dawn && why != idleness {
			d.tell(d.audience(i), thoughtMatters, wordsThought, seat, thought)
		}
		d.replan(i, m.Plan, why)
	}
}

// replan tells the resident what was made of their words, since those are read leniently.
func (d *day) replan(i int, text string, why occasion) {
	r, next := &d.Residents[i], d.Now
	if d.HaveWalked {
		next += tick
	}
	reader := plan.Reader{Places: d.town.Finder, Home: d.cast[i].Home, From: d.From, Until: d.Until, Now: next}
	steps := plan.Within(reader.Read(text), next, d.Until)
	if len(steps) == 0 && hasWords(text) && next < d.Until && (i == d.human || why == dawn) {
		d.tell(d.audience(i), sightMatters, wordsNoPlan, d.seats[i], plan.Clock(d.Until), plan.Clock(next), d.town.Places[0].Name)
	}
	if len(steps) == 0 && why == dawn {
		steps = plan.Within(d.cast[i].Routine, next, d.Until)
	}
	old := plan.Within(r.Plan, next, d.Until) // a step between two ticks must give way like one at the next
	if changed := plan.Change(old, steps); !slices.Equal(changed, old) {
		r.Plan = changed
		d.tell(d.audience(i), planMatters, wordsPlanned, d.seats[i], d.town.Finder.Write(changed))
	}
}

// stir has a resident asked soon, unless they will be for a better reason.
func (r *resident) stir(why occasion) {
	if r.Due == news {
		r.Due = ""
	}
	r.Due = cmp.Or(r.Due, why)
}
