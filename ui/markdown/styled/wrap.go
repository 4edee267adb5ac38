package styled

import (
	"iter"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"
)

const (
	neverFirst = "，。、；：？！）］｝】》〉」』〕”’…—～·％ー々,.;:?!)]}%"
	neverLast  = "（［｛【《〈「『〔“‘([{"

	// narrowest is the least room worth keeping beside a margin.
	narrowest = 6
)

// Wrap breaks prose into lines of at most width cells, between words or wide
// characters. The spaces at a break are dropped.
func (l Line) Wrap(width int) []Line {
	lines := l.wrap(width, true)
	for i, line := range lines {
		lines[i] = line.TrimRight()
	}
	return lines
}

// WrapVerbatim is Wrap for code: it keeps every space.
func (l Line) WrapVerbatim(width int) []Line { return l.wrap(width, false) }

// place is a position in a line.
type place struct{ span, offset int }

func (l Line) wrap(width int, spacesOverhang bool) []Line {
	width = max(width, 1)
	var (
		lines         []Line
		start, chance place // where this line starts, and where it last could break
		used, carried int   // the cells since each of those
		previous      glyph // stays zero within the indent, which offers no break
	)
	for i, span := range l {
		for offset := 0; offset < len(span.Text); {
			g, here := firstGlyph(span.Text[offset:]), place{i, offset}
			offset += len(g.text)
			if previous.breaksBefore(g) {
				chance, carried = here, 0
			}
			overhangs := spacesOverhang && g.text == " "
			for used > 0 && used+g.width > width && !overhangs {
				if chance == start {
					chance, carried = here, 0
				}
				lines = append(lines, l.between(start, chance))
				start, used = chance, carried
			}
			used += g.width
			carried += g.width
			if g.text != " " || previous.text != "" {
				previous = g
			}
		}
	}
	if lines == nil && used <= width {
		return []Line{l}
	}
	lines = append(lines, l.between(start, place{len(l), 0}))
	if width == 1 {
		elideWide(lines)
	}
	return lines
}

// elideWide stands in for wide characters, which a single cell cannot hold.
func elideWide(lines []Line) {
	for i, line := range lines {
		if line.TrimRight().Width() > 1 {
			lines[i] = Style{}.Text("…")
		}
	}
}

func (l Line) between(from, to place) Line {
	out := slices.Clone(l[from.span:to.span])
	if to.offset > 0 {
		out = append(out, Span{l[to.span].Text[:to.offset], l[to.span].Style})
	}
	if len(out) > 0 {
		out[0].Text = out[0].Text[from.offset:]
	}
	return out
}

// glyph is a grapheme cluster.
type glyph struct {
	text  string
	width int
}

func firstGlyph(s string) glyph {
	if s[0] < utf8.RuneSelf && (len(s) == 1 || s[1] < utf8.RuneSelf) {
		return glyph{s[:1], 1}
	}
	text, width := ansi.FirstGraphemeCluster(s, measure())
	return glyph{text, width}
}

// Glyphs yields each grapheme cluster of text, and whether a line may break before it.
func Glyphs(text string) iter.Seq2[string, bool] {
	return func(yield func(string, bool) bool) {
		var previous glyph
		for text != "" {
			g := firstGlyph(text)
			if !yield(g.text, previous.breaksBefore(g)) {
				return
			}
			previous, text = g, text[len(g.text):]
		}
	}
}

func (g glyph) breaksBefore(next glyph) bool {
	switch {
	case g.text == "" || next.text == " ":
		return false
	case g.text == " ":
		return len(next.text) == 1 || !strings.Contains(neverFirst, next.text)
	}
	return (g.width > 1 || next.width > 1) &&
		!strings.Contains(neverFirst, next.text) && !strings.Contains(neverLast, g.text)
}

// Hang lays out body beside a margin: first on its first line, and rest, of the
// same width, on the others. Where that leaves too little room, first stands
// above the body.
func Hang(first, rest Line, width int, body func(width int) []Line) []Line {
	room := width - first.Width()
	if room < narrowest {
		if mark := first.TrimRight(); mark != nil {
			return append(mark.Wrap(width), body(width)...)
		}
		return body(width)
	}
	lines := body(room)
	if len(lines) == 0 {
		lines = []Line{nil}
	}
	margin := first
	for i, line := range lines {
		if len(line) == 0 {
			lines[i] = margin.TrimRight()
		} else {
			lines[i] = slices.Concat(margin, line)
		}
		margin = rest
	}
	return lines
}

// Indent lays out body n cells in, or half the width if that is less.
func Indent(n, width int, body func(width int) []Line) []Line {
	if n <= 0 {
		return body(width)
	}
	margin := Spaces(min(n, width/2))
	return Hang(margin, margin, width, body)
}
