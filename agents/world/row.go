package world

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Text is a row without its styles.
func (r Row) Text() string {
	var text strings.Builder
	for _, span := range r {
		text.WriteString(span.Text)
	}
	return text.String()
}

// Add appends spans, and merges those that look alike, since every frame is stored. As with append, the row may be changed.
func (r Row) Add(spans ...Span) Row {
	for _, span := range spans {
		switch last := len(r) - 1; {
		case span.Text == "":
		case last >= 0 && (r[last].Style == span.Style || strings.TrimLeft(span.Text, " ") == ""):
			r[last].Text += span.Text
		default:
			r = append(r, span)
		}
	}
	return r
}

// Cut gives a row that is at most so many cells wide, and how many are left.
func (r Row) Cut(width int) (kept Row, left int) {
	for _, span := range r {
		cells := ansi.StringWidth(span.Text)
		if cells > width {
			span.Text = ansi.Truncate(span.Text, width, "…")
			return kept.Add(span), width - ansi.StringWidth(span.Text)
		}
		kept, width = kept.Add(span), width-cells
	}
	return kept, width
}

// Blank is so many empty cells.
func Blank(width int) Span { return Span{Text: strings.Repeat(" ", max(width, 0))} }
