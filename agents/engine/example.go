package engine

import (
	"slices"
	"strings"

	"teamtui/agents/team"
	"teamtui/internal/lazy"
)

var pythonFile = lazy.Regexp(`(?:^|[^\w/.@-])([A-Za-z_]\w*)\.py\b`)

// promptOf makes a prompt's example agree with the request, since small models follow the example.
func (s *State) promptOf(step team.Step) string {
	module := "main"
	if s.Job.Overview != nil && s.Job.Overview.Files == 0 { // in a project, an example of a named file would invite rewriting it
		module = moduleNamedIn(s.Job.Request, module)
	}
	return strings.ReplaceAll(step.Prompt, "{module}", module)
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
