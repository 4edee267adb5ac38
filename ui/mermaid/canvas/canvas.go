// Package canvas is a grid of terminal cells, on which boxes, links and text are drawn.
// It gives the same picture as styled lines and as SVG.
package canvas

import (
	"image"
	"slices"

	"teamtui/ui/markdown/styled"
)

// Ink says what a cell is part of, and so how it looks.
type Ink uint8

// The inks of text, and then those of lines.
const (
	Text Ink = iota
	Title
	Label
	BoxLine
	NoteLine
	FrameLine
	LinkLine
)

// Cell is one column of a row. The zero Cell is empty.
type Cell struct {
	Glyph string
	Ink   Ink

	covered bool        // by the wide glyph before it
	head    Head        // of a link
	facing  image.Point // of the head
}

func (c Cell) isEmpty() bool { return c == Cell{} }

// Canvas grows right and down as it is drawn on. The zero Canvas is empty.
type Canvas struct{ rows [][]Cell }

// At returns the cell at p, which may lie outside.
func (c *Canvas) At(p image.Point) Cell {
	if p.Y < 0 || p.Y >= len(c.rows) || p.X < 0 || p.X >= len(c.rows[p.Y]) {
		return Cell{}
	}
	return c.rows[p.Y][p.X]
}

// Set draws a glyph that is one cell wide.
func (c *Canvas) Set(p image.Point, glyph string, ink Ink) { c.put(p, Cell{Glyph: glyph, Ink: ink}) }

func (c *Canvas) put(p image.Point, cell Cell) {
	for len(c.rows) <= p.Y {
		c.rows = append(c.rows, nil)
	}
	if missing := p.X + 1 - len(c.rows[p.Y]); missing > 0 {
		c.rows[p.Y] = append(c.rows[p.Y], make([]Cell, missing)...)
	}
	c.rows[p.Y][p.X] = cell
}

// Write draws one line of text from p on.
func (c *Canvas) Write(p image.Point, text string, ink Ink) {
	for glyph, width := range glyphsOf(text) {
		c.Set(p, glyph, ink)
		for i := 1; i < width; i++ {
			c.put(p.Add(image.Pt(i, 0)), Cell{Ink: ink, covered: true})
		}
		p.X += width
	}
}

// Size returns the columns and rows in use.
func (c *Canvas) Size() image.Point {
	size := image.Pt(0, len(c.rows))
	for _, row := range c.rows {
		size.X = max(size.X, len(row))
	}
	return size
}

// Trim removes the empty rows above the picture, and the empty columns to its left.
func (c *Canvas) Trim() {
	for len(c.rows) > 0 && len(c.rows[0]) == 0 {
		c.rows = c.rows[1:]
	}
	margin := c.Size().X
	for _, row := range c.rows {
		if first := slices.IndexFunc(row, func(cell Cell) bool { return !cell.isEmpty() }); first >= 0 {
			margin = min(margin, first)
		}
	}
	for y, row := range c.rows {
		c.rows[y] = row[min(margin, len(row)):]
	}
}

// Lines returns the picture in a theme's styles.
func (c *Canvas) Lines(p *styled.Palette) []styled.Line {
	styles := [...]styled.Style{Title: {Bold: true}, Label: p.String, BoxLine: p.Accent, NoteLine: p.Warning, FrameLine: p.Border, LinkLine: {}}
	lines := make([]styled.Line, len(c.rows))
	for y, row := range c.rows {
		for _, run := range runsOf(row) {
			lines[y] = append(lines[y], styled.Span{Text: run.text, Style: styles[run.ink]})
		}
		lines[y] = lines[y].TrimRight()
	}
	return lines
}

// run is neighbouring cells of one ink.
type run struct {
	text       string
	ink        Ink
	start, end int
}

func runsOf(row []Cell) (runs []run) {
	for start := 0; start < len(row); {
		var text []byte
		first, end := row[start], start
		for ; end < len(row) && row[end].Ink == first.Ink && row[end].isEmpty() == first.isEmpty(); end++ {
			if row[end].isEmpty() {
				text = append(text, ' ')
			}
			text = append(text, row[end].Glyph...)
		}
		runs = append(runs, run{string(text), first.Ink, start, end})
		start = end
	}
	return runs
}
