package ui

import (
	"fmt"
	"slices"

	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

var inChoice = &scope{name: "While choosing"}

func choiceBindings() []binding {
	return []binding{
		{scope: inChoice, on: "up down", hint: "choose", help: "Choose", do: moveOverlay((*choice).Move, 1)},
		{scope: inChoice, on: "page_up page_down", help: "Move by a page", do: moveOverlay((*choice).Move, menuLines-1)},
		{scope: inChoice, on: "take", hint: "take it", help: "Take the choice", do: onOverlay((*choice).take)},
		{scope: inChoice, on: "close", hint: "cancel", help: "Cancel", do: closeOverlay},
	}
}

// choice is the overlay that asks a question above the input, with a menu of answers.
type choice struct {
	overlayDefaults
	scroll.Menu
	m        *model
	question string
	options  []option
	applies  func() bool        // nil if nothing can outdate the question
	preview  func(selected int) // if not nil, shows the selected option; it gets -1 when the choice closes
}

type option struct {
	name, detail string
	take         func()
}

// ask opens a choice. One that is about a gate closes when the gates on show change.
func (m *model) ask(gate, question string, options ...option) *choice {
	c := &choice{Menu: scroll.Menu{Count: len(options)}, m: m, question: question, options: options}
	if gate != "" {
		c.applies = m.whileSameGates()
	}
	m.overlays.open(c)
	return c
}

// askIfSeveral takes the only option without asking.
func (m *model) askIfSeveral(gate, question string, options []option) {
	if len(options) == 1 {
		options[0].take()
	} else {
		m.ask(gate, question, options...)
	}
}

func (c *choice) scope() *scope { return inChoice }

func (c *choice) changeFooter(f *footer) { f.menu = c.lines }

func (c *choice) sync() bool {
	if c.preview != nil {
		c.preview(c.Selected)
	}
	return c.applies == nil || c.applies()
}

func (c *choice) closed() {
	if c.preview != nil {
		c.preview(-1)
	}
}

func (c *choice) take() {
	c.m.overlays.close(c)
	c.options[c.Selected].take()
}

func (c *choice) lines(height int) []string {
	look := c.m.look
	nameWidth := 0
	for _, o := range c.options {
		nameWidth = max(nameWidth, look.Width(visible.Line(o.name)))
	}
	width := max(c.m.size.X-4, 1)
	question := paint.Bold.Wrap(visible.Line(c.question), width)
	question = question[:min(len(question), max(height/3, 1))]
	var whole []string // of the selected option, if its line cuts it
	if name := visible.Line(c.options[c.Selected].name); look.Width(name) > width {
		whole = paint.Margin("  ", look.Muted.Wrap(name, width))
		whole = whole[:min(len(whole), height/2)]
	}
	room := max(height-len(question)-len(whole), 1)
	if c.Count > room {
		question[len(question)-1] += look.Muted.Of(fmt.Sprintf("  %d/%d", c.Selected+1, c.Count))
	}
	return slices.Concat(question, c.Lines(look, room, func(i int) string {
		name, detail := visible.Line(c.options[i].name), visible.Line(c.options[i].detail)
		if detail == "" {
			return name
		}
		return look.Fit(name, min(nameWidth+2, max(width-look.Width(detail), width/2))) + look.Muted.Of(detail)
	}), whole)
}
