package ui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/field"
	"teamtui/ui/paint"
)

var inReason = &scope{name: "While giving a reason", takesText: true, ignoresClicks: true}

func reasonBindings() []binding {
	return []binding{
		{scope: inReason, on: "send", hint: "send it back", help: "Send it", do: onOverlay((*reason).send)},
		{scope: inReason, on: "new_line", hint: "new line", help: "Start a new line", do: onOverlay((*reason).newLine)},
		{scope: inReason, on: "page_up page_down", hint: "scroll the gate", help: "Scroll the gate", do: scrollPage},
		{scope: inReason, on: "close", hint: "cancel", help: "Cancel", do: closeOverlay},
	}
}

// reason is the overlay that asks, in place of the input, why a gate is rejected. The gate stays in sight.
type reason struct{ writing }

// reject asks for a reason. Typed without being asked for, its letters would decide the next gate. None follows the lessons.
func (m *model) reject() {
	gate := m.gates.Gate()
	if offersLessons(m) || isPause(m) {
		m.decideHoldingKeys(app.Order(engine.Reject{Gate: gate.ID}), nil)
		return
	}
	m.overlays.open(&reason{writing{Field: field.New(m.look, ""), m: m, gate: gate.ID}})
}

func (r *reason) scope() *scope { return inReason }

func (r *reason) press(key tea.KeyPressMsg) { r.Press(key) }

func (r *reason) paste(text string) bool {
	return r.writing.paste(r.m.pastedInMessage(r.BeforeCaret(), text))
}

func (r *reason) changeFooter(f *footer) {
	r.writing.changeFooter(f)
	f.prompt = r.lines
}

func (r *reason) lines(height int) ([]string, *image.Point) {
	prompt := (paint.Bold + r.m.look.Warning).Of(" " + locale.T("Reason") + " › ")
	lines, caret := r.Prompt(prompt, locale.T("what should change?"), r.m.size.X, min(height, tallestInput))
	return lines, &caret
}

func (r *reason) send() {
	m := r.m
	reject := func(text string) error {
		return m.Session.Decide(m.ctx, app.Reject{Gate: r.gate, Reason: text})
	}
	r.store(reject, func() { m.overlays.close(r) })
}
