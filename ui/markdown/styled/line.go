package styled

import (
	"slices"
	"strings"

	"teamtui/internal/visible"
)

// TabWidth is the distance between tab stops.
const TabWidth = 4

// Clean makes untrusted text visible and expands its tabs.
func Clean(text string) string {
	text = visible.Text(text)
	if !strings.Contains(text, "\t") {
		return text
	}
	var out strings.Builder
	for {
		before, after, found := strings.Cut(text, "\t")
		out.WriteString(before)
		if !found {
			return out.String()
		}
		// Each piece starts at a tab stop or on a new line.
		column := measure().StringWidth(before[strings.LastIndexByte(before, '\n')+1:])
		out.WriteString(strings.Repeat(" ", TabWidth-column%TabWidth))
		text = after
	}
}

// Span is text in one style.
type Span struct {
	Text  string
	Style Style
}

// Line is a line of spans.
type Line []Span

// Text returns a line that holds text in the style s.
func (s Style) Text(text string) Line { return Line{{text, s}} }

// Spaces returns a line of n spaces, or none if n is negative.
func Spaces(n int) Line { return Style{}.Text(strings.Repeat(" ", max(n, 0))) }

// Append adds text to the last of lines, and starts a new line at each newline.
func Append(lines []Line, text string, style Style) []Line {
	if len(lines) == 0 {
		lines = append(lines, nil)
	}
	for {
		piece, rest, found := strings.Cut(text, "\n")
		last := &lines[len(lines)-1]
		if n := len(*last); n > 0 && (*last)[n-1].Style == style {
			(*last)[n-1].Text += piece
		} else if piece != "" {
			*last = append(*last, Span{piece, style})
		}
		if !found {
			return lines
		}
		lines, text = append(lines, nil), rest
	}
}

// Width returns the line's width in cells.
func (l Line) Width() int {
	width := 0
	for _, span := range l {
		width += measure().StringWidth(span.Text)
	}
	return width
}

// String returns the line's text without its styles.
func (l Line) String() string {
	var text strings.Builder
	for _, span := range l {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Cut is strings.Cut, for a separator that lies within one span.
func (l Line) Cut(separator string) (before, after Line, found bool) {
	for i, span := range l {
		if at := strings.Index(span.Text, separator); at >= 0 {
			return l.between(place{}, place{i, at}), l.between(place{i, at + len(separator)}, place{len(l), 0}), true
		}
	}
	return l, nil, false
}

// Over returns the line with base beneath each of its styles.
func (l Line) Over(base Style) Line {
	out := make(Line, len(l))
	for i, span := range l {
		out[i] = Span{span.Text, base.With(span.Style)}
	}
	return out
}

// TrimRight returns the line without its trailing spaces.
func (l Line) TrimRight() Line {
	for i, span := range slices.Backward(l) {
		if text := strings.TrimRight(span.Text, " "); text != "" {
			return append(l[:i:i], Span{text, span.Style})
		}
	}
	return nil
}

// Render returns the lines with their escapes.
func Render(lines []Line) []string {
	out := make([]string, len(lines))
	var buffer []byte
	for i, line := range lines {
		buffer = buffer[:0]
		var current Style
		for _, span := range line {
			if span.Style != current && span.Text != "" && !looksAlike(span, current) {
				buffer = append(buffer, span.Style.after(current)...)
				current = span.Style
			}
			buffer = append(buffer, span.Text...)
		}
		if current != (Style{}) {
			buffer = append(buffer, Style{}.after(current)...)
		}
		out[i] = string(buffer)
	}
	return out
}

// looksAlike reports whether span is spaces that would look the same in other.
func looksAlike(span Span, other Style) bool {
	s := span.Style
	return s.background == other.background && !s.Underline && !other.Underline &&
		!s.Strike && !other.Strike && strings.TrimLeft(span.Text, " ") == ""
}
