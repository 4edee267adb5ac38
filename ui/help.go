package ui

import (
	"strings"

	"teamtui/internal/locale"
	"teamtui/ui/keymap"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

func openHelp(m *model) {
	const keysWidth = 32
	help := &pane.Page{Look: m.look, Title: locale.T("Keys and commands")}
	heading := func(text string) {
		if len(help.Sections) > 0 {
			help.Add(scroll.Gap)
		}
		help.Add(scroll.NewText(text, m.look.Heading.Wrap))
	}
	row := func(keys, text string) {
		help.Add(scroll.Block(func(width int) []string {
			return m.look.Hang(m.look.Fit("  "+m.look.Accent.Of(keys), keysWidth), paint.Plain.Wrap(text, width-keysWidth))
		}))
	}
	var last *scope
	for _, b := range m.bindings {
		if b.help == "" {
			continue
		}
		if b.scope != last {
			last = b.scope
			heading(locale.T(last.name))
		}
		row(strings.Join(listKeys(m.keys, b), " "), locale.T(b.help))
	}
	heading(locale.T("Typed in the input"))
	row(locale.T("@role message"), locale.T("Write to one role, or with @a @b to those alone"))
	row(locale.T("@path"), locale.T("Attach a file, anywhere in a message"))
	row(locale.T("!command"), locale.T("Run a command in your own shell, not sandboxed"))
	for _, c := range slashCommands() {
		row(c.usage(), locale.T(c.help))
	}
	openPage(m, help)
}

// listKeys gives a binding's keys as the help shows them.
func listKeys(keys keymap.Map, b binding) []string {
	var names []string
	for _, action := range listActions(b) {
		if action == "…" {
			names = append(names, action)
		}
		for _, key := range keys.Keys(action, b.scope.takesText) {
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
