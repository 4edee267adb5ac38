package minecraft

import (
	"context"
	"maps"
	"slices"
	"strconv"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/minecraft/game"
	"teamtui/internal/phrase"
)

const (
	mostTries     = 4
	skillsOffered = 5
	longestCode   = 8000 // characters
	longestAdvice = 800
)

// askFirst asks skills in place of the coder if the task has been solved before.
func (t *turn) askFirst() error {
	known, err := t.library.all()
	if err != nil {
		return err
	}
	source, isKnown := known[skillFor(t.state.Task.Item)]
	if !isKnown {
		return t.askCoder()
	}
	prompt := t.briefing() + "\n" + t.words.say(skillsPrompt, fenced("js", source))
	t.ask(skills, prompt, map[string]any{"reuse": true}, action.YesOrNo("reuse"))
	return nil
}

func (t *turn) askCoder() error {
	item := t.state.Task.Item
	near, err := t.library.near(item, t.needs(item))
	prompt := t.briefing() + "\n" + t.words.say(coderPrompt, t.words.list(near), skillFor(item), t.state.Task.Count, item)
	code := action.Text("code", longestCode)
	code.Schema.ContentMediaType = "text/javascript"
	t.ask(coder, prompt, map[string]any{"code": ""}, code)
	return err
}

func (t *turn) briefing() string {
	s, w := t.state, t.words
	lines := []string{w.say(taskLine, s.Task)}
	switch way := t.catalog[s.Task.Item]; {
	case way == nil:
	case way.Mine != "" && way.Tool != "":
		lines = append(lines, w.say(mineWithWay, way.Mine, way.Tool))
	case way.Mine != "":
		lines = append(lines, w.say(mineWay, way.Mine))
	case way.Smelt != "":
		lines = append(lines, w.say(smeltWay, way.Smelt))
	case way.Table:
		lines = append(lines, w.say(tableWay, w.list(stacks(way.Craft)), way.Makes))
	default:
		lines = append(lines, w.say(craftWay, w.list(stacks(way.Craft)), way.Makes))
	}
	return strings.Join(append(lines, describe(s.Sight, w)), "\n")
}

// needs lists what goes into getting an item.
func (t *turn) needs(item string) (items []string) {
	switch way := t.catalog[item]; {
	case way == nil:
	case way.Tool != "":
		items = []string{way.Tool}
	case way.Smelt != "":
		items = []string{way.Smelt, "furnace", "coal"}
	case way.Table:
		items = append(slices.Sorted(maps.Keys(way.Craft)), "crafting_table")
	default:
		items = slices.Sorted(maps.Keys(way.Craft))
	}
	return items
}

func (t *turn) reuse(ctx context.Context) error {
	known, err := t.library.all()
	if err != nil {
		return err
	}
	if _, isKnown := known[skillFor(t.state.Task.Item)]; !isKnown { // the human has removed it since
		return t.askCoder()
	}
	return t.try(ctx, known, false)
}

func (t *turn) tryCode(ctx context.Context, code string) error {
	known, err := t.library.all()
	if err != nil {
		return err
	}
	if t.game.Address != "" { // a rewind restores nothing there, so the task may be done before the code runs
		sight, err := t.game.Look(ctx)
		if err != nil {
			return err
		}
		t.state.see(sight)
	}
	item := t.state.Task.Item
	known[skillFor(item)] = asSkill(item, code, t.words)
	return t.try(ctx, known, true)
}

// try runs the task's skill and judges it. On our server a failure is undone, so code that works has done the whole task.
func (t *turn) try(ctx context.Context, known sources, isNew bool) error {
	task, w := &t.state.Task, t.words
	name, before := skillFor(task.Item), t.state.Sight.Inventory[task.Item]
	program := game.Program{Sources: known.neededBy(name), Call: name + "(" + strconv.Itoa(task.Count) + ")", Limit: t.options.limit}
	outcome, err := t.game.Try(ctx, t.state.Sight.Snapshot, program)
	if err != nil {
		return err
	}
	task.Tries++
	held := outcome.Inventory[task.Item]
	task.IsDone = outcome.Ending == game.Returned && held >= task.Count
	if task.IsDone || t.game.Address != "" {
		t.state.see(outcome.Sight)
	}
	if !task.IsDone {
		t.fail(outcome, known[name], isNew)
		return nil
	}
	news := w.say(taskDone, stack(task.Item, held))
	if task.IsReused = !isNew; isNew && before < task.Count {
		news += w.say(skillKept, name)
		err = t.library.Keep(name, known[name])
	}
	t.tell(world.All(), 0, news)
	t.endRound()
	return err
}

func (t *turn) fail(outcome game.Outcome, source string, isNew bool) {
	task, w := t.state.Task, t.words
	cause := map[game.Ending]string{
		game.Returned: w.say(tooFew, stack(task.Item, outcome.Inventory[task.Item])),
		game.Failed:   w.say(threw),
		game.TimedOut: w.say(timedOut, int(t.options.limit.Seconds())),
	}[outcome.Ending]
	news := w.say(tryFailed, task.Tries, mostTries, cause)
	if outcome.Output != "" {
		news += "\n" + fenced("text", outcome.Output)
	}
	if !isNew {
		t.tell(world.To(coder), 0, w.say(skillFailed, fenced("js", source)))
	}
	t.tell(world.All(), 0, news)
	if task.Tries >= mostTries {
		t.tell(world.All(), 0, w.say(givenUp, task))
		t.endRound()
		return
	}
	prompt := t.briefing() + "\n" + w.say(criticPrompt, fenced("js", source), w.list(stacks(outcome.Inventory)))
	t.ask(critic, prompt, map[string]any{"advice": ""}, action.Text("advice", longestAdvice))
}

func fenced(language, text string) string {
	return strings.TrimSpace(reply.Fence(language, phrase.Trim(text)))
}
