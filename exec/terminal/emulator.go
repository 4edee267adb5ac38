package terminal

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/vt"
)

const (
	maxHistory = 2000
	// A longer cluster is a pile of accents, and only its letter is kept.
	maxClusterBytes = 64
	// placeholder is a noncharacter one cell wide. The scanner keeps it out of the output.
	placeholder = '\ufdd0'
)

// emulator is x/vt with its faults mended. It gets only text and sequences that draw: never a
// query, whose answer vt would block on, nor the alternate screen, whose scrollback has no off
// switch. History is kept as strings, since a vt cell takes over 100 bytes.
type emulator struct {
	vt      *vt.Emulator
	history []string
}

func (e *emulator) write(s string) {
	defer func() {
		if recover() != nil {
			_, _ = e.vt.WriteString("\x18\x1b[r") // leave the sequence, and drop the margins
		}
	}()
	_, _ = e.vt.WriteString(s)
	for _, row := range e.vt.Scrollback().Lines() {
		e.history = append(e.history, renderRow(row))
	}
	e.vt.ClearScrollback()
	e.history = e.history[max(len(e.history)-maxHistory, 0):]
}

func (e *emulator) print(text string) {
	var narrow strings.Builder
	for text != "" {
		cluster, width := ansi.FirstGraphemeCluster(text, ansi.GraphemeWidth)
		text = text[len(cluster):]
		if len(cluster) > maxClusterBytes {
			_, size := utf8.DecodeRuneInString(cluster)
			cluster = cluster[:size]
		}
		if width == 1 {
			narrow.WriteString(cluster)
		} else if width > 1 {
			e.write(narrow.String())
			narrow.Reset()
			e.printWide(cluster)
		}
	}
	e.write(narrow.String())
}

// printWide works around vt, which loses a wide letter that reaches the right edge. Two narrow
// placeholders make it wrap correctly, and the letter then takes their place.
func (e *emulator) printWide(cluster string) {
	last := e.vt.Width() - 1
	if e.vt.CursorPosition().X < last-1 {
		e.write(cluster)
		return
	}
	hold := func() (x, y int) {
		e.write(string(placeholder))
		at := e.vt.CursorPosition()
		if e.vt.CellAt(at.X, at.Y).Content == string(placeholder) {
			return at.X, at.Y
		}
		return at.X - 1, at.Y
	}
	x, y := hold()
	if x == last {
		e.vt.SetCell(x, y, nil)
		x, y = hold()
	}
	style := e.vt.CellAt(x, y).Style
	e.write(" ")
	e.vt.SetCell(x, y, &uv.Cell{Content: cluster, Width: 2, Style: style})
}

func (e *emulator) setPen(style *uv.Style) {
	if style == nil {
		e.write(ansi.ResetStyle)
	} else {
		e.write(ansi.ResetStyle + style.String())
	}
}

func (e *emulator) csi(s *sequence) {
	at, n := e.vt.CursorPosition(), s.arg(0, 1)
	switch s.final {
	case 'H', 'f':
		e.write(ansi.CursorPosition(s.arg(1, 1), n))
	case 'J':
		e.eraseScreen(s.arg(0, 0))
	case 'K', 'g':
		e.write(fmt.Sprintf("\x1b[%d%c", s.arg(0, 0), s.final))
	case 'P':
		// vt blanks the wide letters that it shifts.
		row := e.row(at.Y)
		e.write(ansi.DeleteCharacter(n))
		for x := at.X + n; x < len(row); x++ {
			if row[x].Width > 0 {
				e.vt.SetCell(x-n, at.Y, &row[x])
			}
		}
	case '@', 'A', 'B', 'C', 'D', 'E', 'F', 'G', 'I', 'L', 'M', 'S', 'T', 'X', 'Z', '`', 'a', 'd', 'e':
		e.write(fmt.Sprintf("\x1b[%d%c", n, s.final))
	}
}

// eraseScreen is built on "erase below", the one form that vt gets right.
func (e *emulator) eraseScreen(part int) {
	at := e.vt.CursorPosition()
	back := ansi.CursorPosition(at.X+1, at.Y+1)
	switch part {
	case 0:
		e.write(ansi.EraseScreenBelow)
	case 1:
		for y := range at.Y {
			e.write(ansi.CursorPosition(1, y+1) + ansi.EraseEntireLine)
		}
		e.write(back + ansi.EraseLineLeft)
	case 2:
		e.write(ansi.EraseEntireScreen + ansi.CursorHomePosition + ansi.EraseScreenBelow + back)
	}
}

func (e *emulator) paint(p picture, pen *uv.Style) {
	e.write(ansi.ResetInitialState)
	e.history = e.history[:0]
	for _, row := range p.history {
		e.history = append(e.history, render(row))
	}
	paintRow := func(y int, cells []cell) {
		e.write(ansi.CursorPosition(1, y+1))
		eachRun(cells, func(style *uv.Style, text string) {
			e.setPen(style)
			e.print(text)
		})
	}
	for y, row := range p.rows {
		paintRow(y, row)
	}
	// Writing up to the cursor also restores a wrap that is pending.
	paintRow(p.cursorRow, p.beforeCursor)
	e.setPen(pen)
}

// row returns a copy of row y without its trailing blanks.
func (e *emulator) row(y int) uv.Line {
	end := e.vt.Width()
	for end > 0 && e.vt.CellAt(end-1, y).Equal(&uv.EmptyCell) {
		end--
	}
	row := make(uv.Line, end)
	for x := range row {
		row[x] = *e.vt.CellAt(x, y)
	}
	return row
}

// snapshot returns the rows down to the last that shows any text.
func (e *emulator) snapshot() []uv.Line {
	var rows []uv.Line
	shown := 0
	for y := range e.vt.Height() {
		rows = append(rows, e.row(y))
		if slices.ContainsFunc(rows[y], func(c uv.Cell) bool { return c.Content != " " }) {
			shown = y + 1
		}
	}
	return rows[:shown]
}

// renderRow blanks the halves of wide letters that shifting or resizing left behind.
func renderRow(row uv.Line) string {
	for x := range row {
		orphan := row[x].Width == 0 && (x == 0 || row[x-1].Width < 2)
		if orphan || row[x].Width > 1 && x+1 < len(row) && row[x+1].Width != 0 {
			row[x].Empty()
		}
	}
	return row.Render()
}
