package terminal

import (
	"slices"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

const (
	keptLines = 512
	// A longer line is kept in pieces, so that an endless one leaves memory like any other.
	pieceCells = 512
	tabWidth   = 8
)

// transcript is the output as unwrapped lines. It follows the cursor far enough for progress
// bars and line editors to leave their last state. Lines that grow old move to an excerpt.
type transcript struct {
	cols, rows int
	lines      []line
	x, y       int
	saved      uv.Position
	page       int // the first line since the screen was cleared
	pen        *uv.Style
	older      excerpt
	scratch    []byte
}

// pieceWidth is a whole number of rows, so that pieces wrap as their line would.
func (t *transcript) pieceWidth() int { return (pieceCells + t.cols - 1) / t.cols * t.cols }

func (t *transcript) write(text []rune) {
	cells := t.cellsToCursor()
	x, pen := t.x, t.pen
	for _, r := range text {
		if x >= pieceCells && x >= t.pieceWidth() {
			t.lines[t.y] = line{cells: cells, continues: true}
			t.down(1)
			cells, x = t.lines[t.y].cells, 0
		}
		cells, x = put(cells, x, cell{r, pen}), x+1
		if wide(r) {
			cells, x = put(cells, x, cell{filler, pen}), x+1
		}
	}
	t.lines[t.y].cells, t.x = cells, x
}

func put(cells []cell, x int, c cell) []cell {
	if x < len(cells) {
		cells[x] = c
		return cells
	}
	return append(cells, c)
}

// cellsToCursor returns the cursor's line, padded to reach the cursor.
func (t *transcript) cellsToCursor() []cell {
	t.x = min(t.x, pieceCells+maxCols) // or cursor moves alone could grow a line without end
	l := &t.lines[t.y]
	for len(l.cells) < t.x {
		l.cells = append(l.cells, cell{r: ' '})
	}
	return l.cells
}

func (t *transcript) control(b byte) {
	cells := t.lines[t.y].cells
	switch b {
	case '\b':
		t.x = max(t.x-1, 0)
	case '\t':
		if t.x >= len(cells) {
			t.write([]rune{'\t', filler, filler, filler, filler, filler, filler, filler}[:tabWidth-t.x%tabWidth])
		} else {
			t.x += tabWidth - t.x%tabWidth
		}
	case '\r':
		// Readline forces a wrap with a space and a return, and stays on the new row.
		if t.x > t.cols && t.x <= len(cells) && cells[t.x-1].r == ' ' && t.x%t.cols == 1 {
			t.x--
		} else {
			t.x = 0
		}
	default:
		t.down(1)
		t.x = min(t.x, t.cols)
	}
}

func (t *transcript) down(n int) {
	for t.y += n; t.y >= len(t.lines); {
		var reused []cell
		if len(t.lines) == keptLines {
			reused = t.lines[0].cells[:0]
			t.retire(t.lines[0])
			t.lines = t.lines[1:]
			t.y, t.page, t.saved.Y = t.y-1, max(t.page-1, 0), max(t.saved.Y-1, 0)
		}
		t.lines = append(t.lines, line{cells: reused})
	}
}

func (t *transcript) retire(l line) {
	t.scratch = appendPlain(t.scratch[:0], l.cells)
	if !l.continues {
		t.scratch = append(t.scratch, '\n')
	}
	t.older.add(t.scratch)
}

// top is the first line that the cursor can reach.
func (t *transcript) top() int { return max(t.page, len(t.lines)-t.rows) }

// up counts rows as the program does, so a wrapped line takes several.
func (t *transcript) up(n int) {
	for range min(n, t.rows) {
		if t.x >= t.cols {
			t.x -= t.cols
		} else if t.y > t.top() {
			t.y--
			t.x += max(len(t.lines[t.y].cells)-1, 0) / t.cols * t.cols
		}
	}
}

func (t *transcript) toRow(row int) {
	t.y = t.top()
	t.down(min(row, t.rows) - 1)
}

func (t *transcript) csi(s *sequence) {
	n := s.arg(0, 1)
	rowStart := t.x / t.cols * t.cols
	switch s.final {
	case 'A':
		t.up(n)
	case 'F':
		t.x = rowStart
		t.up(n)
	case 'E':
		t.x = 0
		fallthrough
	case 'B', 'e':
		t.toRow(t.y - t.top() + 1 + n)
	case 'C', 'a':
		t.x = min(t.x+n, rowStart+t.cols-1)
	case 'D':
		t.x = max(t.x-n, 0)
	case 'G', '`':
		t.x = min(n, t.cols) - 1
	case 'H', 'f':
		t.x = min(s.arg(1, 1), t.cols) - 1
		t.toRow(n)
	case 'd':
		t.toRow(n)
	case 'J':
		t.eraseScreen(s.arg(0, 0))
	case 'K':
		t.eraseLine(s.arg(0, 0))
	case 'X':
		t.blank(t.x, t.x+n)
	case 'P':
		cells := t.cellsToCursor()
		t.lines[t.y].cells = slices.Delete(cells, t.x, min(t.x+n, len(cells)))
	case '@':
		cells := slices.Insert(t.cellsToCursor(), t.x, make([]cell, min(n, t.cols))...)
		t.lines[t.y].cells = cells[:min(len(cells), max(t.x, t.pieceWidth()))]
		t.blank(t.x, t.x+min(n, t.cols))
	}
}

func (t *transcript) blank(from, to int) {
	cells := t.lines[t.y].cells
	for x := from; x < min(to, len(cells)); x++ {
		cells[x] = cell{r: ' '}
	}
}

func (t *transcript) eraseLine(part int) {
	cells := t.lines[t.y].cells
	switch part {
	case 0:
		t.lines[t.y] = line{cells: cells[:min(t.x, len(cells))]}
	case 1:
		t.blank(0, t.x+1)
	case 2:
		t.lines[t.y] = line{cells: cells[:0]}
	}
}

func (t *transcript) eraseScreen(part int) {
	switch part {
	case 0:
		t.eraseLine(0)
		t.lines = t.lines[:t.y+1]
	case 2:
		row := t.y - t.top() + 1
		t.newPage()
		t.toRow(row)
	}
}

// newPage starts below all that is written: clearing the screen must not destroy evidence.
func (t *transcript) newPage() {
	t.freshLine()
	t.page = t.y
}

func (t *transcript) freshLine() {
	for len(t.lines) > t.page+1 && len(t.lines[len(t.lines)-1].cells) == 0 {
		t.lines = t.lines[:len(t.lines)-1]
	}
	t.x, t.y = 0, len(t.lines)-1
	if len(t.lines[t.y].cells) > 0 {
		t.lines[t.y].continues = false
		t.down(1)
	}
}

func (t *transcript) restoreCursor() {
	t.x, t.y = t.saved.X, min(max(t.saved.Y, t.top()), len(t.lines)-1)
}

// addScreen appends what a full-screen program showed.
func (t *transcript) addScreen(rows []uv.Line) {
	t.freshLine()
	for _, row := range rows {
		t.pen = nil
		for _, c := range row {
			if c.Style.IsZero() {
				t.pen = nil
			} else if t.pen == nil || !t.pen.Equal(&c.Style) {
				t.pen = new(c.Style)
			}
			t.write([]rune(c.Content))
		}
		t.x = 0
		t.down(1)
	}
	t.pen = nil
}

// picture is the end of a transcript, wrapped for a screen.
type picture struct {
	history, rows [][]cell
	cursorRow     int
	beforeCursor  []cell
}

func (t *transcript) picture() picture {
	t.cellsToCursor()
	var p picture
	var rows [][]cell // last row first
	height, cursor := 0, 0
	for y := len(t.lines) - 1; y >= 0 && len(rows) < t.rows+keptLines; y-- {
		wrapped := wrap(t.lines[y].cells, t.cols)
		if y == t.y {
			before := wrap(t.lines[y].cells[:t.x], t.cols)
			cursor, p.beforeCursor = len(rows)+len(wrapped)-len(before), before[len(before)-1]
		}
		slices.Reverse(wrapped)
		rows = append(rows, wrapped...)
		if y >= t.page {
			height = min(len(rows), t.rows)
		}
	}
	slices.Reverse(rows)
	p.history, p.rows = rows[:len(rows)-height], rows[len(rows)-height:]
	p.cursorRow = max(height-1-cursor, 0)
	return p
}

// finish returns the whole as plain text, and its last lines in colour.
func (t *transcript) finish() (text string, lines []string) {
	t.lines[len(t.lines)-1].continues = true // the last line has had no newline
	var joined []cell
	shown := 0
	for i, l := range t.lines {
		t.retire(l)
		if joined = append(joined, l.cells...); l.continues && i < len(t.lines)-1 {
			continue
		}
		rendered := render(joined)
		lines, joined = append(lines, rendered), joined[:0]
		if strings.TrimSpace(rendered) != "" {
			shown = len(lines)
		}
	}
	return t.older.String(), lines[:shown]
}
