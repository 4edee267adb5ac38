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

// lines wraps each answer beside its mark, so that long ones can be compared.
func (c *choice) lines(height int) []string {
	look, width := c.m.look, max(c.m.size.X-4, 1)
	nameWidth := 0
	for _, o := range c.options {
		nameWidth = max(nameWidth, look.Width(visible.Line(o.name)))
	}
	if nameWidth <= width {
		height = min(height, menuLines)
	}
	question := paint.Bold.Wrap(visible.Line(c.question), width)
	question = question[:min(len(question), max(height/3, 1))]
	answers := c.Wrapped(look, max(height-len(question), 1), func(i int) []string {
		name, detail := visible.Line(c.options[i].name), visible.Line(c.options[i].detail)
		column := min(nameWidth+2, max(width-look.Width(detail), width/2))
		if nameWidth <= width && look.Width(name) <= column {
			return []string{look.Fit(name, column) + look.Muted.Of(detail)}
		}
		return c.withDetail(paint.Plain.Wrap(name, width), detail, width)
	})
	if c.Above() || c.Below() {
		question[len(question)-1] += look.Muted.Of(fmt.Sprintf("  %d/%d", c.Selected+1, c.Count))
	}
	return slices.Concat(question, answers)
}

// withDetail sets a detail after the last line or, where there is no room, below it.
func (c *choice) withDetail(lines []string, detail string, width int) []string {
	look := c.m.look
	if detail == "" {
		return lines
	}
	if last := len(lines) - 1; last >= 0 && look.Width(lines[last]+detail)+2 <= width {
		lines[last] += "  " + look.Muted.Of(detail)
		return lines
	}
	return append(lines, look.Muted.Of(detail))
}
