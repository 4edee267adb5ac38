package sandbox

import (
	"path/filepath"

	"teamtui/internal/lazy"
)

// runOnce takes the order to watch away from the test runners that obey it even in CI.
const runOnce = `const [node, program = "", ...words] = process.argv;
if (/\/(jest|vitest|_?mocha|react-scripts)(\.[cm]?js)?$/.test(program)) {
  const kept = words.filter(word => !/^--watch(All|-all)?(=true)?$/.test(word));
  if (program.includes("vitest") && ["watch", "dev"].includes(kept[0])) kept[0] = "run";
  process.argv = [node, program, ...kept];
}
`

var (
	namesWatching = lazy.Regexp(`(?i)watch|vitest dev`)
	testScript    = lazy.Regexp(`"test"\s*:.*`)
)

// unattended is for a command that nobody sits in front of. It has a terminal, so programs would wait for keys.
func unattended(p plan, script string) tool {
	t := tool{variables: variables{"CI": "true", "PAGER": "cat", "GIT_PAGER": "cat", "GIT_TERMINAL_PROMPT": "0"}}
	if namesWatching().MatchString(script) || testsWatch(p.Workspace) {
		t.adapt = func(env variables) []string {
			env.preload(p, ".run-once.cjs", runOnce)
			return nil
		}
	}
	return t
}

func testsWatch(workspace string) bool {
	for folder := range projectFolders(workspace) {
		if namesWatching().MatchString(testScript().FindString(readSettings(filepath.Join(folder, "package.json")))) {
			return true
		}
	}
	return false
}
