package ui

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/window"
)

// drawnBody is the panes as last drawn, so that a typed letter redraws only the input.
type drawnBody struct {
	stale  bool
	area   image.Rectangle
	lines  []string
	cursor *image.Point

	pictures []pane.Sighted
	images   []tea.Image
}

func (m *model) View() tea.View {
	l := m.layout
	m.redraw()
	cursor := m.body.cursor
	if l.caret != nil {
		cursor = &image.Point{X: l.caret.X, Y: l.body.Max.Y + l.caret.Y}
	}
	view := window.View(m.size, slices.Concat(fitAll(m.look, l.header, m.size.X), m.body.lines, fitAll(m.look, l.footer, m.size.X)), cursor)
	view.MouseMode, view.ReportFocus, view.WindowTitle = tea.MouseModeCellMotion, true, m.attention.title
	view.Images = m.body.images
	return m.look.Tint(view)
}

func (m *model) redraw() {
	if m.body.stale || m.body.area != m.layout.body {
		m.body = m.drawBody()
		m.body.pictures, m.body.images = m.gallery.Find(m.body.lines, m.body.area.Min.Y)
	}
}

func fitAll(look *paint.Look, lines []string, width int) []string {
	fitted := make([]string, len(lines))
	for i, line := range lines {
		fitted[i] = look.Fit(line, width)
	}
	return fitted
}

func (m *model) drawBody() drawnBody {
	body := drawnBody{area: m.layout.body, lines: make([]string, m.layout.body.Dy())}
	for _, t := range m.layout.tiles {
		inside := m.layout.inside(t.pane)
		box := t.pane.Draw(max(inside.Dx(), 1), max(inside.Dy(), 0))
		focused := t.pane == m.overlays.cover() || t.pane == m.focus
		if focused && box.Cursor != nil && box.Cursor.Add(inside.Min).In(inside) {
			body.cursor = &image.Point{X: inside.Min.X + box.Cursor.X, Y: inside.Min.Y + box.Cursor.Y}
		}
		for y, line := range m.frame(t, box, focused) {
			body.lines[t.Min.Y-body.area.Min.Y+y] += line
		}
	}
	return body
}

func (m *model) frame(t tile, box paint.Box, focused bool) []string {
	if m.layout.fullScreen {
		title := m.look.Spread(" "+paint.Join("  ", box.Title, box.Keys), m.hints(t.Dx(), inCommand)+" ", t.Dx())
		return fitAll(m.look, slices.Concat([]string{title}, box.Lines, make([]string, t.Dy()))[:t.Dy()], t.Dx())
	}
	if t.pane == m.gates {
		box.Keys = m.gateKeys(t.Dx() - paint.FrameWidth - m.look.Width(box.More) - 4)
	}
	if t.pane == m.board && !focused && m.firstKey("tasks", true) != "" {
		box.Status = m.look.Key(m.firstKey("tasks", true), locale.T("choose"))
	}
	return m.look.Frame(box, t.Dx(), t.Dy(), focused)
}

// tickClocks redraws the screen's clocks each second, for as long as any runs.
func (m *model) tickClocks() {
	anyClockRuns := len(m.waits.list) > 0 || m.orders.unfinished > 0 || slices.ContainsFunc(m.roles, (*pane.Role).Streams)
	if m.ticking || !anyClockRuns {
		return
	}
	m.ticking = true
	m.schedule(tea.Tick(time.Second, func(time.Time) tea.Msg { return followUp(func() { m.ticking = false }) }))
}

func (m *model) suspend() {
	m.schedule(tea.Exec(&window.Suspension{}, func(error) tea.Msg { return followUp(m.refresh) }))
}
