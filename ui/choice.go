package ui

import (
	"fmt"

	"teamtui/internal/visible"
	"teamtui/themes"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// choice is a question above the input, which takes the keys until it is answered.
type choice struct {
	scroll.Menu
	question string
	options  []option
	gate     string           // with which it closes, if any
	previews []*themes.Family // for each option, if the question is the theme
}

type option struct {
	name, detail string
	take         func()
}

func (m *model) ask(gate, question string, options ...option) {
	m.choice = &choice{Menu: scroll.Menu{Count: len(options)}, question: question, options: options, gate: gate}
}

// askIfSeveral takes the only option without asking.
func (m *model) askIfSeveral(gate, question string, options []option) {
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
