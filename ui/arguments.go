package ui

import (
	"maps"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/exec/grant"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/themes"
	"teamtui/ui/paint"
)

// arguments offers the next word of a command, given those before it.
type arguments func(m *model, before []string) []suggestion

// offer makes a suggestion that is safe to draw, since its words may come from a team, a model or a file.
func offer(word, help string) suggestion {
	return suggestion{word, visible.Line(word), visible.Line(help)}
}

func offerAll(words ...string) []suggestion {
	all := make([]suggestion, len(words))
	for i, word := range words {
		all[i] = offer(word, "")
	}
	return all
}

// firstArgument offers a list for a command's first word only.
func firstArgument(list func(*model) []suggestion) arguments {
	return func(m *model, before []string) []suggestion {
		if len(before) > 0 {
			return nil
		}
		return list(m)
	}
}

func modeNames(*model) []suggestion {
	var all []suggestion
	for _, mode := range engine.Modes {
		all = append(all, offer(string(mode), paint.Join(" · ", strings.TrimPrefix(nameOfMode(mode), string(mode)), explainMode(mode))))
	}
	return all
}

func themeNames(*model) []suggestion { return offerAll(themes.Names()...) }

func documentNames(m *model) []suggestion {
	var all []suggestion
	for _, document := range m.state.Documents() {
		all = append(all, offer(document.Step, paint.Join(" · ", translated(document.Step), m.roleTitle(m.state.Team.Step(document.Step).Role))))
	}
	return all
}

// translated is what the screen calls a name that is typed, or "" if that is the same.
func translated(name string) string {
	return strings.TrimSpace(strings.TrimPrefix(locale.Typed(name), name))
}

func promotableNames(m *model) []suggestion { return offerAll(m.promotable...) }

// grantKinds starts with the network, the one kind that needs no further word.
func grantKinds(*model) []suggestion {
	return []suggestion{
		offer(string(grant.Network), locale.T("all of it")), offer(string(grant.Port), locale.T("of this machine, such as a database's")),
		offer(string(grant.Socket), locale.T("by its path")), offer(string(grant.Folder), locale.T(`to read; add "write" to change it`)),
		offer(string(grant.File), locale.T("a secret one, such as .env")), offer(string(grant.Variable), locale.T("from .env")),
	}
}

// rolesAndModels offers the models that the session or the settings name. Any other can be typed.
func rolesAndModels(m *model, before []string) []suggestion {
	var all []suggestion
	if len(before) > 1 || len(before) == 1 && m.state.Roles[strings.ToLower(strings.TrimPrefix(before[0], "@"))] == nil {
		return nil
	}
	for _, role := range m.roles {
		if len(before) == 0 && role.Task == nil {
			all = append(all, offer(role.Role.Name, m.roleTitle(role.Role.Name)))
		}
	}
	s := m.Session.Settings()
	names := slices.Concat([]string{s.Endpoint.Model}, slices.Collect(maps.Keys(s.Models)), slices.Collect(maps.Values(s.RoleModels)), slices.Collect(maps.Values(m.state.Models)))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if name != "" {
			all = append(all, offer(name, locale.T("a model")))
		}
	}
	return append(all, offer("default", locale.T("undoes a switch")))
}

func onOrOff(*model) []suggestion { return offerAll("on", "off") }
