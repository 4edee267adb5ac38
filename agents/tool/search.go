package tool

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"teamtui/internal/phrase"
)

const (
	maxMatches    = 100
	maxMatchBytes = 240
)

func init() {
	type arguments struct {
		Pattern string `json:"pattern"`
		Path    string `json:"path"`
	}
	define(definition{
		name: "search", access: Reads, place: 20,
		description: "Find lines that match a regular expression, in all UTF-8 files up to 4 MB or those under path.",
		schema:      `{"type":"object","properties":{"path":{"type":"string"},"pattern":{"type":"string"}},"required":["pattern"]}`,
	}, func(files Files, a arguments) (Result, error) {
		pattern, err := regexp.Compile(a.Pattern)
		if err != nil || a.Pattern == "" {
			return Result{}, fmt.Errorf("pattern must be a regular expression in RE2 syntax, and %q is not", a.Pattern)
		}
		matches, err := files.Search(pattern, a.Path, maxMatches+1)
		return Result{Text: listMatches(matches)}, err
	})
}

func listMatches(matches []Match) string {
	var lines []string
	for _, match := range matches[:min(len(matches), maxMatches)] {
		lines = append(lines, fmt.Sprintf("%s:%d: %s", match.Path, match.Line, strings.TrimSpace(phrase.Truncate(match.Text, maxMatchBytes))))
	}
	if len(matches) > maxMatches {
		lines = append(lines, "[There are more; narrow the pattern or the path.]")
	}
	return cmp.Or(strings.Join(lines, "\n"), "Nothing matches.")
}
