package ui

import (
	"image"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const (
	tallestInput = 6
	menuLines    = 8
	suggestWidth = 22
)

// footer is what stands under the panes: notices, a menu, the input and the hints. It takes at most
// half the screen, and gives the caret's cell within it if the human is writing there.
func (m *model) footer() ([]string, *image.Point) {
	room := min(max(m.size.Y/2, 1), m.size.Y)
	var hints []string
	if room > 2 {
		hints = []string{" " + m.hintLine(m.size.X-2)}
	}
	if m.palette != nil && room > 0 {
		lines, caret := m.palette.Lines(m.size.X, room-len(hints))
		return append(lines, hints...), &caret
	}
	var writing []string
	var caret *image.Point
	if room > 0 && m.search.isOpen() && m.editor == nil {
		writing, caret = m.search.line(m)
	} else if room > 0 && m.overlay() == nil {
		writing, caret = m.inputLines(min(tallestInput, room-len(hints)))
	}
	room -= len(hints) + len(writing)
	// A refused command comes back to the input and opens its menu, which must not hide the reason.
	above := m.drawNote(m.note)
	if menu := m.menu(max(min(room-len(above), menuLines), 1)); len(menu) > 0 {
		above = append(above, paint.Margin(" ", menu)...)
	} else {
		above = append(above, m.notices()...)
	}
	above = above[:min(len(above), room)]
	if caret != nil {
		caret.Y += len(above)
	}
	return slices.Concat(above, writing, hints), caret
}

// inputLines shows the input, or in its place the reason for a rejection.
func (m *model) inputLines(height int) ([]string, *image.Point) {
	look := m.look
	text, prompt, placeholder := m.input.Field, (paint.Bold + look.Accent).Of(" › "), m.placeholder()
	switch {
	case m.editor != nil:
		text, prompt, placeholder = m.editor.Field, (paint.Bold + look.Warning).Of(" "+locale.T("Reason")+" › "), locale.T("what should change?")
	case m.focus != nil:
		prompt = look.Muted.Of(" › ")
	case strings.HasPrefix(text.Shown(), "!"):
		prompt = (paint.Bold + look.Warning).Of(" $ ")
	}
	lines, caret := text.Prompt(prompt, placeholder, m.size.X, height)
	if m.focus != nil && m.editor == nil {
		return lines, nil
	}
	return lines, &caret
}

func (m *model) menu(height int) []string {
	if m.choice != nil {
		return m.choice.lines(m.look, height)
	}
	if m.scope() != inInput {
		return nil
	}
	suggestions := m.suggestions()
	m.input.menu.Count = len(suggestions)
	menu := &m.input.menu
	if len(suggestions) > 0 && m.onlyOffers() {
		menu = &scroll.Menu{Count: len(suggestions), Selected: -1}
	}
	return menu.Lines(m.look, height, func(i int) string {
		s := suggestions[i]
		if s.help == "" {
			return m.look.CutStart(s.label, m.size.X-4)
		}
		return m.look.Fit(m.look.Accent.Of(s.label), max(suggestWidth, min(m.look.Width(s.label)+2, m.size.X/2))) + m.look.Muted.Of(s.help)
	})
}
