package workspace

import (
	"regexp"
	"strings"
)

// Match is a line that a pattern matches, without its line end.
type Match struct {
	Path string
	Line int
	Text string
}

// Search returns the first limit matching lines of the files that Read would return.
func (w *Workspace) Search(pattern *regexp.Regexp, paths []string, limit int) []Match {
	var matches []Match
	for _, path := range paths {
		content, _ := w.Read(path)
		matches = append(matches, MatchesIn(pattern, path, content, limit-len(matches))...)
	}
	return matches
}

// MatchesIn is Search for text in memory.
func MatchesIn(pattern *regexp.Regexp, path, content string, limit int) []Match {
	var matches []Match
	number := 0
	for line := range strings.Lines(content) {
		number++
		if line = strings.TrimRight(line, "\r\n"); len(matches) < limit && pattern.MatchString(line) {
			matches = append(matches, Match{path, number, line})
		}
	}
	return matches
}
