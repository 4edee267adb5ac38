package pane

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Board is the pane of tasks. Each hangs under the last task that it needs.
type Board struct {
	Focused bool // otherwise it keeps to the first unfinished task

	look  *paint.Look
	state *engine.State
	cards []card
	menu  scroll.Menu
	code  string // of the cell last shown
	drawn scroll.Section
}

type card struct {
	team.Step
	branch string // the lines that lead to it
	status engine.Status
}

// NewBoard returns a board with no task.
func NewBoard(look *paint.Look) *Board { return &Board{look: look} }

// Sync takes in the tasks and where they stand.
func (b *Board) Sync(state *engine.State) {
	if state == b.state {
		return
	}
	b.state, b.cards, b.code = state, nil, ""
	under := map[string][]team.Step{}
	for _, step := range state.Team.Steps {
		if step.Task == nil {
			continue
		}
		parent := ""
		if len(step.Needs) > 0 {
			parent = step.Needs[len(step.Needs)-1]
		}
		under[parent] = append(under[parent], step)
	}
	for _, root := range under[""] {
		b.hang(root, "", "", under)
	}
	b.menu.Count = len(b.cards)
	b.menu.Move(0)
}

func (b *Board) hang(step team.Step, branch, trunk string, under map[string][]team.Step) {
	b.cards = append(b.cards, card{step, branch, b.state.StepStatus(step.Name)})
	for i, next := range under[step.Name] {
		if i == len(under[step.Name])-1 {
			b.hang(next, trunk+"└ ", trunk+"  ", under)
		} else {
			b.hang(next, trunk+"├ ", trunk+"│ ", under)
		}
	}
}

// Failed reports whether one of a step's tasks was given up.
func (b *Board) Failed(step string) bool {
	return slices.ContainsFunc(b.cards, func(c card) bool { return c.Task.Of == step && c.status == engine.StatusFailed })
}

// sharedTask is a step's task, unless a copy of the role bears its name.
func sharedTask(t *team.Team, name string) *team.Task {
	if step := t.Step(name); step.Task != nil && t.Step(step.Task.Of).Role == step.Role {
		return step.Task
	}
	return nil
}

func nameOfTask(task *team.Task) string {
	return task.ID + locale.T(": ") + wording.Reply(task.Title())
}

// Progress counts the tasks of a step or, with "", of all.
func (b *Board) Progress(step string) (done, all int) {
	for _, c := range b.cards {
		if step != "" && c.Task.Of != step {
			continue
		}
		if all++; c.status == engine.StatusDone {
			done++
		}
	}
	return done, all
}

// Unfinished reports whether any task is still to be done.
func (b *Board) Unfinished() bool { return b.firstUnfinished() >= 0 }

func (b *Board) firstUnfinished() int {
	return slices.IndexFunc(b.cards, func(c card) bool { return c.status != engine.StatusDone })
}

// Chosen is the step of the chosen task.
func (b *Board) Chosen() team.Step { return b.cards[b.menu.Selected].Step }

// Scroll chooses another task.
func (b *Board) Scroll(lines int) { b.menu.Move(max(min(lines, len(b.cards)), -len(b.cards))) }

// Label is the pane's tab.
func (b *Board) Label() string {
	done, all := b.Progress("")
	return paint.Bold.Of(locale.T("Tasks")) + " " + b.look.Muted.Of(fmt.Sprintf("%d/%d", done, all))
}

// Draw shows the graph and, in focus, all of the chosen task.
func (b *Board) Draw(width, height int) paint.Box {
	look := b.look
	var details []string
	if b.Focused {
		details = b.details(b.cards[b.menu.Selected], width)
		details = details[:min(len(details), max(height/3, height-len(b.cards)))]
	} else {
		b.menu.ScrollTo(max(b.firstUnfinished(), 0))
	}
	rows, widths := make([][4]string, len(b.cards)), [4]int{}
	widest := [3]int{width / 3, width / 2, width / 3} // where a task stands matters most
	for i, c := range b.cards {
		mark, ink := Mark(look, c.status)
		rows[i] = [4]string{
			look.Border.Of(look.CutStart(c.branch, width/6)) + ink.Of(cmp.Or(mark, "·")) + " " + paint.Bold.Of(visible.Line(c.Task.ID)),
			ink.Of(b.standing(c)), visible.Line(strings.Join(c.Task.Files, " ")), look.Muted.Of(visible.Line(wording.Reply(c.Task.Title()))),
		}
		for column, cell := range rows[i][:3] {
			widths[column] = max(widths[column], min(look.Width(cell), widest[column]))
		}
	}
	box := paint.Box{Title: b.Label()}
	box.Lines = b.menu.Lines(look, height-len(details), func(i int) string {
		row := rows[i]
		return paint.Join("  ", look.Fit(row[0], widths[0]), look.Fit(row[1], widths[1]), look.Fit(row[2], widths[2]), row[3])
	})
	box.Lines, box.More = append(box.Lines, details...), moreIf(look, b.menu.Below())
	return box
}

func (b *Board) standing(c card) string {
	switch c.status {
	case engine.StatusWaiting, engine.StatusWorking:
		if tries := b.state.Steps[c.Name].Tries; tries > 0 {
			return locale.F("%s, try %d", describeStatus(c.status), tries+1)
		}
	case engine.StatusIdle:
		if awaited := b.needs(c, func(other card) bool { return other.status != engine.StatusDone }); awaited != "" {
			return locale.F("waits for %s", awaited)
		}
		return locale.T("queued")
	}
	return describeStatus(c.status)
}

func (b *Board) needs(c card, counts func(card) bool) string {
	var ids []string
	for _, other := range b.cards {
		if slices.Contains(c.Needs, other.Name) && counts(other) {
			ids = append(ids, visible.Line(other.Task.ID))
		}
	}
	return strings.Join(ids, ", ")
}

func (b *Board) details(c card, width int) []string {
	lines := append([]string{""}, b.look.Hang(paint.Bold.Of(visible.Line(c.Task.ID)+" "), paint.Plain.Wrap(wording.Reply(c.Task.Text), width-b.look.Width(c.Task.ID)-1))...)
	if needs := b.needs(c, func(card) bool { return true }); needs != "" {
		lines = append(lines, b.look.Muted.Wrap(locale.F("Starts after %s.", needs), width)...)
	}
	if code := engine.View[record.StepCells](b.state)[c.Name].Code; code != "" {
		if code != b.code {
			b.code, b.drawn = code, python(b.look, code)
		}
		lines = append(lines, b.drawn.Chunk(0, width)...)
	}
	return lines
}
