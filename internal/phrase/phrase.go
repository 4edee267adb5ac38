// Package phrase words counts and shortens text for messages.
package phrase

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Count gives a number with its noun, as in "1 test" and "2 tests".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// Clip shortens text to at most limit characters, of which the last is "…".
func Clip(text string, limit int) string {
	if utf8.RuneCountInString(text) <= limit {
		return text
	}
	return string([]rune(text)[:limit-1]) + "…"
}

// ClipBytes keeps the whole characters within limit bytes, and adds "…" if there were more.
func ClipBytes(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}

// OneLine puts one space in place of each run of white space, and none at the ends.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
