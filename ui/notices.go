package ui

import (
	"strings"

	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

const noticeLines = 4

// note is a line above the input, until the next key.
type note struct {
	mark, text string
	ink        paint.Ink
}

func (m *model) tell(text string) { m.note = note{"•", text, m.look.Muted} }

func (m *model) warn(text string) { m.note = note{"✗", text, m.look.Danger} }

func (m *model) refuse(typed, why string) {
	m.input.keep(typed)
	m.warn(why)
}

func (m *model) drawNote(n note) []string {
	if n.text == "" {
		return nil
	}
	wrapped := n.ink.Wrap(n.text, m.size.X-4)
	if len(wrapped) > noticeLines {
		wrapped = append(wrapped[:noticeLines-1], n.ink.Of("…"))
	}
	return m.look.Hang(" "+n.ink.Of(n.mark)+" ", wrapped)
}

// notices asks what must be confirmed, or says why nothing is happening.
func (m *model) notices() []string {
	var lines []string
	add := func(mark string, ink paint.Ink, text string) {
		lines = append(lines, m.drawNote(note{mark, text, ink})...)
	}
	switch halts := m.state.Halts(); {
	case m.editor != nil:
		if m.editor.isOrphan(m.state) && !m.deciding {
			add("!", m.look.Warning, locale.T("This gate has closed. Saving or sending moves your text to the input."))
		}
	case m.rewinding != nil:
		if m.rewinding.asked {
			add("!", paint.Bold+m.look.Warning, m.yesOrNo(locale.T("Stop all work and rewind to here? The branch that you leave is kept.")))
		}
	case m.lessons != nil:
		if m.lessons.asked {
			add("!", paint.Bold+m.look.Warning, m.yesOrNo(locale.T("Forget this lesson for good?")))
		}
	case m.doubted != "":
		add("!", paint.Bold+m.look.Warning, locale.F("%s Accept anyway? %s again does.", locale.Stored(m.state.Evidence().Summary()), m.keyName("accept")))
	case m.state.Accepted:
		add("✓", paint.Bold+m.look.Success, m.delivery())
		if len(halts) > 0 { // of the reflection
			add("■", m.look.Danger, locale.Stored(strings.Join(halts, "\n")))
		}
	case len(halts) > 0:
		add("■", paint.Bold+m.look.Danger, locale.Stored(strings.Join(halts, "\n")))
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
	case m.canCommit && m.state.Delivery.From < m.state.Job.ID:
		return locale.F("You accepted the work. %s offers one commit of the team's changes, with those of earlier jobs.", m.keyName("commit"))
	case m.canCommit:
		return locale.F("You accepted the work. %s offers a commit of just the team's changes.", m.keyName("commit"))
	case m.state.Delivery.Commit != "":
		return locale.F("Committed as %.7s. A new request goes on from here; %s quits.", m.state.Delivery.Commit, m.keyName("interrupt"))
	}
	return locale.F("You accepted the work. A new request goes on from here; %s quits.", m.keyName("interrupt"))
}

// waysOn says what the human can do about work that has stopped.
func (m *model) waysOn() string {
	if m.state.AtCap() {
		return locale.F("%s goes on, /cap sets another cap, /usage shows where it went.", m.keyName("send"))
	}
	if wants := m.wants(); len(wants) > 0 {
		return locale.F("%s goes on, a message steers, /grant offers %s.", m.keyName("send"), wants[0])
	}
	return locale.F("%s goes on, a message steers, /accept takes the work as it stands.", m.keyName("send"))
}
