package ui

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/ui/keymap"
	"teamtui/ui/paint"
)

// firstKey is the key by which the screen names an action, or "" if it has none.
func (m *model) firstKey(action string, typing bool) string {
	if keys := m.keys.Keys(action, typing); len(keys) > 0 {
		return keys[0]
	}
	return ""
}

// keyName names an action's key in a sentence. For one that has none, it points to the palette.
func (m *model) keyName(action string) string {
	if key := cmp.Or(m.firstKey(action, m.scope().takesText), m.firstKey(action, false)); key != "" {
		return keymap.InProse(key)
	}
	return locale.F("%s (in the palette)", action)
}

// hintKey is a binding's first key and, if it moves, also that of the opposite way.
func (m *model) hintKey(b binding, typing bool) string {
	first, second, _ := strings.Cut(b.on, " ")
	key, opposite := m.firstKey(first, typing), m.firstKey(second, typing)
	switch {
	case direction(first) > 0 || first == "page_up" || second == "":
		return keymap.Short(cmp.Or(key, opposite))
	case keymap.Short(key) != key:
		return keymap.Short(key) + keymap.Short(opposite)
	}
	return paint.Join("/", key, keymap.Short(opposite))
}

// hints shows as many bindings of some scopes as fit. The last always stays, since it is the way out or the help.
func (m *model) hints(width int, scopes ...*scope) string {
	var hints, keys []string
	for _, b := range m.available(scopes...) {
		if b.hint == "" {
			continue
		}
		if key := m.hintKey(b, scopes[0].takesText); key != "" && !slices.Contains(keys, key) {
			hints, keys = append(hints, m.look.Key(key, locale.T(b.hint))), append(keys, key)
		}
	}
	used := m.look.Width(strings.Join(hints, "  "))
	for len(hints) > 2 && used > width {
		used -= m.look.Width(hints[len(hints)-2]) + 2
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
	return strings.Join(hints, "  ")
}

// gateKeys stand in the gate's own border, and say so when they do not act yet.
func (m *model) gateKeys(width int) string {
	prefix := ""
	switch m.scope() {
	case atGate, atAcceptance:
	case inInput:
		prefix = m.look.Muted.Of(locale.F("%s, then ", (paint.Bold+m.look.Warning).Of(m.firstKey("next_pane", true))+string(m.look.Muted)))
	default:
		return ""
	}
	return prefix + m.hints(width-m.look.Width(prefix), m.gateScope())
}

// hintLine leaves out a gate's keys, which stand in its border. A long wait takes up to half of it.
func (m *model) hintLine(width int) string {
	scopes := slices.DeleteFunc(m.scope().stack(), (*scope).decidesGate)
	wait := m.waits.status(width/2, m.orders.busySince())
	if wait == "" {
		return m.hints(width, scopes...)
	}
	return m.look.Spread(m.hints(width-m.look.Width(wait)-2, scopes...), wait, width)
}
