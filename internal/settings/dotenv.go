package settings

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/joho/godotenv"
)

var modelVariable = regexp.MustCompile(`(?i)^\s*(?:export\s+)?((?:DEEPSEEK|OPENAI)_(?:BASE_URL|API_KEY)|TEAMTUI_MODEL)\b`)

// readDotenv reads the model variables of a .env file. Each line is parsed
// alone, so the project's other lines may be in any dialect.
func readDotenv(path string) source {
	text, broken := readText(path)
	values := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		match := modelVariable.FindStringSubmatch(line)
		if match == nil {
			continue
		}
		name := strings.ToUpper(match[1])
		// The parser's error is not shown, because it quotes the key.
		parsed, err := godotenv.Unmarshal(line)
		value, assigned := parsed[match[1]]
		switch {
		case err != nil || !assigned:
			broken = cmp.Or(broken, fmt.Errorf("%s, line %d: write %s=VALUE, and close any quote", path, i+1, name))
		case refersToVariable(line):
			broken = cmp.Or(broken, fmt.Errorf("%s, line %d: variables are not expanded; write the value of %s itself", path, i+1, name))
		case strings.HasPrefix(value, "#"):
			// A template's "NAME= # comment" is an empty value.
		default:
			values[name] = value
		}
	}
	s := variables(func(name string) string { return values[name] }, " in "+path)
	s.broken = broken
	return s
}

// refersToVariable finds a $ before any single quote or comment.
func refersToVariable(line string) bool {
	i := strings.IndexAny(line, "$'#")
	return i >= 0 && line[i] == '$'
}

// Variable returns a variable's value from the workspace's .env, for a command that was granted it.
func (s Settings) Variable(name string) (string, error) {
	if modelVariable.MatchString(name) {
		return "", fmt.Errorf("%s sets up the model, so no command gets it: give the project a variable of another name", name)
	}
	path := filepath.Join(s.Workspace, ".env")
	text, err := readText(path)
	if err != nil {
		return "", err
	}
	values, err := godotenv.Unmarshal(text)
	value, found := values[name]
	if err != nil || !found {
		return "", fmt.Errorf("%s does not set %s: add a line %s=VALUE there, or take the grant back", path, name, name)
	}
	return value, nil
}
