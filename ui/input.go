package ui

import (
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/internal/visible"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// input is where the human writes to the team.
type input struct {
	*field.Field
	history []string
	back    int    // how far into the history the text is recalled from
	unsent  string // the text from before that
	menu    scroll.Menu
}

func newInput(look *paint.Look, state *engine.State) input {
	in := input{Field: field.New(look, "")}
	for _, entry := range state.Entries {
		if entry.Kind == engine.HumanEntry {
			in.history = append(in.history, entry.Text)
		}
	}
	return in
}

func (in *input) press(key tea.KeyPressMsg) {
	in.Press(key)
	in.menu.Selected = 0
}

// clear empties the input. Its text can be recalled.
func (in *input) clear() {
	in.history, in.back, in.menu.Selected = slices.Compact(append(in.history, in.Text())), 0, 0
	in.SetText("")
}

// keep puts text into the input, before whatever is being typed there.
func (in *input) keep(text string) { in.SetText(paint.Join("\n", text, in.Text())) }

func (in *input) recall(by int) {
	back := in.back - by
	if back < 0 || back > len(in.history) {
		return
	}
	if in.back == 0 {
		in.unsent = in.Text()
	}
	if in.back = back; back == 0 {
		in.SetText(in.unsent)
	} else {
		in.SetText(in.history[len(in.history)-back])
	}
}

// moveInInput goes up or down: in the suggestions, else in the text, else in the history.
func (m *model) moveInInput(by int) {
	if m.input.menu.Count = len(m.suggestions()); m.input.menu.Count > 0 && m.input.back == 0 {
		m.input.menu.Move(by)
	} else if !m.input.MoveRows(by) {
		m.input.recall(by)
	}
}

// suggestion is a way to finish a @role, a @path or a /command.
type suggestion struct{ word, label, help string }

// begun is the word before the caret that suggestions would finish, if any.
func (m *model) begun() string {
	typed := m.input.Text()
	name, _, hasArgument := strings.Cut(typed, " ")
	switch {
	case !strings.HasPrefix(typed, "/") && !strings.HasPrefix(typed, "!"):
	case typed[0] == '/' && !hasArgument && typed == m.input.BeforeCaret():
		return typed
	case typed[0] == '!' || slices.ContainsFunc(slashCommands(), func(c slashCommand) bool { return strings.EqualFold(c.name, name) }):
		return "" // an @ in a command is only text
	}
	return mentionAtEnd(m.input.BeforeCaret())
}

func (m *model) suggestions() []suggestion {
	begun := m.begun()
	var all []suggestion
	switch {
	case begun == "":
		return nil
	case begun[0] == '/':
		for _, c := range slashCommands() {
			all = append(all, suggestion{c.name, c.usage(), c.help})
		}
	default:
		all = m.addressees(strings.Fields(strings.TrimSuffix(m.input.BeforeCaret(), begun)), begun)
	}
	all = slices.DeleteFunc(all, func(s suggestion) bool {
		return len(begun) > len(s.word) || !strings.EqualFold(s.word[:len(begun)], begun)
	})
	if begun[0] == '@' {
		all = append(all, m.paths.matching(strings.TrimPrefix(begun[1:], `"`))...)
	}
	return all
}

// addressees offers the roles not yet named, if only roles stand before. Tasks at rest wait for the dot in their name.
func (m *model) addressees(before []string, begun string) []suggestion {
	var all []suggestion
	for _, role := range m.roles {
		word, count := "@"+role.Role.Name, len(before)
		before = slices.DeleteFunc(before, func(named string) bool { return strings.EqualFold(strings.TrimRight(named, ",:"), word) })
		if len(before) == count && (role.Task == nil || role.Active() || strings.Contains(begun, ".")) {
			all = append(all, suggestion{word, visible.Line(word), visible.Line(role.Role.Title)})
		}
	}
	if len(before) > 0 {
		return nil
	}
	return all
}

// suggested is the chosen suggestion, or the zero one.
func (m *model) suggested() suggestion {
	if all := m.suggestions(); len(all) > 0 {
		return all[min(m.input.menu.Selected, len(all)-1)]
	}
	return suggestion{}
}

func (m *model) complete() {
	m.input.Complete(len(m.begun()), m.suggested().word+" ")
	m.input.menu.Selected = 0
}

// isUnfinished reports whether Enter should complete a word, so that it is seen before it acts.
func (m *model) isUnfinished() bool {
	begun, word := m.begun(), m.suggested().word
	switch {
	case word == "":
		return false
	case begun[0] == '/' || m.input.menu.Selected > 0:
		return word != begun
	case begun == m.input.Text():
		return true // alone, it says nothing yet
	}
	// A role or a word such as @property may end a sentence, and only Tab takes a path for its scattered letters.
	letters := strings.ToLower(strings.TrimLeft(begun, `@"`))
	return word != begun && m.state.Roles[letters] == nil && strings.Contains(strings.ToLower(word), letters)
}

// send acts on the input.
func (m *model) send() {
	typed := m.input.Text()
	m.input.clear()
	text := strings.TrimSpace(typed)
	if script, isOwn := strings.CutPrefix(text, "!"); isOwn {
		m.submit(typed, sending(engine.RunOwn{Script: script}))
		m.ownLeads = true
	} else if text != "" && !m.runSlashCommand(text) {
		m.submit(typed, saying(text))
	}
}

// submit gives an order for what was typed, which comes back to the input if the order is refused.
func (m *model) submit(typed string, o order) {
	m.chosen, m.ownLeads = nil, false
	m.give(o, func(err error) {
		if err != nil {
			m.ownLeads = false
			m.input.keep(typed)
		}
	})
}

func (m *model) placeholder() string {
	gate := m.gates.Gate()
	switch {
	case m.state.Job.ID == 0:
		return "describe what to build or change"
	case m.state.Accepted:
		return "a new request, @role, @path, !command or /"
	case gate.Kind == engine.QuestionGate:
		return "your answer, @role, !command or /"
	case gate.Kind == engine.AcceptanceGate:
		return "a message sends the work back; or @role, !command, /"
	}
	return "message the team, @role, @path, !command or /"
}
