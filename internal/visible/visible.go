// Package visible makes untrusted text safe to print. Whatever could drive a
// terminal, reorder a line or hide from a reader becomes text that can be seen.
// The result is valid UTF-8, and clean text is returned without a copy.
package visible

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	controlPictures = '\u2400' // ␀, followed by a picture for each C0 control
	deletePicture   = "\u2421"
	nonJoiner       = '\u200c'
	joiner          = '\u200d'
	emojiStyle      = '\ufe0f'
)

// Text keeps newlines and tabs, and turns CRLF into a newline. Other controls
// become pictures (␛), invisible characters their code (<U+202E>), and invalid
// bytes their value (<0xFF>). Joiners and variation selectors stay where they
// shape an emoji or a letter.
func Text(s string) string { return reveal(s, true) }

// Line is Text for names and titles: it also shows newlines and tabs.
func Line(s string) string { return reveal(s, false) }

func reveal(s string, multiline bool) string {
	var out strings.Builder
	copied := 0
	for i := 0; i < len(s); {
		if c := s[i]; c >= ' ' && c < 0x7f || multiline && (c == '\n' || c == '\t') {
			i++
			continue
		}
		r, size := utf8.DecodeRuneInString(s[i:])
		shown := ""
		switch {
		case multiline && strings.HasPrefix(s[i:], "\r\n"):
		case r < ' ':
			shown = string(controlPictures + r)
		case r == 0x7f:
			shown = deletePicture
		case r == utf8.RuneError && size == 1:
			shown = fmt.Sprintf("<0x%02X>", s[i])
		case invisible(r) && !shapes(s[:i], r, s[i+size:]):
			shown = fmt.Sprintf("<U+%04X>", r)
		default:
			i += size
			continue
		}
		out.WriteString(s[copied:i])
		out.WriteString(shown)
		i += size
		copied = i
	}
	if copied == 0 {
		return s
	}
	return out.String() + s[copied:]
}

func invisible(r rune) bool {
	if r >= 0x4e00 && r <= 0xd7a3 { // Most of CJK, which holds none, skips the tables.
		return false
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Zl, unicode.Zp,
		unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}

// shapes reports whether the invisible r changes how its neighbours look. A run
// of such characters shapes nothing, and can carry a hidden message.
func shapes(before string, r rune, after string) bool {
	previous, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	switch {
	case r == joiner || r == nonJoiner:
		return (shapeable(previous) || previous == emojiStyle) && shapeable(next)
	case unicode.Is(unicode.Variation_Selector, r):
		keycap := r == emojiStyle && strings.ContainsRune("#*0123456789", previous)
		return keycap || shapeable(previous)
	}
	return false
}

func shapeable(r rune) bool {
	return r >= utf8.RuneSelf && r != utf8.RuneError && !invisible(r)
}
