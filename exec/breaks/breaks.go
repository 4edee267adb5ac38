// Package breaks makes small faults in the changed lines of a file, which a good test notices. It runs nothing.
package breaks

import (
	"slices"
	"strings"

	"teamtui/exec/patch"
)

// Break is one fault.
type Break struct {
	Path    string
	Line    int    // from 1, in the new file
	Code    string // the line, trimmed
	Broken  string // what it became, trimmed; "" if deleted
	Blunt   bool   // it makes a result nothing at all, which even a weak test may notice
	Telling bool   // its survival is worth a warning
}

// Apply gives the whole file, broken.
func (b Break) Apply(text string) string {
	lines := strings.SplitAfter(text, "\n")
	lines[b.Line-1] = strings.Replace(lines[b.Line-1], b.Code, b.Broken, 1)
	return strings.Join(lines, "")
}

// Of lists a change's breaks, best first.
func Of(change patch.Change) (found []Break) {
	lines := strings.Split(change.After, "\n")
	for _, pair := range [][2]string{{"==", "!="}, {" < ", " >= "}, {" > ", " <= "}, {" + ", " - "}, {"60", "61"}, {" * ", " + "}, {" - ", " + "}} {
		for _, line := range Lines(change) {
			if code := strings.TrimSpace(lines[line-1]); strings.Contains(code, pair[0]) {
				found = append(found, Break{Path: change.Path, Line: line, Code: code, Broken: strings.Replace(code, pair[0], pair[1], 1), Telling: true})
			}
		}
	}
	return found
}

// Lines lists the changed lines that hold code.
func Lines(change patch.Change) (lines []int) {
	old := strings.Split(change.Before, "\n")
	for i, line := range strings.Split(change.After, "\n") {
		if code := strings.TrimSpace(line); code != "" && code[0] != '#' && !slices.Contains(old, line) {
			lines = append(lines, i+1)
		}
	}
	return lines
}
