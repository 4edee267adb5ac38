package ui

import (
	"image"
	"slices"

	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

const (
	tallestInput = 6
	menuLines    = 8
	suggestWidth = 22
)

// footer is what stands between the panes and the hint line, in the parts that an overlay can replace. Any may be nil.
type footer struct {
	notices []note
	menu    func(height int) []string                             // hides the notices while it has lines
	prompt  func(height int) (lines []string, caret *image.Point) // the input, or what stands in its place
}

// footerParts lets each overlay, from the lowest up, change the footer.
func (m *model) footerParts() footer {
	f := footer{notices: m.notices(), menu: m.input.menuLines, prompt: m.input.lines}
	for _, o := range m.overlays {
		if _, covers := o.(pane.Pane); covers {
			f = footer{}
		}
		o.changeFooter(&f)
	}
	return f
}

// drawFooter takes at most half the screen, and gives the caret's cell within it if the human is writing there.
func (m *model) drawFooter() (lines []string, caret *image.Point) {
	f, room := m.footerParts(), min(max(m.size.Y/2, 1), m.size.Y)
	var hints, prompt, menu []string
	if room > 2 {
		hints = []string{" " + m.hintLine(m.size.X-2)}
	}
	if f.prompt != nil && room > 0 {
		prompt, caret = f.prompt(room - len(hints))
	}
	room -= len(hints) + len(prompt)
	// A refused command comes back to the input and opens its menu, which must not hide the reason.
	above := m.note.lines(m.look, m.size.X)
	if f.menu != nil {
		menu = f.menu(max(room-len(above), 1))
	}
	above = append(above, paint.Margin(" ", menu)...)
	if len(menu) == 0 {
		for _, notice := range f.notices {
			above = append(above, notice.lines(m.look, m.size.X)...)
		}
	}
	above = above[:min(len(above), room)]
	if caret != nil {
		caret.Y += len(above)
	}
	return slices.Concat(above, prompt, hints), caret
}
