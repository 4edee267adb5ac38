package canvas

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"teamtui/ui/markdown/styled"
)

// glyphsOf yields each glyph with its width. A mark without a letter gets a circle, or it would join the cell before it.
func glyphsOf(text string) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		for glyph := range styled.Glyphs(text) {
			width := 1
			if len(glyph) > 1 {
				width = styled.Style{}.Text(glyph).Width()
			}
			if width == 0 {
				glyph, width = "◌"+glyph, 1
			}
			if !yield(glyph, width) {
				return
			}
		}
	}
}

// Width returns the cells that the widest of lines takes.
func Width(lines ...string) (widest int) {
	for _, line := range lines {
		cells := 0
		for _, width := range glyphsOf(line) {
			cells += width
		}
		widest = max(widest, cells)
	}
	return widest
}

// A breakRule says whether a line may break between two glyphs, given whether prose could.
type breakRule func(before, after string, inProse bool) bool

func betweenWords(_, _ string, inProse bool) bool { return inProse }

func withinNames(before, after string, _ bool) bool {
	last, _ := utf8.DecodeRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return strings.ContainsRune("([<,._/:-=&?", last) && unicode.IsLetter(next) || unicode.IsLower(last) && unicode.IsUpper(next)
}

func anywhere(_, _ string, _ bool) bool { return true }

// Wrap breaks text at its newlines, and into lines of at most width cells. Labels are
// mostly code, so a word that is too long breaks between the parts of its name.
func Wrap(text string, width int) (lines []string) {
	for paragraph := range strings.Lines(text) {
		line, used := "", 0
		for _, piece := range piecesOf(strings.TrimSpace(paragraph), width, betweenWords, withinNames, anywhere) {
			if used > 0 && used+Width(strings.TrimRight(piece, " ")) > width {
				lines, line, used = append(lines, strings.TrimSpace(line)), "", 0
			}
			line += piece
			used += Width(piece)
		}
		lines = append(lines, strings.TrimSpace(line))
	}
	return lines
}

// piecesOf cuts text by the first rule, and what is still too wide by the next.
func piecesOf(text string, width int, rules ...breakRule) (pieces []string) {
	if len(rules) == 0 || Width(strings.TrimRight(text, " ")) <= width {
		return []string{text}
	}
	start, end, previous := 0, 0, ""
	for glyph, inProse := range styled.Glyphs(text) {
		if end > start && glyph != " " && rules[0](previous, glyph, inProse) {
			pieces = append(pieces, piecesOf(text[start:end], width, rules[1:]...)...)
			start = end
		}
		previous = glyph
		end += len(glyph)
	}
	return append(pieces, piecesOf(text[start:], width, rules[1:]...)...)
}
