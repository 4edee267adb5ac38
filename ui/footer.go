package ui

import (
	"fmt"
	"image"
	"slices"
	"strings"

	"teamtui/ui/paint"
	"teamtui/ui/scroll"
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
		hints = []string{" " + m.hintLine(m.size.X-2)}
	}
	if m.palette != nil && room > 0 {
		lines, caret := m.palette.Lines(m.size.X, room-len(hints))
		return append(lines, hints...), &caret
	}
	var writing []string
	var caret *image.Point
	if room > 0 && m.search.isOpen() && m.draft == nil {
		writing, caret = m.search.line(m)
	} else if room > 0 && m.overlay() == nil {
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

// hintLine leaves out a gate's keys, which stand in its border. A long wait takes up to half of it.
func (m *model) hintLine(width int) string {
	scopes := slices.DeleteFunc(m.scope().stack(), func(s scope) bool { return s == atGate || s == atAcceptance })
	wait := m.waitStatus(width / 2)
	if wait == "" {
		return m.hints(width, scopes...)
	}
	return m.look.Spread(m.hints(width-m.look.Width(wait)-2, scopes...), wait, width)
}

func (m *model) writing(height int) ([]string, *image.Point) {
	look := m.look
	text, prompt, placeholder := m.input.Field, (paint.Bold + look.Accent).Of(" › "), m.placeholder()
	switch {
	case m.draft != nil:
		text, prompt, placeholder = m.draft.Field, (paint.Bold + look.Warning).Of(" Reason › "), "what should change?"
	case m.focus != nil:
		prompt = look.Muted.Of(" › ")
	case strings.HasPrefix(text.Shown(), "!"):
		prompt = (paint.Bold + look.Warning).Of(" $ ")
	}
	indent := look.Width(prompt)
	lines, caret := text.Lines(m.size.X-indent, height)
	if text.Shown() == "" {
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
	if m.note.text != "" && m.refused {
		add("✗", m.note.ink, m.note.text)
	} else if m.note.text != "" {
		add("•", m.note.ink, m.note.text)
	}
	switch halts := m.state.Halts(); {
	case m.draft != nil:
		if m.draft.isOrphan(m.state) && !m.deciding {
			add("!", m.look.Warning, "This gate has closed. Saving or sending moves your text to the input.")
		}
	case m.rewinding != nil:
		if m.rewinding.asked {
			add("!", paint.Bold+m.look.Warning, m.yesOrNo("Stop all work and rewind to here? The branch that you leave is kept."))
		}
	case m.lessons != nil:
		if m.lessons.asked {
			add("!", paint.Bold+m.look.Warning, m.yesOrNo("Forget this lesson for good?"))
		}
	case m.doubted != "":
		add("!", paint.Bold+m.look.Warning, m.yesOrNo(fmt.Sprintf("%s Accept anyway?", m.state.Evidence().Summary())))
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

func (m *model) yesOrNo(question string) string {
	return question + " " + paint.Join("/", m.firstKey("confirm", false), m.firstKey("decline", false))
}

// delivery says where accepted work stands.
func (m *model) delivery() string {
	switch {
	case m.canCommit:
		return fmt.Sprintf("You accepted the work. %s offers a commit of just the team's changes.", m.keyName("commit"))
	case m.state.Delivery.Commit != "":
		return fmt.Sprintf("Committed as %.7s. A new request goes on from here; %s quits.", m.state.Delivery.Commit, m.keyName("interrupt"))
	}
	return fmt.Sprintf("You accepted the work. A new request goes on from here; %s quits.", m.keyName("interrupt"))
}

// waysOn says what the human can do about work that has stopped.
func (m *model) waysOn() string {
	if m.state.AtCap() {
		return fmt.Sprintf("%s goes on, /cap sets another cap, /usage shows where it went.", m.keyName("send"))
	}
	if wants := m.wants(); len(wants) > 0 {
		return fmt.Sprintf("%s goes on, a message steers, /grant offers %s.", m.keyName("send"), wants[0])
	}
	return fmt.Sprintf("%s goes on, a message steers, /accept takes the work as it stands.", m.keyName("send"))
}
