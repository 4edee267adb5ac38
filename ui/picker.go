package ui

import (
	"context"
	"fmt"
	"image"
	"path/filepath"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/internal/visible"
	"teamtui/session"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

// Pick lets the human choose a session. The id is "" if they cancel.
func Pick(ctx context.Context, summaries []session.Summary, theme string) (id string, err error) {
	p := newPicker(paint.NewLook(theme), summaries)
	err = show(ctx, &dialog{form: p, look: p.look})
	return p.picked, err
}

type picker struct {
	look         *paint.Look
	all, matches []session.Summary
	filter       *field.Field
	menu         scroll.Menu
	height       int
	picked       string
}

func newPicker(look *paint.Look, summaries []session.Summary) *picker {
	p := &picker{look: look, all: summaries, filter: field.New(look, "")}
	p.match()
	return p
}

// match keeps the sessions that hold every word of the filter, in any case.
func (p *picker) match() {
	words := strings.Fields(strings.ToLower(p.filter.Text()))
	p.matches = slices.DeleteFunc(slices.Clone(p.all), func(s session.Summary) bool {
		text := strings.ToLower(s.Title + " " + s.Workspace + " " + s.Status + " " + s.ID)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
	})
	p.menu = scroll.Menu{Count: len(p.matches)}
}

func (p *picker) press(key tea.KeyPressMsg) bool {
	switch name := key.String(); name {
	case "esc":
		return true
	case "enter":
		if len(p.matches) > 0 {
			p.picked = p.matches[p.menu.Selected].ID
		}
	case "up", "down":
		p.menu.Move(direction(name))
	case "pgup", "pgdown":
		p.menu.Move(direction(name) * p.height)
	default:
		p.filter.Press(key)
		p.match()
	}
	return p.picked != ""
}

func (p *picker) paste(text string) {
	p.filter.Insert(strings.Join(strings.Fields(text), " "))
	p.match()
}

func (p *picker) draw(width, height int) paint.Box {
	look := p.look
	filter, caret := p.filter.Lines(width-2, 1)
	if p.filter.Text() == "" {
		filter[0] = look.Muted.Of("type to filter")
	}
	p.height = max(height-2, 1)
	rows := p.menu.Lines(look, p.height, func(i int) string { return p.row(p.matches[i], i == p.menu.Selected, width-2) })
	if len(rows) == 0 {
		rows = []string{look.Muted.Of("  No session matches.")}
	}
	return paint.Box{
		Title: paint.Bold.Of("Resume a session"), Status: look.Muted.Of(fmt.Sprintf("%d of %d", len(p.matches), len(p.all))),
		Keys:   paint.Join("  ", look.Key("↑↓", "choose"), look.Key("enter", "resume"), look.Key("esc", "cancel")),
		Lines:  append([]string{look.Accent.Of("› ") + filter[0], ""}, rows...),
		Cursor: &image.Point{X: caret.X + 2},
	}
}

func (p *picker) row(s session.Summary, selected bool, width int) string {
	const statusWidth = 11
	look, title := p.look, visible.Line(s.Title)
	if selected {
		title = paint.Bold.Of(title)
	}
	mark, ink := pane.Mark(look, engine.Status(s.Status))
	facts := look.Fit(ink.Of(look.Fit(mark, 2)+visible.Line(s.Status)), statusWidth) +
		look.Muted.Of(s.Updated.Local().Format(" Jan _2 15:04  ")+look.Fit(visible.Line(filepath.Base(s.Workspace)), width/6))
	return look.Spread(title, look.Cut(facts, width*2/3), width)
}
