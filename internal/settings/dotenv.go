package settings

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/joho/godotenv"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

// An assignment is a line of a .env file, from its name on.
type assignment struct {
	name, line string
	number     int
}

// findAssignment returns the last line that sets name, in any letter case unless one has it exactly.
// Each line is parsed alone and only when needed, so the others may be in any dialect.
func findAssignment(lines []assignment, name string) (found assignment, ok bool) {
	for _, a := range lines {
		if a.name == name || found.name != name && strings.EqualFold(a.name, name) {
			found, ok = a, true
		}
	}
	return found, ok
}

// lineName lets the name follow odd spaces, and the word by which a shell sets a variable.
var lineName = lazy.Regexp(`(?i)^[\s\x{A0}\x{200B}\x{3000}\x{FEFF}]*(?:export\s+|setx?\s+|\$env:)?((\w+).*)`)

func assignments(text string) []assignment {
	var lines []assignment
	for i, line := range strings.Split(text, "\n") {
		if match := lineName().FindStringSubmatch(line); match != nil {
			lines = append(lines, assignment{match[2], match[1], i + 1})
		}
	}
	return lines
}

// value never shows the parser's error, which quotes the line.
func (a assignment) value(path string) (string, error) {
	parsed, err := godotenv.Unmarshal(a.line)
	value, assigned := parsed[a.name]
	switch {
	case err != nil || !assigned:
		return "", locale.Errorf("%s, line %d: write %s=VALUE, with a plain = and plain spaces, and close any quote on that line", path, a.number, a.name)
	case refersToVariable(a.line):
		return "", locale.Errorf("%s, line %d: variables are not expanded; write the value of %s itself, in single quotes if it holds a $", path, a.number, a.name)
	case strings.HasPrefix(value, "#") && !strings.ContainsAny(a.line[:strings.IndexByte(a.line, '#')], `"'`):
		return "", nil // A template's "NAME= # comment" is an empty value.
	}
	return value, nil
}

// refersToVariable finds a $ before any single quote or comment.
func refersToVariable(line string) bool {
	i := strings.IndexAny(line, "$'#")
	return i >= 0 && line[i] == '$'
}

// readDotenv reads the model variables of a .env file.
func readDotenv(path string) source {
	text, unreadable := readText(path)
	lines := assignments(text)
	s := variables(func(name string) (string, error) {
		if line, found := findAssignment(lines, name); found {
			value, err := line.value(path)
			return typed.Uncurl(value), err
		}
		return "", nil
	}, path)
	s.broken = cmp.Or(unreadable, s.broken)
	return s
}

// Variable reads a variable from the workspace's .env, for a command that was granted it.
func (s Settings) Variable(name string) (string, error) {
	if isKeyVariable(name) {
		return "", locale.Errorf("%s is a model's key, which no command gets: give the project its own key under another name", name)
	}
	path := filepath.Join(s.Workspace, ".env")
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	line, found := findAssignment(assignments(text), name)
	if !found {
		return "", locale.Errorf("%s does not set %s: add a line %s=VALUE there, or take the grant back", path, name, name)
	}
	return line.value(path)
}

// DotenvProblem says why the model variables of the workspace's .env cannot be read, even where they are not needed.
func (s Settings) DotenvProblem() error {
	problem := s.from.workspace.broken
	for _, p := range s.from.workspace.others {
		problem = cmp.Or(problem, p.broken)
	}
	return problem
}
