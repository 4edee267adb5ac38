package brief

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

var (
	pythonFile      = lazy.Regexp(`(?:^|[^\w/.@-])([A-Za-z_]\w*)\.py\b`)
	conditionalPart = lazy.Regexp(`(?s)\{if (not )?(empty|existing|bug|module)\}\n?(.*?)\{end\}\n?`)
)

// Prompt fits the step's prompt to the job.
func (t Task) Prompt() string {
	// An example of a whole file helps where nothing else shows the way. In a project it is copied in place of the real work.
	module := ""
	if t.IsNewProject || !t.HasTests {
		module = moduleNamedIn(t.Request)
	}
	holds := map[string]bool{
		"empty": t.IsNewProject, "existing": !t.IsNewProject,
		"bug": t.IsBugFix, "module": t.IsNewProject || module != "",
	}
	prompt := conditionalPart().ReplaceAllStringFunc(t.Step.Prompt, func(part string) string {
		if match := conditionalPart().FindStringSubmatch(part); holds[match[2]] == (match[1] == "") {
			return match[3]
		}
		return ""
	})
	return strings.ReplaceAll(prompt, "{module}", cmp.Or(module, "main"))
}

// moduleNamedIn is the one Python module, other than a test, whose file a text names, or "".
func moduleNamedIn(text string) string {
	var names []string
	for _, match := range pythonFile().FindAllStringSubmatch(text, -1) {
		if name := match[1]; !strings.HasPrefix(name, "test_") && !slices.Contains(names, name) {
			names = append(names, name)
		}
		if len(names) > 1 {
			return ""
		}
	}
	return append(names, "")[0]
}
