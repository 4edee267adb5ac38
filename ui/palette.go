package ui

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/locale"
	"teamtui/ui/keymap"
	"teamtui/ui/palette"
)

// openPalette lists what applies at the focus and at a gate in sight, then the commands, the panes and the rest.
func (m *model) openPalette() {
	scopes := m.scope().stack()
	if m.focus != m.gates && !m.layout.inside(m.gates).Empty() && len(m.state.Gates) > 0 {
		scopes = append(scopes, m.gateScope())
	}
	near, far := m.actionEntries(scopes)
	m.palette = palette.New(m.look, slices.Concat(near, m.commandEntries(), m.paneEntries(), far))
}

func (m *model) takeFromPalette() {
	if entry, fits := m.palette.Chosen(); fits {
		m.palette = nil
		entry.Do()
	}
}

// actionEntries sets what is particular to the place apart from moves and from what applies all over.
func (m *model) actionEntries(scopes []scope) (near, far []palette.Entry) {
	listed := []string{"palette", "leave"}
	for _, b := range m.available(scopes...) {
		for action := range strings.FieldsSeq(b.on) {
			switch {
			case b.on == paneActions || slices.Contains(listed, action): // of an action's bindings, the first acts
			case b.on == action && b.scope != anywhere && b.scope != outsideCommands && action != "new_line":
				near = append(near, m.actionEntry(b, action))
			default:
				far = append(far, m.actionEntry(b, action))
			}
			listed = append(listed, action)
		}
	}
	return near, far
}

// actionEntry acts only if things still stand as they did, since the team goes on behind the palette.
func (m *model) actionEntry(b binding, action string) palette.Entry {
	shown, focus, forGate := m.gates.Shown(), m.focus, b.scope == atGate || b.scope == atAcceptance
	entry := palette.Entry{Name: action, Help: locale.T(m.explain(b)), English: m.explain(b), Key: m.keyNow(action), Do: func() {
		if m.focus != focus || forGate && !slices.EqualFunc(shown, m.gates.Shown(), isSameOffer) || !b.applies(m) {
			m.warn(locale.T("Things changed while the palette was open, so nothing was done."))
			return
		}
		if forGate && m.focus != m.gates {
			m.focusOn(m.gates)
		}
		if action == "accept" { // the palette's Enter approves at other gates
			m.nameAcceptKey()
			return
		}
		b.do(m, action)
	}}
	if forGate && focus != m.gates {
		if entry.Key = ""; m.firstKey(action, false) != "" {
			entry.Key = locale.F("%s at the gate", keymap.Short(m.firstKey(action, false)))
		}
	}
	return entry
}

// explain gives a binding's help, or that of its like.
func (m *model) explain(b binding) string {
	help := b.help
	for _, other := range m.bindings {
		if other.on == b.on && other.scope == b.scope {
			help = cmp.Or(help, other.help)
		}
	}
	return cmp.Or(help, b.hint)
}

// keyNow is the first key that would do an action now, or "".
func (m *model) keyNow(action string) string {
	for _, key := range m.keys.Keys(action, false) {
		if _, does := m.bound(key); does == action {
			return keymap.Short(key)
		}
	}
	return ""
}

// commandEntries runs a command at once, unless it needs an argument.
func (m *model) commandEntries() []palette.Entry {
	var entries []palette.Entry
	for _, c := range slashCommands() {
		entries = append(entries, palette.Entry{Name: c.name, Help: locale.T(c.help), English: c.help, Do: func() {
			if c.needsArgument() {
				m.propose(c.name + " ")
				return
			}
			typed := m.input.Content()
			c.do(m, "")
			m.input.SetContent(typed) // a refusal gives a command back to the input, where this one never was
		}})
	}
	return entries
}

func (m *model) paneEntries() []palette.Entry {
	var entries []palette.Entry
	add := func(number int, help, english string) {
		action := "pane_" + strconv.Itoa(number)
		entries = append(entries, palette.Entry{Name: action, Help: help, English: english, Key: m.keyNow(action), Do: func() { m.chooseNumber(action) }})
	}
	for i, role := range m.roles[:min(len(m.roles), 9)] {
		if role.Task == nil {
			add(i+1, locale.F("Go to the pane of %s", m.roleTitle(role.Role.Name)), role.Role.Title)
		}
	}
	add(0, locale.T("Go to the run pane"), "run pane")
	return entries
}
