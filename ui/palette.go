package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/ui/keymap"
	"teamtui/ui/palette"
)

// openPalette lists what applies where the focus is, then a gate in sight, the commands, the panes and the rest.
func (m *model) openPalette() {
	stack := m.scope().stack()
	near, far := stack[:slices.Index(stack, anywhere)], stack[slices.Index(stack, anywhere):]
	if m.focus != m.gates && !m.layout.inside(m.gates).Empty() && len(m.state.Gates) > 0 {
		near = append(slices.Clone(near), m.gateScope())
	}
	m.palette = palette.New(m.look, slices.Concat(m.actionEntries(near), m.commandEntries(), m.paneEntries(), m.actionEntries(far)))
}

func (m *model) takeFromPalette() {
	if entry, fits := m.palette.Chosen(); fits {
		m.palette = nil
		entry.Do()
	}
}

func (m *model) actionEntries(scopes []scope) []palette.Entry {
	var entries []palette.Entry
	for _, s := range scopes {
		var listed []string // of an action's bindings in a scope, the first acts
		for _, b := range m.available(s) {
			for action := range strings.FieldsSeq(b.on) {
				if b.on != paneActions && action != "palette" && action != "leave" && !slices.Contains(listed, action) {
					listed = append(listed, action)
					entries = append(entries, m.actionEntry(b, action))
				}
			}
		}
	}
	return entries
}

// actionEntry acts only if things still stand as they did, since the team goes on behind the palette.
func (m *model) actionEntry(b binding, action string) palette.Entry {
	gate, focus, forGate := m.gates.Gate(), m.focus, b.scope == atGate || b.scope == atAcceptance
	entry := palette.Entry{Name: action, Help: m.explain(b), Key: m.keyNow(action), Do: func() {
		now := m.gates.Gate()
		if m.focus != focus || forGate && (now.ID != gate.ID || now.Version != gate.Version) || !b.applies(m) {
			m.warn("Things changed while the palette was open, so nothing was done.")
			return
		}
		if forGate && m.focus != m.gates {
			m.focusOn(m.gates)
		}
		b.do(m, action)
	}}
	if forGate && focus != m.gates {
		if entry.Key = ""; m.firstKey(action, false) != "" {
			entry.Key = fmt.Sprintf("%s at the gate", keymap.Short(m.firstKey(action, false)))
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
		entries = append(entries, palette.Entry{Name: c.name, Help: c.help, Do: func() {
			if c.needsArgument() {
				m.propose(c.name + " ")
			} else {
				c.do(m, "")
			}
		}})
	}
	return entries
}

func (m *model) paneEntries() []palette.Entry {
	var entries []palette.Entry
	add := func(number int, help string) {
		action := "pane_" + strconv.Itoa(number)
		entries = append(entries, palette.Entry{Name: action, Help: help, Key: m.keyNow(action), Do: func() { m.chooseNumber(action) }})
	}
	for i, role := range m.roles[:min(len(m.roles), 9)] {
		if role.Task == nil {
			add(i+1, fmt.Sprintf("Go to the pane of %s", role.Role.Title))
		}
	}
	add(0, "Go to the run pane")
	return entries
}
