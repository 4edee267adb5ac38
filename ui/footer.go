package ui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"teamtui/ui/paint"
)

const (
	inputLines   = 6
	noticeLines  = 4
	menuLines    = 8
	suggestWidth = 22
)

// footer is what stands under the panes: notices, a menu, the input and the hints. It takes at most
// half the screen, and gives the caret's cell within it if the human is writing there.
func (m *model) footer() ([]string, *image.Point) {
	room := min(max(m.size.Y/2, 1), m.size.Y)
	var hints []string
	if room > 2 {
		scopes := slices.DeleteFunc(m.scopes(), func(s scope) bool { return s == atGate || s == atAcceptance })
		hints = []string{" " + m.hints(m.available(scopes...), m.size.X-2)}
	}
	var writing []string
	var caret *image.Point
	if room > 0 && m.overlay() == nil {
		writing, caret = m.writing(min(inputLines, room-len(hints)))
	}
	room -= len(hints) + len(writing)
	above := paint.Margin(" ", m.menu(min(room, menuLines)))
	if len(above) == 0 {
		above = m.notices()
	}
	above = above[:min(len(above), room)]
	if caret != nil {
		caret.Y += len(above)
	}
	return slices.Concat(above, writing, hints), caret
}

func (m *model) writing(height int) ([]string, *image.Point) {
	look := m.look
	text, prompt, placeholder := m.input.Field, (paint.Bold + look.Accent).Of(" › "), m.placeholder()
	switch {
	case m.draft != nil:
		text, prompt, placeholder = m.draft.Field, (paint.Bold + look.Warning).Of(" Reason › "), "what should change?"
	case m.focus != nil:
		prompt = look.Muted.Of(" › ")
	case strings.HasPrefix(text.Text(), "!"):
		prompt = (paint.Bold + look.Warning).Of(" $ ")
	}
	indent := look.Width(prompt)
	lines, caret := text.Lines(m.size.X-indent, height)
	if text.Text() == "" {
		lines[0] = look.Muted.Of(placeholder)
	}
	if lines = look.Hang(prompt, lines); m.focus != nil && m.draft == nil {
		return lines, nil
	}
	caret.X += indent
	return lines, &caret
}

func (m *model) menu(height int) []string {
	if m.choice != nil {
		return m.choice.lines(m.look, height)
	}
	if m.scopes()[0] != inInput {
		return nil
	}
	suggestions := m.suggestions()
	m.input.menu.Count = len(suggestions)
	return m.input.menu.Lines(m.look, height, func(i int) string {
		s := suggestions[i]
		if s.help == "" {
			return m.look.CutStart(s.label, m.size.X-4)
		}
		return m.look.Fit(m.look.Accent.Of(s.label), max(suggestWidth, min(m.look.Width(s.label)+2, m.size.X/2))) + m.look.Muted.Of(s.help)
	})
}

// notices says what the human must know: the latest refusal, and why nothing is happening.
func (m *model) notices() []string {
	var lines []string
	add := func(mark string, ink paint.Ink, text string) {
		wrapped := ink.Wrap(text, m.size.X-4)
		if len(wrapped) > noticeLines {
			wrapped = append(wrapped[:noticeLines-1], ink.Of("…"))
		}
		lines = append(lines, m.look.Hang(" "+ink.Of(mark)+" ", wrapped)...)
	}
	if m.note.text != "" {
		add("•", m.note.ink, m.note.text)
	}
	switch halts := m.state.Halts(); {
	case m.draft != nil:
		if m.draft.isOrphan(m.state) && !m.deciding {
			add("!", m.look.Warning, "This gate has closed. Saving or sending moves your text to the input.")
		}
	case m.rewinding != nil:
		if m.rewinding.asked {
			add("!", paint.Bold+m.look.Warning, "Stop all work and rewind to here? The branch that you leave is kept. y/n")
		}
	case m.lessons != nil:
		if m.lessons.asked {
			add("!", paint.Bold+m.look.Warning, "Forget this lesson for good? y/n")
		}
	case m.doubted != "":
		add("!", paint.Bold+m.look.Warning, m.state.Evidence().Summary()+" Accept anyway? y/n")
	case m.state.Accepted:
		add("✓", paint.Bold+m.look.Success, m.delivery())
		if len(halts) > 0 { // of the reflection
			add("■", m.look.Danger, strings.Join(halts, "\n"))
		}
	case len(halts) > 0:
		add("■", paint.Bold+m.look.Danger, strings.Join(halts, "\n"))
		add(" ", m.look.Muted, m.waysOn())
	}
	return lines
}

// delivery says where accepted work stands.
func (m *model) delivery() string {
	switch {
	case m.canCommit:
		return "You accepted the work. Ctrl-S offers a commit of just the team's changes."
	case m.state.Delivery.Commit != "":
		return fmt.Sprintf("Committed as %.7s. A new request goes on from here; Ctrl-C quits.", m.state.Delivery.Commit)
	}
	return "You accepted the work. A new request goes on from here; Ctrl-C quits."
}

// waysOn says what the human can do about work that has stopped.
func (m *model) waysOn() string {
	if m.state.AtCap() {
		return "Enter goes on, /cap sets another cap, /usage shows where it went."
	}
	if wants := m.wants(); len(wants) > 0 {
		return "Enter goes on, a message steers, /grant offers " + wants[0].String() + "."
	}
	return "Enter goes on, a message steers, /accept takes the work as it stands."
}
