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
	if !strings.HasPrefix(in.partialWord(), "@") {
		in.paths.current = false
	} else if !in.paths.current && !in.paths.loading {
		in.paths.loading = true
		in.m.inBackground(func() followUp {
			fresh := mention.NewPaths(in.m.Session.Files())
			return func() { in.paths = paths{Paths: fresh, current: true} }
		})
	}
}

// typedCommand returns the /command that the input starts with, once a space follows its name.
func (in *input) typedCommand() (slashCommand, bool) {
	if name, _, hasArgument := strings.Cut(in.Shown(), " "); hasArgument && strings.HasPrefix(name, "/") {
		return commandNamed(name)
	}
	return slashCommand{}, false
}

// partialWord is the word before the caret that suggestions would finish, if any.
func (in *input) partialWord() string {
	typed, before := in.Shown(), in.BeforeCaret()
	_, inCommand := in.typedCommand()
	switch {
	case inCommand && typed == before, strings.HasPrefix(typed, "/") && typed == before && !strings.Contains(typed, " "):
		return typed[strings.LastIndexByte(typed, ' ')+1:]
	case inCommand || strings.HasPrefix(typed, "!"):
		return "" // an @ in a command is only text
	}
	return mention.AtEnd(before)
}

func (in *input) suggestions() []suggestion {
	partial := in.partialWord()
	before := strings.TrimSuffix(in.BeforeCaret(), partial)
	var all, files []suggestion
	switch command, inCommand := in.typedCommand(); {
	case inCommand && command.offers != nil && in.Shown() == in.BeforeCaret():
		all = command.offers(in.m, strings.Fields(before)[1:])
	case inCommand || partial == "":
		return nil
	case partial[0] == '/':
		for _, c := range slashCommands() {
			all = append(all, suggestion{c.name, c.usage(), locale.T(c.help)})
		}
	default:
		all = in.roleSuggestions(strings.Fields(before), partial)
		for _, path := range in.paths.Matching(partial) {
			files = append(files, suggestion{word: mention.Of(path), label: visible.Line(path)})
		}
	}
	all = slices.DeleteFunc(all, func(s suggestion) bool {
		return len(partial) > len(s.word) || !strings.EqualFold(s.word[:len(partial)], partial)
	})
	if exact := slices.IndexFunc(all, func(s suggestion) bool { return strings.EqualFold(s.word, partial) }); exact > 0 {
		all[0], all[exact] = all[exact], all[0]
	}
	return append(all, files...)
}

// offersOptionalArguments reports whether the menu lists arguments that the command can do without, and none is chosen yet.
func (in *input) offersOptionalArguments() bool {
	command, inCommand := in.typedCommand()
	return inCommand && !in.picked && in.partialWord() == "" && (!command.needsArgument() || len(strings.Fields(in.Shown())) > 1)
}

// roleSuggestions offers the roles not yet named, if only roles stand before. An idle task is offered only once the dot in its name is typed.
func (in *input) roleSuggestions(before []string, partial string) []suggestion {
	if len(in.m.world.Table.Seats) > 0 && len(before) == 0 {
		return in.m.seatSuggestions()
	}
	var all []suggestion
	for _, role := range in.m.roles {
		word, count := "@"+role.Role.Name, len(before)
		before = slices.DeleteFunc(before, func(named string) bool { return strings.EqualFold(strings.TrimRight(named, ",:"), word) })
		if len(before) == count && (role.Task == nil || role.Active() || strings.Contains(partial, ".")) {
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
	in.Complete(len(in.partialWord()), in.suggested().word+" ")
	in.menu.Selected, in.picked = 0, false
}

// suggestsWholeCommand reports whether the mark is on a /command that needs no argument, so that Enter can run it.
func (in *input) suggestsWholeCommand() bool {
	_, inCommand := in.typedCommand()
	command, known := commandNamed(in.suggested().word)
	return known && !inCommand && !command.needsArgument()
}

func (in *input) runSuggested() {
	in.Complete(len(in.partialWord()), in.suggested().word)
	in.send()
}

// isUnfinished reports whether Enter should complete a word, so that it is seen before it acts.
func (in *input) isUnfinished() bool {
	partial, word := in.partialWord(), in.suggested().word
	_, inCommand := in.typedCommand()
	switch {
	case word == "" || in.offersOptionalArguments():
		return false
	case inCommand:
		return !strings.EqualFold(word, partial)
	case partial[0] == '/' || in.menu.Selected > 0:
		return word != partial
	case partial == in.Shown():
		return true // a mention alone is no message
	}
	// A role or a word such as @property may end a sentence, and only Tab takes a path for its scattered letters.
	letters := strings.ToLower(strings.TrimLeft(partial, `@"`))
	return word != partial && in.m.state.Roles[letters] == nil && strings.Contains(strings.ToLower(word), letters)
}

func (in *input) menuLines(height int) []string {
	if in.m.scope() != inInput {
		return nil
	}
	suggestions := in.suggestions()
	in.menu.Count = len(suggestions)
	menu := &in.menu
	if len(suggestions) > 0 && in.offersOptionalArguments() {
		menu = &scroll.Menu{Count: len(suggestions), Selected: -1}
	}
	return menu.Lines(in.m.look, min(height, menuLines), func(i int) string {
		s := suggestions[i]
		if s.help == "" {
			return in.m.look.CutStart(s.label, in.m.size.X-4)
		}
		return in.m.look.Fit(in.m.look.Accent.Of(s.label), max(suggestWidth, min(in.m.look.Width(s.label)+2, in.m.size.X/2))) + in.m.look.Muted.Of(s.help)
	})
}
