// Package dialog frames a screen that asks one thing before a session opens, such as set-up or the picker.
package dialog

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"teamtui/ui/paint"
	"teamtui/ui/window"
)

// Form is the content of a dialog.
type Form interface {
	Draw(width, height int) paint.Box
	Press(key tea.KeyPressMsg)
	Paste(text string)
	// Follow sees every message, after the form has taken a key or a paste.
	Follow(tea.Msg) (work tea.Cmd, finished bool)
}

// New returns the screen for a form. Ctrl-C ends it with whatever result the form has so far.
func New(look *paint.Look, form Form) tea.Model { return &dialog{Form: form, look: look} }

type dialog struct {
	Form
	look     *paint.Look
	size     image.Point
	finished bool
}

func (d *dialog) Init() tea.Cmd { return d.look.Ask() }

func (d *dialog) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	if d.finished { // keys typed ahead must not change the result
		return d, nil
	}
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		d.size = image.Pt(msg.Width, msg.Height)
	case tea.PasteMsg:
		d.Paste(msg.Content)
	case tea.KeyPressMsg:
		if d.finished = msg.String() == "ctrl+c"; !d.finished {
			d.Press(msg)
		}
	default:
		d.look.Adapt(msg)
	}
	var work tea.Cmd
	if !d.finished {
		work, d.finished = d.Follow(msg)
	}
	if d.finished {
		return d, tea.Quit
	}
	return d, work
}

func (d *dialog) View() tea.View {
	box := d.Draw(max(d.size.X-paint.FrameWidth, 1), max(d.size.Y-paint.FrameHeight, 1))
	box.Border = d.look.Focus
	if box.Cursor != nil {
		*box.Cursor = box.Cursor.Add(paint.Inset)
	}
	return d.look.Tint(window.View(d.size, d.look.Frame(box, d.size.X, d.size.Y, false), box.Cursor))
}
