package reply

import "strings"

// Elided returns the first line of a file's new text that stands for code left out, and that its old text lacks.
func Elided(path, old, text string) string {
	for line := range strings.Lines(text) {
		if elided, _ := gaps(line, isDocument(path)); elided != "" && !strings.Contains(old, elided) {
			return elided
		}
	}
	return ""
}
