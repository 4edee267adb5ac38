// Package pane draws the parts of a session: each role, the tasks, the open gates and
// the commands that ran. A pane reads state and remembers where it is scrolled to.
// It gives no orders and acts on no key.
package pane

import (
	"io"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const (
	columnRule   = " │ "
	readingWidth = 100 // keeps a tag at the end of a line near its text
)

// Pane is something that can be framed, focused and scrolled.
type Pane interface {
	// Draw fills at most width by height cells.
	Draw(width, height int) paint.Box
	// Scroll also takes scroll.ToStart and scroll.ToEnd.
	Scroll(lines int)
}

// Mark returns the sign and the ink of a status. The signs tell them apart without colour.
func Mark(look *paint.Look, status engine.Status) (string, paint.Ink) {
	switch status {
	case engine.StatusWorking:
		return "●", look.Accent
	case engine.StatusWaiting:
		return "◆", look.Warning
	case engine.StatusStopped:
		return "■", look.Danger
	case engine.StatusFailed:
		return "✗", look.Danger
	case engine.StatusStale:
		return "↻", look.Warning
	case engine.StatusDone, engine.StatusAccepted:
		return "✓", look.Success
	}
	return "", look.Muted
}

// label is a pane's number, name and mark. With no mark it has done nothing yet, and is muted, but ends in the room for one.
func label(look *paint.Look, number string, nameInk paint.Ink, name, mark string, markInk paint.Ink) string {
	if mark == "" {
		nameInk, mark, markInk = look.Muted, " ", paint.Plain
	}
	return paint.Join(" ", look.Muted.Of(number), nameInk.Of(name), markInk.Of(mark))
}

func describeStatus(status engine.Status) string {
	if status == engine.StatusWaiting {
		return locale.T("waits for you")
	}
	return locale.T(string(status))
}

// window fills a box from a view, and says if there is more below.
func window(look *paint.Look, view *scroll.View, width, height int) paint.Box {
	lines := view.Lines(width, height)
	return paint.Box{Lines: lines, More: moreIf(look, view.Below())}
}

func moreIf(look *paint.Look, below bool) string {
	if !below {
		return ""
	}
	return look.Warning.Of(locale.T("↓ more"))
}

// windowBelow is window under some lines that do not scroll.
func windowBelow(look *paint.Look, above []string, view *scroll.View, width, height int) paint.Box {
	box := window(look, view, width, height-len(above))
	box.Lines = append(above, box.Lines...)
	return box
}

// hanging is a text that wraps beside a mark.
func hanging(look *paint.Look, mark, text string, wrap func(string, int) []string) scroll.Section {
	return scroll.BlockOf(text, func(text string, width int) []string { return look.Hang(mark, wrap(text, width-look.Width(mark))) })
}

// wrapColoured breaks lines that hold colours, so that each piece opens and closes its own.
func wrapColoured(text string, width int) []string {
	var wrapped strings.Builder
	writer := lipgloss.NewWrapWriter(&wrapped)
	// Writing to a strings.Builder cannot fail.
	_, _ = io.WriteString(writer, ansi.Hardwrap(strings.TrimSuffix(text, "\n"), max(width, 1), true))
	_ = writer.Close()
	return strings.Split(wrapped.String(), "\n")
}

// divider is a line across a pane, with a label near its start.
func divider(look *paint.Look, label string, width int) string {
	return look.Border.Of("──") + look.Rule(look.Border, "─", label, "", width-2)
}

// Page is a pane of fixed content.
type Page struct {
	scroll.View
	Look  *paint.Look
	Title string
}

// Draw shows the page from where it is scrolled to.
func (p *Page) Draw(width, height int) paint.Box {
	box := window(p.Look, &p.View, width, height)
	box.Title = paint.Bold.Of(p.Title)
	return box
}
