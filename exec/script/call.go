package script

import (
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// call is one simple command of a script.
type call struct {
	program     string
	args        []string
	dir         string // relative to where the script starts
	decides     bool   // its failure can make the script fail
	kept        bool   // a later command may act on its status or output
	conditional bool   // it may be skipped, or have a fallback
	unheeded    bool   // it would decide, but this machine's bash goes on after it
}

var versioned = lazy.Regexp(`^(python|pip)[\d.]*$`)

func (c call) name() string { return versioned().ReplaceAllString(path.Base(c.program), "$1") }

// module returns the command that "python -m" or "coverage run -m" starts, or c itself.
func (c call) module() call {
	for c.name() == "python" || c.name() == "coverage" {
		at := slices.Index(c.args, "-m")
		if at < 0 || at+1 == len(c.args) || slices.ContainsFunc(c.args[:at], func(a string) bool { return strings.HasSuffix(a, ".py") }) {
			break
		}
		c.program, c.args = c.args[at+1], c.args[at+2:]
	}
	return c
}

// launched returns the command behind a launcher such as "uv run" or npx, or c itself.
func (c call) launched() call {
	args := c.args
	switch c.name() {
	case "uv", "poetry", "pipenv", "pdm", "npm", "pnpm":
		if len(args) == 0 || args[0] != "run" && args[0] != "exec" {
			return c
		}
		args = args[1:]
	case "npx", "uvx", "yarn":
	default:
		return c
	}
	for i, arg := range args {
		if !isFlag(arg) && (i == 0 || args[i-1] != "--with") {
			c.program, c.args = arg, args[i+1:]
			break
		}
	}
	return c
}

// runner returns the test runner that c starts, or nil.
func (c call) runner() *runner {
	c = c.launched().module()
	if c.asksForHelp() {
		return nil
	}
	if c.isDjangoTest() {
		return unittest
	}
	for _, r := range runners {
		program, argument, _ := strings.Cut(r.name, " ")
		if c.name() == program && (argument == "" || slices.Contains(c.args, argument) && (isFlag(argument) || operands(c.args)[0] == argument)) {
			return r
		}
	}
	return nil
}

// isDjangoTest reports whether c starts Django's runner, which reports as unittest does.
func (c call) isDjangoTest() bool {
	words := append([]string{c.program}, operands(c.args)...)
	if c.name() == "python" {
		words = words[1:]
	}
	return len(words) > 1 && words[1] == "test" && slices.Contains([]string{"manage.py", "django-admin", "django"}, path.Base(words[0]))
}

// source returns the Python or JavaScript file that c runs.
func (c call) source(read readFunc) (file, source string, ok bool) {
	c = c.launched()
	switch names := operands(c.args); {
	case c.name() == "python" && c.module().program != c.program:
		file = strings.ReplaceAll(c.module().program, ".", "/") + ".py"
	case (c.name() == "python" || c.name() == "node") && len(names) > 0:
		file = names[0]
	default:
		file = c.program
	}
	if !strings.HasSuffix(file, ".py") && !javaScriptFile().MatchString(file) {
		return "", "", false
	}
	file = path.Join(c.dir, file)
	source, ok = read(file)
	return file, source, ok
}

func (c call) asksForHelp() bool {
	return len(c.args) == 1 && slices.Contains([]string{"--version", "-V", "version", "--help"}, c.args[0])
}

var (
	// inert commands fail only through the machine, never through the work under test.
	inert      = strings.Fields("true : echo printf set cd pwd sleep mkdir touch rm cp mv chmod tee tail head trap source . unset clear date kill env which")
	onlyPrints = lazy.Regexp(`^(?:\s*(?:pass|assert True|(?:print|console\.log)\((?:'[^']*'|"[^"]*"|\d*)\)|exit\(0?\))\s*;?)*$`)
)

// canFail reports whether the status of c says anything about the work.
func (c call) canFail() bool {
	names := operands(c.args)
	switch c.name() {
	case "exit", "return":
		return len(c.args) > 0 && c.args[0] != "0"
	case "cat", "ls", "wait":
		return len(names) > 0
	case "test", "[":
		return slices.ContainsFunc(c.args, func(a string) bool { return strings.Contains(a, "$") || isFlag(a) && len(a) == 2 })
	case "python", "node":
		if c.asksForHelp() || len(c.args) == 2 && (c.args[0] == "-c" || c.args[0] == "-e") && onlyPrints().MatchString(c.args[1]) {
			return false
		}
	}
	return !slices.Contains(inert, c.name()) && !c.installs()
}

// tests reports whether a fault in the work can fail the script through c.
func (c call) tests() bool { return c.decides && c.canFail() }
