package ui

import (
	"cmp"
	"slices"
	"strings"
	"time"

	tea "charm.land/bubbletea/v2"
	uv "github.com/charmbracelet/ultraviolet"

	"teamtui/agents/engine"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

// scope is where a binding applies, by the name that the help gives it.
type scope string

const (
	inInput      scope = "In the input"
	atGate       scope = "At a gate"
	atAcceptance scope = "At acceptance"
	inPane       scope = "In any pane"
	inCommand    scope = "In a running command"
	inEditor     scope = "While editing"
	inReason     scope = "While giving a reason"
	inChoice     scope = "While choosing"
	inDiff       scope = "In the diff view"
	inRuns       scope = "In the run pane"
	inBoard      scope = "On the task board"
	inBatch      scope = "Over several handoffs"
	inLessons    scope = "In /memory"
	inForget     scope = "When asked to forget"
	inTimeline   scope = "In the timeline"
	inRewind     scope = "When asked to rewind"
	inDoubt      scope = "When asked again"
	inHelp       scope = "In this help, /usage, /team or /vars"
	anywhere     scope = "Anywhere else"
)

// binding is what some keys do. It drives dispatch, the hint line, the help and the table in the docs.
type binding struct {
	scope scope
	keys  string // separated by spaces; the hint line shows the first
	label string // for the keys, where listing them would be long
	help  string // "" if another binding of the key explains both
	hint  string // "" keeps it off the hint line
	when  func(*model) bool
	do    func(m *model, key string)
}

func (b binding) keyNames() string { return cmp.Or(b.label, b.keys) }

// scopes lists those that apply now, the strongest first.
func (m *model) scopes() []scope {
	switch {
	case m.help != nil:
		return []scope{inHelp}
	case m.draft != nil && m.draft.isReason:
		return []scope{inReason}
	case m.draft != nil:
		return []scope{inEditor}
	case m.rewinding != nil && m.rewinding.asked:
		return []scope{inRewind}
	case m.rewinding != nil:
		return []scope{inTimeline}
	case m.batch != nil:
		return []scope{inBatch}
	case m.lessons != nil && m.lessons.asked:
		return []scope{inForget}
	case m.lessons != nil:
		return []scope{inLessons}
	case m.choice != nil:
		return []scope{inChoice}
	case m.doubted != "":
		return []scope{inDoubt}
	case m.typesIntoCommand():
		return []scope{inCommand}
	case m.focus == nil:
		return []scope{inInput, anywhere}
	case m.focus == m.board:
		return []scope{inBoard, inPane, anywhere}
	case m.focus == m.runs:
		return []scope{inRuns, inPane, anywhere}
	case m.focus == m.gates && m.gates.ShowsFiles():
		return []scope{m.gateScope(), inDiff, inPane, anywhere}
	case m.focus == m.gates:
		return []scope{m.gateScope(), inPane, anywhere}
	}
	return []scope{inPane, anywhere}
}

func (m *model) gateScope() scope {
	if m.gates.Gate().Kind == engine.AcceptanceGate {
		return atAcceptance
	}
	return atGate
}

// available lists the bindings of some scopes that would act now.
func (m *model) available(scopes ...scope) []binding {
	var available []binding
	for _, s := range scopes {
		for _, b := range m.bindings {
			if b.scope == s && (b.when == nil || b.when(m)) {
				available = append(available, b)
			}
		}
	}
	return available
}

func (m *model) bound(key string) (binding, bool) {
	for _, b := range m.available(m.scopes()...) {
		if slices.Contains(strings.Fields(b.keys), key) {
			return b, true
		}
	}
	return binding{}, false
}

// onlyTypes reports whether a message changes nothing but the text of the input.
func (m *model) onlyTypes(msg tea.Msg) bool {
	key, isKey := msg.(tea.KeyPressMsg)
	if !isKey || m.scopes()[0] != inInput {
		return false
	}
	_, bound := m.bound(key.String())
	return !bound
}

func (m *model) press(key tea.KeyPressMsg) {
	name := key.String()
	b, bound := m.bound(name)
	if m.ignores(name, b) {
		return
	}
	m.note = note{}
	switch {
	case bound:
		b.do(m, name)
	case m.help != nil, m.choice != nil, m.batch != nil:
	case m.rewinding != nil:
		m.rewinding.asked = false
	case m.draft != nil:
		m.draft.warned = false
		m.draft.Press(key)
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

// ignores reports whether a key was most likely meant for a gate or a command that has just gone.
func (m *model) ignores(key string, b binding) bool {
	switch {
	case time.Now().After(m.deafTill) || m.draft != nil || m.overlay() != nil:
		return false
	case m.focus != m.runs:
		return b.scope == atGate || b.scope == atAcceptance
	case key == leaveCommand:
		return false
	case m.runs.Running == nil:
		m.deafTill = time.Now().Add(mashGuard)
	}
	return true
}

func (m *model) paste(text string) {
	switch {
	case m.draft != nil:
		m.draft.Paste(text)
	case m.lessons != nil:
		m.lessons.asked = false
		m.lessons.Search.Insert(strings.Join(strings.Fields(text), " "))
		m.lessons.Filter()
	case m.typesIntoCommand() && m.runs.Terminal != nil:
		m.runs.Terminal.Paste(text)
	default:
		m.help, m.rewinding, m.batch = nil, nil, nil
		m.focusInput()
		m.input.Paste(text)
	}
}

// arrows stand for a key and its opposite on the hint line.
var arrows = map[string]string{"up": "↑↓", "left": "←→"}

// hints shows as many of the bindings as fit. The last always stays, since it is the way out or the help.
func (m *model) hints(bindings []binding, width int) string {
	var hints, keys []string
	for _, b := range bindings {
		key, _, _ := strings.Cut(b.keys, " ")
		if b.hint != "" && !slices.Contains(keys, key) {
			hints, keys = append(hints, m.look.Key(cmp.Or(arrows[key], key), b.hint)), append(keys, key)
		}
	}
	for len(hints) > 2 && m.look.Width(strings.Join(hints, "  ")) > width {
		hints = slices.Delete(hints, len(hints)-2, len(hints)-1)
	}
	return strings.Join(hints, "  ")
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
			row(b.keyNames(), b.help)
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
