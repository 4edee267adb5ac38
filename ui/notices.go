package ui

import (
	"teamtui/agents/notice"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

const noticeLines = 4

// note is a line above the input. The one from tell or warn stays until the next key.
type note struct {
	mark, text string
	ink        paint.Ink
}

func (m *model) tell(text string) { m.note = note{"•", text, m.look.Muted} }

func (m *model) warn(text string) { m.note = note{"✗", text, m.look.Danger} }

func (m *model) refuse(typed, why string) {
	m.input.putBack(typed)
	m.warn(why)
}

func (n note) lines(look *paint.Look, width int) []string {
	if n.text == "" {
		return nil
	}
	wrapped := n.ink.Wrap(n.text, width-4)
	if len(wrapped) > noticeLines {
		wrapped = append(wrapped[:noticeLines-1], n.ink.Of("…"))
	}
	return look.Hang(" "+n.ink.Of(n.mark)+" ", wrapped)
}

// notices say why nothing is happening: the work is accepted, or has stopped.
func (m *model) notices() []note {
	look, halts := m.look, notice.Join("\n", m.state.Halts()...).Local()
	switch {
	case m.state.Job.Answered:
	case m.state.Accepted: // only the reflection can have stopped
		return []note{{"✓", m.delivery(), paint.Bold + look.Success}, {"■", halts, look.Danger}}
	case halts != "":
		return []note{{"■", halts, paint.Bold + look.Danger}, {" ", m.howToGoOn(), look.Muted}}
	}
	return nil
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

// howToGoOn says what the human can do about work that has stopped.
func (m *model) howToGoOn() string {
	if m.state.AtCap() {
		return locale.F("%s goes on, /cap sets another cap, /usage shows where it went.", m.keyName("send"))
	}
	if wants := m.wants(); len(wants) > 0 {
		return locale.F("%s goes on, a message steers, /grant offers %s.", m.keyName("send"), wants[0])
	}
	return locale.F("%s goes on, a message steers, /accept takes the work as it stands.", m.keyName("send"))
}
