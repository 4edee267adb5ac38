package worlds

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/recall"
	"teamtui/internal/phrase"
)

const (
	usualBudget = 16_000 // tokens of a seat's conversation
	windowShare = 60     // percent of a small window; the rest is for the reply
	recallShare = 3      // percent of the budget, for the old memories that one prompt may add
	leastRecall = 100    // tokens
	newsInCue   = 3      // memories
)

func budgetFor(window int) int { return min(usualBudget, cmp.Or(window*windowShare/100, usualBudget)) }

func tokensIn(messages []model.Message) int {
	return model.EstimateTokens(model.Request{Messages: messages})
}

func nextPrompt(s *engine.State, t turn, budget int) prompted {
	seat := gameOf(s).Seats[t.Seat]
	var schema bytes.Buffer
	_ = json.Compact(&schema, t.Action) // the frame has been checked
	event := compose(s, t.Seat, brief.SeatPrompt{Question: t.Prompt, Lessons: t.Advice, Schema: schema.Bytes()}, t.Retry, budget)
	if tool := action.Must(t.Action).Widen(seat.Tool); !bytes.Equal(tool, seat.Tool) {
		event.Tool = tool
	}
	return event
}

// compose adds to a seat's conversation for as long as that fits the budget, so that providers can cache it.
// It then starts one afresh at half that size, from the latest memories and the best of the others.
func compose(s *engine.State, name string, ask brief.SeatPrompt, retry string, budget int) prompted {
	g := gameOf(s)
	seat := g.Seats[name]
	event := prompted{Seat: name}
	if len(seat.Messages) == 0 {
		event.System = systemOf(s, name)
	}
	more := ask
	more.News = textsOf(slices.DeleteFunc(slices.Clone(seat.Memories[seat.Heard:]), func(m recall.Memory) bool { return m.IsOwn }))
	more.Lessons = slices.DeleteFunc(slices.Clone(ask.Lessons), func(advice string) bool { return slices.Contains(seat.Advice, advice) })
	if retry != "" {
		event.Text = phrase.Paragraphs(strings.Join(more.News, "\n"), retry)
	} else {
		if seat.Since > 0 {
			isAtHand := func(i int) bool { return i >= seat.Since || slices.Contains(seat.Recalled, i) }
			event.Recalled = recall.Best(seat.Memories, cueOf(seat, ask), max(budget*recallShare/100, leastRecall), true, isAtHand)
		}
		more.Recalled = textsAt(seat.Memories, event.Recalled)
		event.Text = more.Text()
	}
	if tokensIn(event.after(slices.Clip(seat.Messages))) <= budget {
		return event
	}
	event = afresh(seat, ask, budget/2)
	event.Seat, event.System, event.Text = name, systemOf(s, name), phrase.Paragraphs(event.Text, retry)
	return event
}

func afresh(seat *seat, ask brief.SeatPrompt, budget int) (event prompted) {
	memories := seat.Memories
	event.Since = len(memories)
	for room := budget / 2; event.Since > 0; event.Since-- {
		if room -= model.TokensIn(memories[event.Since-1].Text) + 1; room < 0 && event.Since < len(memories) {
			break
		}
	}
	for i, memory := range memories[:event.Since] {
		if memory.Importance == world.Unforgettable {
			event.Recalled = append(event.Recalled, i)
		}
	}
	isAtHand := func(i int) bool { return i >= event.Since || memories[i].Importance == world.Unforgettable }
	event.Recalled = append(event.Recalled, recall.Best(memories, cueOf(seat, ask), budget/2, false, isAtHand)...)
	slices.Sort(event.Recalled)
	ask.Recalled, ask.News = textsAt(memories, event.Recalled), textsOf(memories[event.Since:])
	event.Text = ask.Text()
	return event
}

func cueOf(seat *seat, ask brief.SeatPrompt) recall.Cue {
	news := seat.Memories[max(seat.Heard, len(seat.Memories)-newsInCue):]
	return recall.Cue{Question: ask.Question, News: strings.Join(textsOf(news), "\n")}
}

func systemOf(s *engine.State, name string) string {
	g := gameOf(s)
	return brief.SeatSystem(s.Team.Role(g.Seats[name].Role), s.Team.Rules, name, g.Language == "zh")
}

// interview is a conversation of its own, with no tool, since a model would answer a question with a move.
func interview(s *engine.State, q question) []model.Message {
	g := gameOf(s)
	seat := g.Seats[q.Seat]
	event := afresh(seat, brief.SeatPrompt{Question: q.Text}, g.Budget)
	event.System = brief.InterviewSystem(s.Team.Role(seat.Role), q.Seat, g.Language == "zh")
	return event.after(nil)
}

func textsOf(memories []recall.Memory) (texts []string) {
	for _, memory := range memories {
		texts = append(texts, memory.Text)
	}
	return texts
}

func textsAt(memories []recall.Memory, places []int) (texts []string) {
	for _, i := range places {
		texts = append(texts, memories[i].Text)
	}
	return texts
}
