package canvas

import (
	"image"
	"image/color"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// HalfBlocks draws a picture with two pixels to a cell. Each line sets its own colours and ends by resetting them.
// Bubble Tea's own take nine samples for a pixel, between which a plot's lines and a page's text get lost.
func HalfBlocks(page *image.RGBA, size image.Point) []string {
	cols, rows, paper := size.X, size.Y, paperOf(page)
	lines := make([]string, rows)
	for row := range lines {
		var p pen
		for col := range cols {
			p.cell(blend(page, paper, share(page.Rect, col, cols, 2*row, 2*rows)), blend(page, paper, share(page.Rect, col, cols, 2*row+1, 2*rows)))
		}
		lines[row] = p.line.String() + ansi.ResetStyle
	}
	return lines
}

// share returns one part of a grid over whole. It holds at least a pixel.
func share(whole image.Rectangle, x, across, y, down int) image.Rectangle {
	left, top := x*whole.Dx()/across, y*whole.Dy()/down
	return image.Rect(left, top, max(left+1, (x+1)*whole.Dx()/across), max(top+1, (y+1)*whole.Dy()/down))
}

// paperOf is the commonest colour on a grid over the page.
func paperOf(page *image.RGBA) (paper color.RGBA) {
	const samples = 16
	counts := map[color.RGBA]int{}
	for i := range samples * samples {
		at := share(page.Rect, i%samples, samples, i/samples, samples).Min
		c := page.RGBAAt(at.X, at.Y)
		if counts[c]++; counts[c] > counts[paper] {
			paper = c
		}
	}
	return paper
}

// blend averages an area. Ink counts up to 16 times as much as paper, because a plain mean fades thin lines away.
func blend(page *image.RGBA, paper color.RGBA, area image.Rectangle) color.RGBA {
	const paperWeight = 17
	var r, g, b, total int
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			c := page.RGBAAt(x, y)
			weight := paperWeight + int(max(gap(c.R, paper.R), gap(c.G, paper.G), gap(c.B, paper.B)))
			r, g, b, total = r+weight*int(c.R), g+weight*int(c.G), b+weight*int(c.B), total+weight
		}
	}
	return color.RGBA{R: uint8(r / total), G: uint8(g / total), B: uint8(b / total), A: 0xff}
}

func gap(a, b uint8) uint8 { return max(a, b) - min(a, b) }

// A pen writes a line of cells, and names a colour only when it changes.
type pen struct {
	line        strings.Builder
	front, back color.RGBA
}

func (p *pen) cell(top, bottom color.RGBA) {
	glyph, front, back := "▀", top, bottom
	switch {
	case top == bottom:
		glyph, front = " ", p.front
	case top == p.back || bottom == p.front:
		glyph, front, back = "▄", bottom, top
	}
	var change ansi.Style
	if front != p.front {
		change = change.ForegroundColor(front)
	}
	if back != p.back {
		change = change.BackgroundColor(back)
	}
	if len(change) > 0 {
		p.line.WriteString(change.String())
	}
	p.front, p.back = front, back
	p.line.WriteString(glyph)
}
