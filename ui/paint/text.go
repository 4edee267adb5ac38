package paint

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/ui/markdown"
	"teamtui/ui/markdown/styled"
)

// Width is that of a line, in cells.
func (l *Look) Width(line string) int { return l.method.StringWidth(line) }

// Cut shortens a line to at most width cells, and marks the cut.
func (l *Look) Cut(line string, width int) string {
	if width <= 0 {
		return ""
	}
	if l.Width(line) <= width {
		return line
	}
	// Truncate first measures by graphemes whatever its method, and the spaces get the line past that test.
	return l.method.Truncate(line+Spaces(width), width, "…")
}

// CutStart is Cut for a path, whose end says the most. It takes text without colours.
func (l *Look) CutStart(path string, width int) string {
	if over := l.Width(path) - width; over > 0 {
		return l.method.TruncateLeft(path, over+1, "…")
	}
	return path
}

// Fit cuts or pads a line to exactly width cells.
func (l *Look) Fit(line string, width int) string {
	used := l.Width(line)
	if used > width {
		line = l.Cut(line, width)
		used = l.Width(line)
	}
	return line + Spaces(width-used)
}

// Spread sets left and right at the ends of width cells. The left gives way first.
func (l *Look) Spread(left, right string, width int) string {
	right = l.Cut(right, width)
	room := width - l.Width(right)
	return l.Fit(l.Cut(left, room-1), room) + right
}

// Spaces returns n spaces, or none if n is negative.
func Spaces(n int) string { return strings.Repeat(" ", max(n, 0)) }

// Join joins the pieces that are not empty.
func Join(separator string, pieces ...string) string {
	return strings.Join(slices.DeleteFunc(pieces, func(piece string) bool { return piece == "" }), separator)
}

// Wrap makes prose visible and breaks it between words.
func (i Ink) Wrap(text string, width int) []string {
	var lines []styled.Line
	for line := range strings.Lines(styled.Clean(text)) {
		lines = append(lines, styled.Style{}.Text(strings.TrimSuffix(line, "\n")).Wrap(width)...)
	}
	return i.each(styled.Render(lines))
}

// Prose draws a short text of markdown, such as a criterion.
func (l *Look) Prose(text string, width int) (lines []string) {
	document := markdown.New(l.Theme)
	document.SetText(text)
	for i := range document.Chunks() {
		lines = append(lines, document.Chunk(i, width)...)
	}
	return lines
}

// Verbatim is Wrap for commands: it keeps every space.
func (i Ink) Verbatim(text string, width int) []string { return i.each(markdown.Plain(text, width)) }

func (i Ink) each(lines []string) []string {
	for n, line := range lines {
		lines[n] = i.Of(line)
	}
	return lines
}

// Hang sets a mark before the first line, and indents the others as far.
func (l *Look) Hang(mark string, lines []string) []string {
	indent := Spaces(l.Width(mark))
	for i, line := range lines {
		lines[i], mark = mark+line, indent
	}
	return lines
}

// Margin returns the lines, each behind a margin.
func Margin(margin string, lines []string) []string {
	out := make([]string, len(lines))
	for i, line := range lines {
		out[i] = margin + line
	}
	return out
}

// Key shows a key and what it does.
func (l *Look) Key(key, does string) string { return l.Accent.Of(key) + " " + l.Muted.Of(does) }

// Tokens gives a count of tokens in a few cells.
func Tokens(n int) string {
	switch {
	case n >= 1e6:
		return fmt.Sprintf("%.2fM tok", float64(n)/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.1fk tok", float64(n)/1e3)
	}
	return fmt.Sprintf("%d tok", n)
}

// Cost gives an amount of US dollars.
func Cost(usd float64) string { return fmt.Sprintf("$%.4f", usd) }

// Cap gives an amount that a human chose, without the zeros at its end.
func Cap(usd float64) string { return strings.TrimSuffix(strings.TrimRight(Cost(usd), "0"), ".") }
