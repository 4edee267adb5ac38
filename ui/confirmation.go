package ui

import (
	tea "charm.land/bubbletea/v2"

	"teamtui/ui/paint"
)

// confirmation is the overlay that asks before something that is hard to undo. Any key but the one for yes declines.
type confirmation struct {
	overlayDefaults
	m        *model
	keys     *scope // whose bindings come from confirmationBindings
	question string
	yes      func()
	applies  func() bool // nil if nothing can outdate the question
}

// confirmationBindings adds the way to decline to the binding that says yes.
func confirmationBindings(yes binding, declineHint string) []binding {
	yes.do = onOverlay((*confirmation).confirm)
	return []binding{yes, {scope: yes.scope, on: "decline", hint: declineHint, help: "Do not; any other key does the same", do: closeOverlay}}
}

// yesOrNo is a confirmation whose yes is the action "confirm".
func yesOrNo(m *model, keys *scope, question string, yes func()) *confirmation {
	question += " " + paint.Join("/", m.firstKey("confirm", false), m.firstKey("decline", false))
	return &confirmation{m: m, keys: keys, question: question, yes: yes}
}

func (c *confirmation) scope() *scope { return c.keys }

func (c *confirmation) press(tea.KeyPressMsg) { c.m.overlays.close(c) }

func (c *confirmation) sync() bool { return c.applies == nil || c.applies() }

func (c *confirmation) changeFooter(f *footer) {
	f.notices = []note{{"!", c.question, paint.Bold + c.m.look.Warning}}
}

func (c *confirmation) confirm() {
	c.m.overlays.close(c)
	c.yes()
}
