package script

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// maxInner is the number of functions and inner scripts followed. Any further
// one counts as an ordinary command.
const maxInner = 64

var plainFlag = lazy.Regexp(`^--\w[\w=-]*$`)

// follow walks the function or inner script that a command starts, if it is known.
func (w *walker) follow(words []string, f flow) bool {
	if w.inner >= maxInner {
		return false
	}
	if body, ok := w.functions[words[0]]; ok {
		w.inner++
		f.final = w.decides(f)
		w.stmt(body, f)
		return true
	}
	text, options, ok := w.innerScript(words)
	if !ok {
		return false
	}
	w.inner++
	w.subshell(f, func(f flow) {
		w.errexit, w.pipefail, f.aborts = false, false, f.final
		w.isInner = true
		w.setOptions(options)
		w.script(text, f)
	})
	return true
}

func (w *walker) innerScript(words []string) (text string, options []string, ok bool) {
	program, args := path.Base(words[0]), words[1:]
	switch program {
	case "sh", "bash":
		at := slices.IndexFunc(args, func(a string) bool { return !isFlag(a) && a != "pipefail" })
		if at < 0 {
			return "", nil, false
		}
		if at > 0 && strings.HasSuffix(args[at-1], "c") {
			return args[at], args[:at], true
		}
		text, ok = w.read(path.Join(w.dir, args[at]))
		return text, args[:at], ok
	case "npm", "pnpm", "yarn":
		var manifest struct{ Scripts map[string]string }
		names := slices.DeleteFunc(operands(args), func(a string) bool { return a == "run" })
		if text, ok = w.read(path.Join(w.dir, "package.json")); !ok || len(names) == 0 || json.Unmarshal([]byte(text), &manifest) != nil {
			return "", nil, false
		}
		text, ok = manifest.Scripts[names[0]]
		for _, flag := range args[slices.Index(args, names[0]):] {
			if plainFlag().MatchString(flag) {
				text += " " + flag // the package manager passes it on
			}
		}
		return text, nil, ok
	}
	if strings.HasSuffix(program, ".sh") {
		text, ok = w.read(path.Join(w.dir, words[0]))
		shebang, _, _ := strings.Cut(text, "\n")
		options = strings.Fields(shebang)
	}
	return text, options, ok
}

func (w *walker) setOptions(args []string) {
	on := false
	for _, arg := range args {
		letters := isFlag(arg) && !strings.HasPrefix(arg, "--") || strings.HasPrefix(arg, "+")
		if letters {
			on = arg[0] == '-'
		}
		if arg == "errexit" || letters && strings.Contains(arg, "e") {
			w.errexit = on
		}
		if arg == "pipefail" {
			w.pipefail = on
		}
	}
}
