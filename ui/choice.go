package ui

import (
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// choice is a question above the input, which takes the keys until it is answered.
type choice struct {
	scroll.Menu
	question string
	options  []alternative
	gate     string // with which it closes, if any
}

type alternative struct {
	name, detail string
	take         func()
}

func (m *model) ask(gate, question string, options ...alternative) {
	m.choice = &choice{scroll.Menu{Count: len(options)}, question, options, gate}
}

// askIfSeveral takes the only option without asking.
func (m *model) askIfSeveral(gate, question string, options []alternative) {
	if m.ask(gate, question, options...); len(options) == 1 {
		m.takeChoice()
	}
}

func (m *model) takeChoice() {
	chosen := m.choice.options[m.choice.Selected]
	m.choice = nil
	chosen.take()
}

func (c *choice) lines(look *paint.Look, height int) []string {
	nameWidth := 0
	for _, option := range c.options {
		nameWidth = max(nameWidth, look.Width(visible.Line(option.name)))
	}
	return append([]string{paint.Bold.Of(visible.Line(c.question))}, c.Lines(look, max(height-1, 1), func(i int) string {
		name, detail := visible.Line(c.options[i].name), visible.Line(c.options[i].detail)
		if detail == "" {
			return name
		}
		return look.Fit(name, nameWidth+2) + look.Muted.Of(detail)
	})...)
}
