package breaks

import (
	"strconv"
	"strings"

	"teamtui/exec/source"
	"teamtui/internal/lazy"
)

// What is put into a string.
const noise = "XX"

var number = lazy.Regexp(`^(0[xX][\da-fA-F_]+|0[bo][\d_]+|[\d_]*)(.*)$`)

func (m *maker) breakNumber(i int) {
	if m.Is(i-1, ".") { // a tuple's member
		return
	}
	parts := number().FindStringSubmatch(m.Tokens[i].Text)
	digits, suffix := strings.ReplaceAll(parts[1], "_", ""), parts[2]
	prefix, base := "", 10
	if len(digits) > 1 && digits[0] == '0' {
		switch digits[1] {
		case 'x', 'X':
			prefix, base = digits[:2], 16
		case 'b':
			prefix, base = digits[:2], 2
		case 'o':
			prefix, base = digits[:2], 8
		default:
			prefix, base = "0", 8
		}
	}
	n, err := strconv.ParseUint("0"+digits[len(prefix):], base, 64)
	if err != nil {
		return
	}
	up, down := raised, lowered
	if m.Is(i-1, "[") && m.EndsValue(i-2) && m.Is(i+1, "]") {
		up = crashing
	}
	if largest := n >= 127 && n&(n+1) == 0; largest { // one more might not fit its type
		down = up
	} else if n >= 10 && n < 1<<30 && base == 10 && m.Is(i-1, "/ //") { // rounding would swallow a change by one
		m.replace(up, i, strconv.FormatUint(n*2, base)+suffix)
	} else {
		m.replace(up, i, prefix+strconv.FormatUint(n+1, base)+suffix)
	}
	if n > 1 || n == 1 && !m.Is(i-1, "/ // % += -=") {
		m.replace(down, i, prefix+strconv.FormatUint(n-1, base)+suffix)
	}
}

func (m *maker) breakBoolean(i int) {
	for _, pair := range [][2]string{{"true", "false"}, {"True", "False"}, {"TRUE", "FALSE"}} {
		if other := otherOf(m.At(i), pair); other != "" && !m.Is(i-1, ".") && !m.Is(i+1, "=>") {
			m.replace(flipped, i, other)
		}
	}
}

func (m *maker) breakEmptyString(quote int) {
	if m.Tokens[quote].Pair == quote+1 && m.Tokens[quote].Text != "<" && !m.isCharacter(quote) {
		m.add(reworded, quote, m.After(quote, noise))
	}
}

func (m *maker) isCharacter(quote int) bool {
	return m.Language.Compiled && m.Has(quote, source.Quote) && strings.HasSuffix(m.Tokens[quote].Text, "'")
}

// breakText adds to a string at its start, where that cannot split an escape or a placeholder.
func (m *maker) breakText(i int) {
	text := m.Tokens[i].Text
	switch {
	case m.isCharacter(i-1) && text == "X":
		m.replace(reworded, i, "Y")
	case m.isCharacter(i - 1):
		m.replace(reworded, i, "X")
	case m.Has(i-1, source.Quote) && m.isKey(i-1):
		m.add(crashing, i, m.Before(i, noise))
	case m.in(source.Rust) && strings.HasPrefix(text, "}"):
	default:
		m.add(reworded, i, m.Before(i, noise))
	}
}

// isKey guesses whether a string names something, such as a key, a file's mode or an encoding.
func (m *maker) isKey(quote int) bool {
	return m.Is(quote-1, "[") && m.EndsValue(quote-2) || m.Is(quote-2, "encoding mode errors") ||
		m.Is(quote-1, "(") && m.Is(quote-2, "encode decode open") || m.Is(m.Next(quote), ":") && m.Is(quote-1, "{ ,")
}
