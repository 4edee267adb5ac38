package ui

import (
	"cmp"
	"image"
	"slices"
	"strconv"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/locale"
	"teamtui/ui/keymap"
	"teamtui/ui/palette"
)

var inPalette = &scope{name: "In the palette", takesText: true, typesInFooter: true}

func paletteBindings() []binding {
	return []binding{
		{scope: inPalette, on: "up down", hint: "choose", help: "Choose; letters search", do: moveOverlay((*commandPalette).Move, 1)},
		{scope: inPalette, on: "page_up page_down", help: "Move by a page", do: moveOverlay((*commandPalette).Move, menuLines)},
		{scope: inPalette, on: "take", hint: "do it", help: "Do what is chosen", do: onOverlay((*commandPalette).take)},
		{scope: inPalette, on: "close palette", hint: "close", help: "Close it", do: closeOverlay},
	}
}

// commandPalette is the overlay that searches every action and command that applies.
type commandPalette struct {
	overlayDefaults
	*palette.Palette
	m *model
}

// openPalette lists what applies at the focus and at a gate in sight, then the commands, the panes and the rest.
func openPalette(m *model) {
	scopes := m.scope().stack()
	gateInSight := len(m.state.Gates) > 0 && !m.layout.inside(m.gates).Empty()
	if gateInSight && m.focus != m.gates {
		scopes = append(scopes, m.gateScope())
	}
	p := &commandPalette{m: m}
	near, far := p.actionEntries(scopes)
	p.Palette = palette.New(m.look, slices.Concat(near, p.commandEntries(), p.paneEntries(), far))
	m.overlays.open(p)
}

func (p *commandPalette) scope() *scope { return inPalette }

func (p *commandPalette) press(key tea.KeyPressMsg) { p.Press(key) }

func (p *commandPalette) paste(text string) bool {
	p.Paste(text)
	return true
}

func (p *commandPalette) changeFooter(f *footer) {
	*f = footer{prompt: func(height int) ([]string, *image.Point) {
		lines, caret := p.Lines(p.m.size.X, height)
		return lines, &caret
	}}
}

func (p *commandPalette) take() {
	if entry, found := p.Chosen(); found {
		p.m.overlays.close(p)
		entry.Do()
	}
}

// actionEntries returns the actions of this very place as near, and moves and general actions as far.
func (p *commandPalette) actionEntries(scopes []*scope) (near, far []palette.Entry) {
	m := p.m
	listed := []string{"palette", "leave"}
	for _, b := range m.available(scopes...) {
		for action := range strings.FieldsSeq(b.on) {
			switch {
			case b.on == paneActions || slices.Contains(listed, action): // of an action's bindings, the first acts
			case b.on == action && b.scope != anywhere && b.scope != outsideCommands && action != "new_line":
				near = append(near, p.actionEntry(b, action))
			default:
				far = append(far, p.actionEntry(b, action))
			}
			listed = append(listed, action)
		}
	}
	return near, far
}

// actionEntry acts only if things still stand as they did, since the team goes on behind the palette.
func (p *commandPalette) actionEntry(b binding, action string) palette.Entry {
	m := p.m
	shown, focus, forGate := m.gates.Shown(), m.focus, b.scope.decidesGate()
	entry := palette.Entry{Name: action, Help: locale.T(p.explain(b)), English: p.explain(b), Key: p.keyNow(action), Do: func() {
		gatesChanged := forGate && !slices.EqualFunc(shown, m.gates.Shown(), isSameVersion)
		if m.focus != focus || gatesChanged || !b.applies(m) {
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
		entry.Key = ""
		if m.firstKey(action, false) != "" {
			entry.Key = locale.F("%s at the gate", keymap.Short(m.firstKey(action, false)))
		}
	}
	return entry
}

// explain gives a binding's help, or that of another binding of the same actions.
func (p *commandPalette) explain(b binding) string {
	m := p.m
	help := b.help
	for _, other := range m.bindings {
		if other.on == b.on && other.scope == b.scope {
			help = cmp.Or(help, other.help)
		}
	}
	return cmp.Or(help, b.hint)
}

// keyNow is the first key that would do an action now, or "".
func (p *commandPalette) keyNow(action string) string {
	m := p.m
	for _, key := range m.keys.Keys(action, false) {
		if _, does := m.bound(key); does == action {
			return keymap.Short(key)
		}
	}
	return ""
}

// commandEntries runs a command at once, unless it needs an argument.
func (p *commandPalette) commandEntries() []palette.Entry {
	m := p.m
	var entries []palette.Entry
	for _, c := range slashCommands() {
		entries = append(entries, palette.Entry{Name: c.name, Help: locale.T(c.help), English: c.help, Do: func() {
			if c.needsArgument() {
				m.input.prefill(c.name + " ")
				return
			}
			typed := m.input.Content()
			c.do(m, "")
			m.input.SetContent(typed) // a refusal gives a command back to the input, where this one never was
		}})
	}
	return entries
}

func (p *commandPalette) paneEntries() []palette.Entry {
	m := p.m
	var entries []palette.Entry
	add := func(number int, help, english string) {
		action := "pane_" + strconv.Itoa(number)
		entries = append(entries, palette.Entry{Name: action, Help: help, English: english, Key: p.keyNow(action), Do: func() { m.chooseNumber(action) }})
	}
	for i, role := range m.roles[:min(len(m.roles), 9)] {
		if role.Task == nil {
			add(i+1, locale.F("Go to the pane of %s", m.roleTitle(role.Role.Name)), role.Role.Title)
		}
	}
	add(0, locale.T("Go to the run pane"), "run pane")
	return entries
}
