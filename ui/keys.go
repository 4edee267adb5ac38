package ui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"teamtui/ui/scroll"
)

// binding is what some actions do in a scope. It drives dispatch, the hints, the palette, the help and the table in the docs.
type binding struct {
	scope scope
	on    string // actions of package keymap, separated by spaces
	help  string // "" if another binding of the action explains both
	hint  string // "" keeps it off the hint line
	when  func(*model) bool
	do    func(m *model, action string)
}

func (b binding) applies(m *model) bool { return b.when == nil || b.when(m) }

// available lists the bindings of some scopes that would act now.
func (m *model) available(scopes ...scope) []binding {
	var available []binding
	for _, s := range scopes {
		for _, b := range m.bindings {
			if b.scope == s && b.applies(m) {
				available = append(available, b)
			}
		}
	}
	return available
}

// bound returns what a key does now. The action is "" if it has none.
func (m *model) bound(key string) (_ binding, action string) {
	here := m.scope()
	for _, s := range here.stack() {
		for _, b := range m.bindings {
			if b.scope != s {
				continue
			}
			for action := range strings.FieldsSeq(b.on) {
				if slices.Contains(m.keys.Keys(action, here.takesText()), key) && b.applies(m) {
					return b, action
				}
			}
		}
	}
	return binding{}, ""
}

// onlyTypes reports whether a message changes nothing but the text of the input or the palette.
func (m *model) onlyTypes(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	if s := m.scope(); !isKey || s != inInput && s != inPalette {
		return false
	}
	_, action := m.bound(key.String())
	return action == ""
}

func (m *model) press(key tea.KeyPressMsg) {
	b, action := m.bound(key.String())
	if m.ignores(action, b) {
		return
	}
	m.note, m.interrupted = note{}, m.interrupted && action == "interrupt"
	m.answerHabit(key.String())
	switch {
	case action != "":
		b.do(m, action)
	case m.search.typing:
		m.search.press(m, key)
	case m.palette != nil:
		m.palette.Press(key)
	case m.page != nil, m.choice != nil:
	case m.rewinding != nil:
		m.rewinding.asked = false
	case m.editor != nil:
		m.editor.press(key)
	case m.lessons != nil && m.lessons.asked:
		m.lessons.asked = false
	case m.lessons != nil:
		m.lessons.Search.Press(key)
		m.lessons.Filter()
	case m.doubted != "":
		m.doubted = ""
	case m.typesIntoCommand() && m.runs.Terminal != nil:
		m.runs.Scroll(scroll.ToEnd)
		m.runs.Terminal.Key(uv.Key(key))
	case m.focus == nil:
		m.input.press(key)
	}
}

// ignores reports whether a key was most likely meant for a gate or a command that has just gone, or for fewer gates than are now on show.
func (m *model) ignores(action string, b binding) bool {
	switch {
	case b.scope == atGate && (action == "approve" || action == "always") && time.Since(m.joinedAt) < gateGuard:
		return true
	case time.Now().After(m.deafTill) || m.editor != nil || m.palette != nil || m.search.typing || m.overlay() != nil:
		return false
	case m.focus != m.runs:
		return b.scope == atGate || b.scope == atAcceptance
	case action == "leave":
		return false
	case !m.runs.Typing():
		m.deafTill = time.Now().Add(mashGuard)
	}
	return true
}

func (m *model) paste(text string) {
	switch {
	case m.search.typing:
		m.search.paste(m, text)
	case m.palette != nil:
		m.palette.Paste(text)
	case m.editor != nil:
		m.editor.Paste(text)
	case m.lessons != nil:
		m.lessons.asked = false
		m.lessons.Search.PasteLine(text)
		m.lessons.Filter()
	case m.typesIntoCommand() && m.runs.Terminal != nil:
		m.runs.Terminal.Paste(text)
	default:
		m.page, m.rewinding = nil, nil
		m.focusInput()
		m.input.PasteFolded(text)
	}
}
