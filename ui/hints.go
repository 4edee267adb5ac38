package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/ui/keymap"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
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
	if key := cmp.Or(m.firstKey(action, m.scope().takesText()), m.firstKey(action, false)); key != "" {
		return keymap.InProse(key)
	}
	return fmt.Sprintf("%s (in the palette)", action)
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
func (m *model) hints(width int, scopes ...scope) string {
	var hints, keys []string
	for _, b := range m.available(scopes...) {
		if b.hint == "" {
			continue
		}
		if key := m.hintKey(b, scopes[0].takesText()); key != "" && !slices.Contains(keys, key) {
			hints, keys = append(hints, m.look.Key(key, b.hint)), append(keys, key)
		}
	}
	used := m.look.Width(strings.Join(hints, "  "))
	for len(hints) > 2 && used > width {
		used -= m.look.Width(hints[len(hints)-2]) + 2
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
	return strings.Join(hints, "  ")
}

// listKeys gives a binding's keys as the help and the docs show them.
func listKeys(keys keymap.Map, b binding) []string {
	var names []string
	for _, action := range listActions(b) {
		if action == "…" {
			names = append(names, action)
		}
		for _, key := range keys.Keys(action, b.scope.takesText()) {
			names = append(names, keymap.Short(key))
		}
	}
	return names
}

// listActions leaves out the middle of a long run.
func listActions(b binding) []string {
	actions := strings.Fields(b.on)
	if len(actions) > 2 {
		return []string{actions[0], "…", actions[len(actions)-1]}
	}
	return actions
}

func (m *model) openHelp() {
	const keysWidth = 32
	m.help = &pane.Page{Look: m.look, Title: "Keys and commands"}
	heading := func(text string) {
		if len(m.help.Sections) > 0 {
			m.help.Add(scroll.Gap)
		}
		m.help.Add(scroll.NewText(text, m.look.Heading.Wrap))
	}
	row := func(keys, help string) {
		m.help.Add(scroll.Block(func(width int) []string {
			return m.look.Hang(m.look.Fit("  "+m.look.Accent.Of(keys), keysWidth), paint.Plain.Wrap(help, width-keysWidth))
		}))
	}
	var last scope
	for _, b := range m.bindings {
		if b.scope != last {
			last = b.scope
			heading(string(last))
		}
		if b.help != "" {
			row(strings.Join(listKeys(m.keys, b), " "), b.help)
		}
	}
	heading("Typed in the input")
	row("@role message", "Write to one role, or with @a @b to those alone")
	row("@path", "Attach a file, anywhere in a message")
	row("!command", "Run a command in your own shell, not sandboxed")
	for _, c := range slashCommands() {
		row(c.usage(), c.help)
	}
}
