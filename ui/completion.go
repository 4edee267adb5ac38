package ui

import (
	"slices"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/mention"
	"teamtui/ui/scroll"
)

// suggestion is a way to finish a @role, a @path, a /command or its argument.
type suggestion struct{ word, label, help string }

// paths is what a @path completes to.
type paths struct {
	mention.Paths
	loading, current bool
}

// loadPaths lists the files anew whenever a mention begins. Until that is done, the last list serves.
func (in *input) loadPaths() {
	if !strings.HasPrefix(in.begun(), "@") {
		in.paths.current = false
	} else if !in.paths.current && !in.paths.loading {
		in.paths.loading = true
		in.m.aside(func() followUp {
			fresh := mention.NewPaths(in.m.Session.Files())
			return func() { in.paths = paths{Paths: fresh, current: true} }
		})
	}
}

// commandInHand returns the /command that the input starts with, once a space follows its name.
func (in *input) commandInHand() (slashCommand, bool) {
	if name, _, hasArgument := strings.Cut(in.Shown(), " "); hasArgument && strings.HasPrefix(name, "/") {
		return commandNamed(name)
	}
	return slashCommand{}, false
}

// begun is the word before the caret that suggestions would finish, if any.
func (in *input) begun() string {
	typed, before := in.Shown(), in.BeforeCaret()
	_, inCommand := in.commandInHand()
	switch {
	case inCommand && typed == before, strings.HasPrefix(typed, "/") && typed == before && !strings.Contains(typed, " "):
		return typed[strings.LastIndexByte(typed, ' ')+1:]
	case inCommand || strings.HasPrefix(typed, "!"):
		return "" // an @ in a command is only text
	}
	return mention.AtEnd(before)
}

func (in *input) suggestions() []suggestion {
	begun := in.begun()
	before := strings.TrimSuffix(in.BeforeCaret(), begun)
	var all, files []suggestion
	switch command, inCommand := in.commandInHand(); {
	case inCommand && command.offers != nil && in.Shown() == in.BeforeCaret():
		all = command.offers(in.m, strings.Fields(before)[1:])
	case inCommand || begun == "":
		return nil
	case begun[0] == '/':
		for _, c := range slashCommands() {
			all = append(all, suggestion{c.name, c.usage(), locale.T(c.help)})
		}
	default:
		all = in.addressees(strings.Fields(before), begun)
		for _, path := range in.paths.Matching(begun) {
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
func (in *input) onlyOffers() bool {
	command, inCommand := in.commandInHand()
	return inCommand && !in.picked && in.begun() == "" && (!command.needsArgument() || len(strings.Fields(in.Shown())) > 1)
}

// addressees offers the roles not yet named, if only roles stand before. Tasks at rest wait for the dot in their name.
func (in *input) addressees(before []string, begun string) []suggestion {
	var all []suggestion
	for _, role := range in.m.roles {
		word, count := "@"+role.Role.Name, len(before)
		before = slices.DeleteFunc(before, func(named string) bool { return strings.EqualFold(strings.TrimRight(named, ",:"), word) })
		if len(before) == count && (role.Task == nil || role.Active() || strings.Contains(begun, ".")) {
			all = append(all, offer(word, in.m.roleTitle(role.Role.Name)))
		}
	}
	if len(before) > 0 {
		return nil
	}
	return all
}

// suggested is the chosen suggestion, or the zero one.
func (in *input) suggested() suggestion {
	if all := in.suggestions(); len(all) > 0 {
		return all[min(in.menu.Selected, len(all)-1)]
	}
	return suggestion{}
}

func (in *input) complete() {
	in.Complete(len(in.begun()), in.suggested().word+" ")
	in.menu.Selected, in.picked = 0, false
}

// suggestsWholeCommand reports whether the mark is on a /command that needs no argument, so that Enter can run it.
func (in *input) suggestsWholeCommand() bool {
	_, inCommand := in.commandInHand()
	command, known := commandNamed(in.suggested().word)
	return known && !inCommand && !command.needsArgument()
}

func (in *input) runSuggested() {
	in.Complete(len(in.begun()), in.suggested().word)
	in.send()
}

// isUnfinished reports whether Enter should complete a word, so that it is seen before it acts.
func (in *input) isUnfinished() bool {
	begun, word := in.begun(), in.suggested().word
	_, inCommand := in.commandInHand()
	switch {
	case word == "" || in.onlyOffers():
		return false
	case inCommand:
		return !strings.EqualFold(word, begun)
	case begun[0] == '/' || in.menu.Selected > 0:
		return word != begun
	case begun == in.Shown():
		return true // alone, it says nothing yet
	}
	// A role or a word such as @property may end a sentence, and only Tab takes a path for its scattered letters.
	letters := strings.ToLower(strings.TrimLeft(begun, `@"`))
	return word != begun && in.m.state.Roles[letters] == nil && strings.Contains(strings.ToLower(word), letters)
}

func (in *input) menuLines(height int) []string {
	if in.m.scope() != inInput {
		return nil
	}
	suggestions := in.suggestions()
	in.menu.Count = len(suggestions)
	menu := &in.menu
	if len(suggestions) > 0 && in.onlyOffers() {
		menu = &scroll.Menu{Count: len(suggestions), Selected: -1}
	}
	return menu.Lines(in.m.look, height, func(i int) string {
		s := suggestions[i]
		if s.help == "" {
			return in.m.look.CutStart(s.label, in.m.size.X-4)
		}
		return in.m.look.Fit(in.m.look.Accent.Of(s.label), max(suggestWidth, min(in.m.look.Width(s.label)+2, in.m.size.X/2))) + in.m.look.Muted.Of(s.help)
	})
}
