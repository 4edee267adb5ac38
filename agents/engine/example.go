package engine

import (
	"slices"
	"strings"

	"teamtui/agents/team"
	"teamtui/internal/lazy"
)

var (
	pythonFile      = lazy.Regexp(`(?:^|[^\w/.@-])([A-Za-z_]\w*)\.py\b`)
	conditionalPart = lazy.Regexp(`(?s)\{if (empty|existing)\}\n?(.*?)\{end\}\n?`)
)

// promptOf fits a prompt to the workspace. An example of a whole file helps in an empty one, and in a project is copied in place of the real work.
func (s *State) promptOf(step team.Step) string {
	module, applies := "main", "existing"
	if s.Job.Overview != nil && s.Job.Overview.Files == 0 {
		module, applies = moduleNamedIn(s.Job.Request, module), "empty"
	}
	prompt := conditionalPart().ReplaceAllStringFunc(step.Prompt, func(part string) string {
		if match := conditionalPart().FindStringSubmatch(part); match[1] == applies {
			return match[2]
		}
		return ""
	})
	return strings.ReplaceAll(prompt, "{module}", module)
}

// moduleNamedIn is the one Python module, other than a test, whose file a text names.
func moduleNamedIn(text, otherwise string) string {
	var names []string
	for _, match := range pythonFile().FindAllStringSubmatch(text, -1) {
		if name := match[1]; !strings.HasPrefix(name, "test_") && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(names) > 1 {
			return otherwise
		}
	}
	return append(names, otherwise)[0]
}
