package settings

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/joho/godotenv"
)

var lineName = regexp.MustCompile(`(?i)^\s*(?:export\s+)?(\w+)`)

// An assignment is a line of a .env file, and the name that it starts with.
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

func assignments(text string) []assignment {
	var lines []assignment
	for i, line := range strings.Split(text, "\n") {
		if match := lineName.FindStringSubmatch(line); match != nil {
			lines = append(lines, assignment{match[1], line, i + 1})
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
		return "", fmt.Errorf("%s, line %d: write %s=VALUE, and close any quote on that line", path, a.number, a.name)
	case refersToVariable(a.line):
		return "", fmt.Errorf("%s, line %d: variables are not expanded; write the value of %s itself, in single quotes if it holds a $", path, a.number, a.name)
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
			return line.value(path)
		}
		return "", nil
	}, path)
	s.broken = cmp.Or(unreadable, s.broken)
	return s
}

// Variable reads a variable from the workspace's .env, for a command that was granted it.
func (s Settings) Variable(name string) (string, error) {
	if slices.ContainsFunc(presets, func(p Provider) bool { return strings.EqualFold(p.keyVariable, name) }) {
		return "", fmt.Errorf("%s is a model's key, which no command gets: give the project its own key under another name", name)
	}
	path := filepath.Join(s.Workspace, ".env")
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	line, found := findAssignment(assignments(text), name)
	if !found {
		return "", fmt.Errorf("%s does not set %s: add a line %s=VALUE there, or take the grant back", path, name, name)
	}
	return line.value(path)
}
