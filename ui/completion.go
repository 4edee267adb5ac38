package ui

import (
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/mention"
)

// suggestion is a way to finish a @role, a @path, a /command or its argument.
type suggestion struct{ word, label, help string }

// paths is what a @path completes to.
type paths struct {
	mention.Paths
	loading, current bool
}

// loadPaths lists the files anew whenever a mention begins. Until that is done, the last list serves.
func (m *model) loadPaths() {
	if !strings.HasPrefix(m.begun(), "@") {
		m.paths.current = false
	} else if !m.paths.current && !m.paths.loading {
		m.paths.loading = true
		m.aside(func() followUp {
			fresh := mention.NewPaths(m.Session.Files())
			return func() { m.paths = paths{Paths: fresh, current: true} }
		})
	}
}

// commandInHand returns the /command that the input starts with, once a space follows its name.
func (m *model) commandInHand() (slashCommand, bool) {
	if name, _, hasArgument := strings.Cut(m.input.Shown(), " "); hasArgument && strings.HasPrefix(name, "/") {
		return commandNamed(name)
	}
	return slashCommand{}, false
}

// begun is the word before the caret that suggestions would finish, if any.
func (m *model) begun() string {
	typed, before := m.input.Shown(), m.input.BeforeCaret()
	_, inCommand := m.commandInHand()
	switch {
	case inCommand && typed == before, strings.HasPrefix(typed, "/") && typed == before && !strings.Contains(typed, " "):
		return typed[strings.LastIndexByte(typed, ' ')+1:]
	case inCommand || strings.HasPrefix(typed, "!"):
		return "" // an @ in a command is only text
	}
	return mention.AtEnd(before)
}

func (m *model) suggestions() []suggestion {
	begun := m.begun()
	before := strings.TrimSuffix(m.input.BeforeCaret(), begun)
	var all, files []suggestion
	switch command, inCommand := m.commandInHand(); {
	case inCommand && command.offers != nil && m.input.Shown() == m.input.BeforeCaret():
		all = command.offers(m, strings.Fields(before)[1:])
	case inCommand || begun == "":
		return nil
	case begun[0] == '/':
		for _, c := range slashCommands() {
			all = append(all, suggestion{c.name, c.usage(), locale.T(c.help)})
		}
	default:
		all = m.addressees(strings.Fields(before), begun)
		for _, path := range m.paths.Matching(begun) {
			files = append(files, suggestion{word: mention.Of(path), label: visible.Line(path)})
		}
	}
	all = slices.DeleteFunc(all, func(s suggestion) bool {
		return len(begun) > len(s.word) || !strings.EqualFold(s.word[:len(begun)], begun)
	})
	if exact := slices.IndexFunc(all, func(s suggestion) bool { return strings.EqualFold(s.word, begun) }); exact > 0 {
		all[0], all[exact] = all[exact], all[0]
	}
	return append(all, files...)
}

// onlyOffers reports whether the menu lists arguments that the command can do without, and none is chosen yet.
func (m *model) onlyOffers() bool {
	command, inCommand := m.commandInHand()
	return inCommand && !m.input.picked && m.begun() == "" && (!command.needsArgument() || len(strings.Fields(m.input.Shown())) > 1)
}

// addressees offers the roles not yet named, if only roles stand before. Tasks at rest wait for the dot in their name.
func (m *model) addressees(before []string, begun string) []suggestion {
	var all []suggestion
	for _, role := range m.roles {
		word, count := "@"+role.Role.Name, len(before)
		before = slices.DeleteFunc(before, func(named string) bool { return strings.EqualFold(strings.TrimRight(named, ",:"), word) })
		if len(before) == count && (role.Task == nil || role.Active() || strings.Contains(begun, ".")) {
			all = append(all, offer(word, m.roleTitle(role.Role.Name)))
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
	m.input.menu.Selected, m.input.picked = 0, false
}

// suggestsWholeCommand reports whether the mark is on a /command that needs no argument, so that Enter can run it.
func (m *model) suggestsWholeCommand() bool {
	_, inCommand := m.commandInHand()
	command, known := commandNamed(m.suggested().word)
	return known && !inCommand && !command.needsArgument()
}

func (m *model) runSuggested() {
	m.input.Complete(len(m.begun()), m.suggested().word)
	m.send()
}

// isUnfinished reports whether Enter should complete a word, so that it is seen before it acts.
func (m *model) isUnfinished() bool {
	begun, word := m.begun(), m.suggested().word
	_, inCommand := m.commandInHand()
	switch {
	case word == "" || m.onlyOffers():
		return false
	case inCommand:
		return !strings.EqualFold(word, begun)
	case begun[0] == '/' || m.input.menu.Selected > 0:
		return word != begun
	case begun == m.input.Shown():
		return true // alone, it says nothing yet
	}
	// A role or a word such as @property may end a sentence, and only Tab takes a path for its scattered letters.
	letters := strings.ToLower(strings.TrimLeft(begun, `@"`))
	return word != begun && m.state.Roles[letters] == nil && strings.Contains(strings.ToLower(word), letters)
}
