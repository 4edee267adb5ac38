package project

import (
	"path"
	"slices"
	"strings"

	"teamtui/internal/lazy"
)

// Lines of Lint's output that are no findings.
const (
	othersMark = "In other files:"
	cutMark    = "The rest is left out."
)

var (
	finding    = lazy.Regexp(`(?m)^(.+?)(?::\d+(?::\d+)?|: line \d+): ([^\r\n]+)`)
	lineNumber = lazy.Regexp(` \(detected at line \d+\)| (?:on|at|from|in) line \d+|(\.go):\d+(?::\d+)?`)
)

// Findings gives the problems in Lint's output as "path: message" without line
// numbers, sorted, so that those from before a change can be told from new ones.
// A problem that occurs twice is listed twice.
func Findings(output string) (findings []string) {
	for _, m := range finding().FindAllStringSubmatch(output, -1) {
		findings = append(findings, path.Clean(m[1])+": "+lineNumber().ReplaceAllString(m[2], "$1"))
	}
	slices.Sort(findings)
	return findings
}

// Fresh is the lines of Lint's output that its output on the old files does not account for.
// Where that was cut, the part that it may have left out does not count.
func Fresh(output, before string) string {
	if strings.Contains(before, cutMark) {
		if output, _, _ = strings.Cut(output, othersMark); !strings.Contains(before, othersMark) {
			return ""
		}
	}
	old := map[string]int{}
	for _, known := range Findings(before) {
		old[known]++
	}
	var fresh strings.Builder
	for line := range strings.Lines(output) {
		for _, found := range Findings(line) {
			if old[found]--; old[found] < 0 {
				fresh.WriteString(line)
			}
		}
	}
	return fresh.String()
}

var syntaxError = lazy.Regexp(`(?i)syntax|indentationerror|(?:unexpected|expected an) (?:un)?indent|unindent|^(?:un)?expected|never closed|unterminated|parsing error|\bTS1\d{3}:`)

// IsSyntaxError reports whether a finding's message says that its file does not parse.
func IsSyntaxError(message string) bool { return syntaxError().MatchString(message) }
