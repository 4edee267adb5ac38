package field

import (
	"image"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/visible"
	"teamtui/ui/markdown/styled"
	"teamtui/ui/paint"
)

// row is the part of a line that takes one line of the screen. It ends before the line's end.
type row struct {
	start, end int
	wrapped    bool // the line goes on in the next row
}

// firstLetter returns what one press of an arrow key steps over.
func firstLetter(text string) string {
	switch {
	case text == "":
		return ""
	case strings.HasPrefix(text, "\r\n"):
		return text[:2]
	case text[0] < utf8.RuneSelf && (len(text) == 1 || text[1] < utf8.RuneSelf):
		return text[:1]
	}
	if r, size := utf8.DecodeRuneInString(text); r == utf8.RuneError {
		return text[:size]
	}
	letter, _ := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
	return letter
}

// show returns how a letter looks at a column, and its width.
func (f *Field) show(letter string, column int) (string, int) {
	switch {
	case f.Masked:
		return "•", 1
	case letter == "\t":
		width := styled.TabWidth - column%styled.TabWidth
		return paint.Spaces(width), width
	case len(letter) == 1 && letter[0] >= ' ' && letter[0] <= '~':
		return letter, 1
	}
	shown := visible.Line(letter)
	return shown, f.look.Width(shown)
}

// draw returns the text between two offsets of a row, and its width.
func (f *Field) draw(start, end int) (string, int) {
	var line strings.Builder
	column := 0
	for start < end {
		letter := firstLetter(f.text[start:end])
		shown, width := f.show(letter, column)
		line.WriteString(f.inkAt(start).Of(shown))
		start, column = start+len(letter), column+width
	}
	return line.String(), column
}

// rowsAt wraps the line that holds an offset, and says which of its rows does.
// The last cell of each row stays free for the caret.
func (f *Field) rowsAt(offset int) (rows []row, holder int) {
	start, end := f.lineStart(offset), f.lineEnd(offset)
	for at, column, afterSpace := start, 0, start; at < end; {
		letter := firstLetter(f.text[at:end])
		_, width := f.show(letter, column)
		if at > start && column+width >= f.width {
			if afterSpace > start {
				at = afterSpace
			}
			rows = append(rows, row{start, at, true})
			start, column = at, 0
			continue
		}
		at, column = at+len(letter), column+width
		if letter == " " || width == 2 {
			afterSpace = at
		}
	}
	rows = append(rows, row{start: start, end: end})
	return rows, slices.IndexFunc(rows, func(r row) bool { return offset < r.end || !r.wrapped })
}

// rowsFrom returns up to n rows, from the one that holds an offset downwards.
func (f *Field) rowsFrom(offset, n int) []row {
	rows, holder := f.rowsAt(offset)
	for rows = rows[holder:]; len(rows) < n; {
		end := rows[len(rows)-1].end
		if end == len(f.text) {
			break
		}
		more, _ := f.rowsAt(end + len(firstLetter(f.text[end:])))
		rows = append(rows, more...)
	}
	return rows[:min(len(rows), n)]
}

// rowAbove returns the row n above the one that holds an offset, or the first.
func (f *Field) rowAbove(offset, n int) row {
	rows, holder := f.rowsAt(offset)
	for n > holder && rows[0].start > 0 {
		n -= holder + 1
		rows, holder = f.rowsAt(rows[0].start - 1)
	}
	return rows[max(holder-n, 0)]
}

// MoveRows moves the caret down, or up if n is negative, and reports whether it changed rows.
func (f *Field) MoveRows(n int) bool {
	here := f.rowAbove(f.caret, 0)
	if f.goal < 0 {
		_, f.goal = f.draw(here.start, f.caret)
	}
	there := f.rowAbove(f.caret, max(-n, 0))
	if n > 0 {
		rows := f.rowsFrom(f.caret, min(n, len(f.text))+1)
		there = rows[len(rows)-1]
	}
	if there == here {
		return false
	}
	f.caret = there.start
	for column := 0; f.caret < there.end; {
		letter := firstLetter(f.text[f.caret:there.end])
		_, width := f.show(letter, column)
		if column += width; column > f.goal || there.wrapped && f.caret+len(letter) == there.end {
			break
		}
		f.caret += len(letter)
	}
	f.caret = f.outsideFolds(f.caret, n > 0)
	return true
}

// Lines returns between one and height lines around the caret, and the caret's cell among them.
func (f *Field) Lines(width, height int) (lines []string, caret image.Point) {
	f.width, height = width, max(height, 1)
	here := f.rowAbove(f.caret, 0)
	f.top = max(min(f.top, here.start), f.rowAbove(f.caret, height-1).start)
	rows := f.rowsFrom(f.top, height)
	if len(rows) < height && f.top > 0 {
		f.top = f.rowAbove(len(f.text), height-1).start
		rows = f.rowsFrom(f.top, height)
	}
	for y, r := range rows {
		line, _ := f.draw(r.start, r.end)
		lines = append(lines, line)
		if r == here {
			_, x := f.draw(r.start, f.caret)
			caret = image.Pt(x, y)
		}
	}
	return lines, caret
}

// Prompt is Lines behind a prompt. A placeholder stands in for an empty text.
func (f *Field) Prompt(prompt, placeholder string, width, height int) (lines []string, caret image.Point) {
	indent := f.look.Width(prompt)
	if lines, caret = f.Lines(width-indent, height); f.text == "" {
		lines[0] = f.look.Muted.Of(placeholder)
	}
	return f.look.Hang(prompt, lines), caret.Add(image.Pt(indent, 0))
}

// Line is the caret's line and the number of lines, both counted from 1.
func (f *Field) Line() (line, of int) {
	return strings.Count(f.text[:f.caret], "\n") + 1, strings.Count(f.text, "\n") + 1
}
