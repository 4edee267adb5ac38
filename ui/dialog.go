package ui

import (
	"image"

	tea "charm.land/bubbletea/v2"

	"teamtui/ui/paint"
)

// form is the content of a screen that asks one thing, such as the picker.
type form interface {
	draw(width, height int) paint.Box
	// press reports whether the form is finished.
	press(key tea.KeyPressMsg) bool
	paste(text string)
}

// A worker is a form that also waits for things.
type worker interface {
	// Follow sees every message, after the form has taken a key or a paste.
	Follow(tea.Msg) (work tea.Cmd, finished bool)
}

// dialog shows a form in a frame. Ctrl-C ends it with whatever result the form has so far.
type dialog struct {
	form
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
		d.paste(msg.Content)
	case tea.KeyPressMsg:
		d.finished = msg.String() == "ctrl+c" || d.press(msg)
	default:
		d.look.Adapt(msg)
	}
	var work tea.Cmd
	if w, works := d.form.(worker); works && !d.finished {
		work, d.finished = w.Follow(msg)
	}
	if d.finished {
		return d, tea.Quit
	}
	return d, work
}

func (d *dialog) View() tea.View {
	box := d.draw(max(d.size.X-paint.FrameWidth, 1), max(d.size.Y-paint.FrameHeight, 1))
	box.Border = d.look.Focus
	if box.Cursor != nil {
		*box.Cursor = box.Cursor.Add(paint.Inset)
	}
	return d.look.Tint(screen(d.size, d.look.Frame(box, d.size.X, d.size.Y, false), box.Cursor))
}
