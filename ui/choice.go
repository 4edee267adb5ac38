package ui

import (
	"fmt"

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
	question, room := paint.Bold.Of(visible.Line(c.question)), max(height-1, 1)
	if c.Count > room {
		question += look.Muted.Of(fmt.Sprintf("  %d/%d", c.Selected+1, c.Count))
	}
	return append([]string{question}, c.Lines(look, room, func(i int) string {
		name, detail := visible.Line(c.options[i].name), visible.Line(c.options[i].detail)
		if detail == "" {
			return name
		}
		return look.Fit(name, nameWidth+2) + look.Muted.Of(detail)
	})...)
}
