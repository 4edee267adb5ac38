// Package typed knows the slips that keyboards, chat windows and word processors
// leave in the files that people write for teamtui.
package typed

import (
	"regexp"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"teamtui/internal/locale"
)

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// Text returns a file's text in the encoding that its byte order mark names, with LF line ends.
// Without a mark, bytes that are not UTF-8 stay, for the caller to refuse.
func Text(data []byte) string {
	data, _, _ = transform.Bytes(unicode.BOMOverride(transform.Nop), data) // These decoders replace what is broken.
	return lineEnds.Replace(string(data))
}

// Uncurl removes curly quotes around a whole value, which a parser takes for part of it.
func Uncurl(value string) string {
	for _, quotes := range [][2]string{{"“", "”"}, {"”", "”"}, {"„", "“"}, {"‘", "’"}} {
		rest, opens := strings.CutPrefix(value, quotes[0])
		if inner, closes := strings.CutSuffix(rest, quotes[1]); opens && closes && !strings.ContainsAny(inner, quotes[0]+quotes[1]) {
			return inner
		}
	}
	return value
}

// YAMLSlip names a slip that is hard to see in a line, counted from 1, that a parser has refused.
// It returns nil if it finds none, and never quotes the line, which may hold a key.
func YAMLSlip(text string, number int) error {
	lines := strings.Split(text, "\n")
	line := lines[min(max(number, 1), len(lines))-1]
	starts := func(pattern string) bool { return regexp.MustCompile("^" + pattern).MatchString(line) }
	switch {
	case starts(" *\t"):
		return locale.Errorf("YAML is indented with spaces; replace the tab")
	case starts(" *```"):
		return locale.Errorf("this line is a code fence from Markdown; remove it, and the one at the end")
	case starts(`[ -]*(\w+:?)?[\x{A0}\x{2000}-\x{200F}\x{202F}\x{2060}\x{3000}\x{FEFF}]`):
		return locale.Errorf("this line has a no-break, wide or invisible space; indent with plain spaces, and end a key with a plain colon and a plain space")
	case starts(`[ -]*\w+ *：`):
		return locale.Errorf("this line has a full-width colon; a key ends with a plain colon and a plain space")
	case starts(`[ -]*\w+( *=|:\S)`):
		return locale.Errorf("write this line as `key: value`; a key ends with a plain colon and a plain space")
	}
	return nil
}
