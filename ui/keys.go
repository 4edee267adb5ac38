package ui

import (
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"teamtui/ui/scroll"
)

// binding says what some actions do in a scope. It drives dispatch, the hints, the palette, the help and the table in the docs.
type binding struct {
	scope *scope
	on    string // actions of package keymap, separated by spaces
	help  string // "" if another binding of the action explains both
	hint  string // "" keeps it off the hint line
	when  func(*model) bool
	do    func(m *model, action string)
}

func (b binding) applies(m *model) bool { return b.when == nil || b.when(m) }

// available lists the bindings of some scopes that would act now.
func (m *model) available(scopes ...*scope) []binding {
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

// bound returns the binding and the action that a key has now. The action is "" if it has none.
func (m *model) bound(key string) (_ binding, action string) {
	here := m.scope()
	for _, s := range here.stack() {
		for _, b := range m.bindings {
			if b.scope != s {
				continue
			}
			for action := range strings.FieldsSeq(b.on) {
				if slices.Contains(m.keys.Keys(action, here.takesText), key) && b.applies(m) {
					return b, action
				}
			}
		}
	}
	return binding{}, ""
}

// onlyTypes reports whether a message changes nothing but text in the footer.
func (m *model) onlyTypes(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	if !isKey || !m.scope().typesInFooter {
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
	m.note = note{}
	m.interrupted = m.interrupted && action == "interrupt"
	m.nameAcceptKeyOnYes(key.String())
	switch top := m.overlays.top(); {
	case action != "":
		b.do(m, action)
	case top != nil:
		top.press(key)
	case m.typesIntoCommand() && m.runs.Terminal != nil:
		m.runs.Scroll(scroll.ToEnd)
		m.runs.Terminal.Key(uv.Key(key))
	case m.focus == nil:
		m.input.press(key)
	}
}

// ignores reports whether a key was most likely meant for something that has just gone:
// a gate, a command, or fewer gates than are now on show.
func (m *model) ignores(action string, b binding) bool {
	approves := b.scope == atGate && (action == "approve" || action == "always")
	switch {
	case approves && time.Since(m.handoffJoinedAt) < gateGuard:
		return true
	case time.Now().After(m.ignoreKeysUntil) || m.overlays.top() != nil:
		return false
	case m.focus != m.runs:
		return b.scope.decidesGate()
	case action == "leave":
		return false
	case !m.runs.Typing():
		m.ignoreKeysUntil = time.Now().Add(commandEndGuard)
	}
	return true
}

func (m *model) paste(text string) {
	for top := m.overlays.top(); top != nil; top = m.overlays.top() {
		if top.paste(text) {
			return
		}
		m.overlays.close(top)
	}
	if m.typesIntoCommand() && m.runs.Terminal != nil {
		m.runs.Terminal.Paste(text)
		return
	}
	m.focusInput()
	m.input.PasteFolded(m.pastedInMessage(m.input.BeforeCaret(), text))
}
