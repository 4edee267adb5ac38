package minecraft

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/retrieval"
	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/minecraft/game"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

const (
	mostItems      = 64
	longestRequest = 8000 // characters, with its files
	// finished stands for an item when the curriculum has no more to ask.
	finished = "done"
)

// turn makes one frame.
type turn struct {
	request world.Request
	options options
	words   words
	game    game.Game
	catalog game.Catalog
	library library

	state state
	frame world.Frame
}

// move has the fields of every seat's.
type move struct {
	Item   string  `json:"item"`
	Count  float64 `json:"count"` // 2.0 is a legal integer
	Reuse  bool    `json:"reuse"`
	Code   string  `json:"code"`
	Advice string  `json:"advice"`
}

func (t *turn) tell(to world.Audience, importance int, text string) {
	t.frame.Tell = append(t.frame.Tell, world.Tell{To: to, Text: text, Importance: importance})
}

func (t *turn) ask(seat, prompt string, byDefault map[string]any, fields ...action.Field) {
	t.state.Asked = seat
	t.frame.Ask = []world.Ask{{Seat: seat, Prompt: prompt, Action: action.Of(fields...), Default: world.JSON(byDefault), Gate: seat == coder}}
}

func (t *turn) begin(ctx context.Context) error {
	if goal := t.options.goal; goal != "" && !t.canGet(goal) {
		return locale.Errorf("the option `goal` is %q, which this world has no way to get; name an item such as iron_pickaxe", goal)
	}
	sight, err := t.game.Look(ctx)
	if err != nil {
		return err
	}
	t.state.see(sight)
	w, land := t.words, ourLand
	if t.game.Address != "" {
		land = usersLand
	}
	t.tell(world.All(), world.Unforgettable, w.say(teamRules, mostTries)+"\n"+w.say(land))
	t.tell(world.To(curriculum), world.Unforgettable, w.say(curriculumRules, t.options.rounds, int(t.options.limit.Seconds())))
	t.tell(world.To(coder, skills, critic), world.Unforgettable, w.say(primitives, int(t.options.limit.Seconds())))
	t.tell(world.To(curriculum), world.Unforgettable, t.aim())
	t.nextRound()
	return nil
}

func (t *turn) aim() string {
	request := t.request.Text
	for _, file := range t.request.Files {
		request = phrase.Paragraphs(request, file.Path+":\n"+file.Text)
	}
	var parts []string
	if strings.TrimSpace(request) != "" {
		parts = append(parts, t.words.say(requestLine, phrase.Clip(request, longestRequest)))
	}
	if t.options.goal != "" {
		parts = append(parts, t.words.say(goalLine, t.options.goal))
	}
	if len(parts) == 0 {
		return t.words.say(goalLine, "diamond")
	}
	return strings.Join(parts, "\n")
}

func (t *turn) take(ctx context.Context) error {
	var m move
	if err := json.Unmarshal(t.request.Actions[t.state.Asked], &m); err != nil {
		return err
	}
	switch t.state.Asked {
	case curriculum:
		return t.assign(task{Item: itemName(m.Item), Count: max(int(m.Count), 1)})
	case skills:
		if m.Reuse {
			return t.reuse(ctx)
		}
	case coder:
		return t.tryCode(ctx, m.Code)
	case critic:
		if advice := strings.TrimSpace(m.Advice); advice != "" {
			t.frame.Tell = append(t.frame.Tell, world.Tell{To: world.To(coder, curriculum), From: critic, Text: advice})
		}
	}
	return t.askCoder()
}

func (t *turn) hasGoal() bool { return t.state.Sight.Inventory[t.options.goal] > 0 }

func (t *turn) canGet(item string) bool {
	way, isItem := t.catalog[item]
	return way != nil || isItem && t.game.Address != ""
}

func (t *turn) endRound() {
	t.state.Past, t.state.Task = append(t.state.Past, t.state.Task), task{}
	t.nextRound()
}

func (t *turn) nextRound() {
	s, w := t.state, t.words
	switch {
	case t.hasGoal():
		t.end(w.say(goalReached, t.options.goal))
	case len(s.Past) >= t.options.rounds:
		t.end(w.say(roundsOver))
	default:
		var done []string
		for _, past := range s.Past {
			if past.IsDone && !slices.Contains(done, past.Item) {
				done = append(done, past.Item)
			}
		}
		prompt := w.say(curriculumPrompt, len(s.Past)+1, t.options.rounds, w.list(done), describe(s.Sight, w))
		byDefault := map[string]any{"item": "oak_log", "count": min(s.Sight.Inventory["oak_log"]+1, mostItems)}
		t.ask(curriculum, prompt, byDefault, action.Text("item", 60), action.Number("count", 1, mostItems).Optional())
	}
}

// assign starts on the curriculum's task. One that is refused uses up its round, so that every game ends.
func (t *turn) assign(next task) error {
	if next.Item == finished {
		t.end(t.words.say(curriculumEnds))
		return nil
	}
	t.state.Task = next
	held := t.state.Sight.Inventory[next.Item]
	switch {
	case !t.canGet(next.Item):
		t.tell(world.To(curriculum), 0, t.words.say(noSuchItem, next.Item, t.words.list(t.itemsLike(next.Item))))
	case held >= next.Count:
		t.tell(world.To(curriculum), 0, t.words.say(heldAlready, stack(next.Item, held)))
	default:
		t.tell(world.All(), 0, t.words.say(roundLine, len(t.state.Past)+1, next))
		return t.askFirst()
	}
	t.endRound()
	return nil
}

// itemsLike suggests what a wrong name may have meant.
func (t *turn) itemsLike(name string) []string {
	terms := retrieval.Terms(strings.ReplaceAll(name, "_", " "))
	like := slices.DeleteFunc(slices.Sorted(maps.Keys(t.catalog)), func(item string) bool {
		isAsked := func(term string) bool { return slices.Contains(terms, term) }
		return !t.canGet(item) || !slices.ContainsFunc(retrieval.Terms(item), isAsked)
	})
	return like[:min(len(like), 12)]
}

func (t *turn) end(cause string) {
	s, w := t.state, t.words
	var rounds []string
	for i, past := range s.Past {
		outcome := w.say(refusedRound)
		switch {
		case past.IsReused:
			outcome = w.say(reusedRound)
		case past.IsDone:
			outcome = w.say(doneRound, past.Tries)
		case past.Tries > 0:
			outcome = w.say(failedRound, past.Tries)
		}
		if !t.canGet(past.Item) {
			past.Item = "?" // a model's own words, which may be markdown
		}
		rounds = append(rounds, fmt.Sprintf("%d. `%s` %s", i+1, past, outcome))
	}
	t.state.Asked = ""
	t.frame.Result = &world.Result{Text: phrase.Paragraphs(cause, strings.Join(rounds, "\n"), w.say(finalInventory, w.list(stacks(s.Sight.Inventory))))}
	if t.options.goal != "" {
		t.frame.Result.Scores = map[string]float64{}
		for _, seat := range t.request.Seats {
			t.frame.Result.Scores[seat] = float64(min(s.Sight.Inventory[t.options.goal], 1))
		}
	}
}
