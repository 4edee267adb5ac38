package script

import (
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// call is one simple command of a script.
type call struct {
	program string
	args    []string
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

func (c call) asksForHelp() bool {
	return len(c.args) == 1 && slices.Contains([]string{"--version", "-V", "version", "--help"}, c.args[0])
}
