package sandbox

import (
	osexec "os/exec"
	"runtime"

	"teamtui/exec/script"
)

// shellFor returns the command that runs a script. It must be called where the
// command will run, since it looks for a shell and a Python.
func shellFor(p plan, env variables, text string) []string {
	if runtime.GOOS == "darwin" {
		text = script.ForOldBash(text)
	}
	argv := []string{"/bin/sh", "-e", "-c", text}
	if bash, err := osexec.LookPath("bash"); err == nil {
		argv = []string{bash, "-e", "-o", "pipefail", "-c", text}
	}
	return withPython(p, env, argv)
}

// Forgiving has a script go on after a failure, as whoever explores in a shell expects. Lines keep their numbers.
func Forgiving(text string) string {
	return `set +e; [ -z "$BASH" ] || set +o pipefail; ` + text
}
