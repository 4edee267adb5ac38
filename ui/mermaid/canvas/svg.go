package canvas

import (
	"fmt"
	"html"
	"image"
	"math"
	"strings"
)

// A cell's size in the SVG. A fixed-width font of fontSize is about as wide.
const cellWidth, cellHeight, fontSize = 8, 20, 13

// SVG returns the picture as an svg element. Lines are paths, and each run of text is fitted to its
// cells, so nothing depends on the browser's fonts. Its colours are the variables of package webpage.
func (c *Canvas) SVG() string {
	colours := [...]string{Text: "ink", Title: "ink", Label: "string", BoxLine: "accent", NoteLine: "number", FrameLine: "rule", LinkLine: "ink"}
	size := c.Size()
	var out strings.Builder
	width := size.X * cellWidth
	fmt.Fprintf(&out, `<svg viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" font-size="%[3]d" text-anchor="middle" style="min-width:%[4]dpx;white-space:pre">`+"\n",
		width, size.Y*cellHeight, fontSize, width*3/4)
	for ink := BoxLine; ink <= LinkLine; ink++ {
		fmt.Fprintf(&out, `<g fill="none" stroke="currentColor" style="color:var(--%s)">`+"\n%s</g>\n", colours[ink], c.paths(ink))
	}
	for y, row := range c.rows {
		for _, run := range runsOf(row) {
			text := strings.TrimSpace(run.text)
			if run.ink >= BoxLine || text == "" {
				continue
			}
			style := "fill:var(--" + colours[run.ink] + ")"
			if run.ink == Title {
				style += ";font-weight:600"
			}
			fmt.Fprintf(&out, `<text x="%d" y="%d" textLength="%d" style="%s">%s</text>`+"\n",
				(run.start+run.end)*cellWidth/2, y*cellHeight+fontSize+1, Width(text)*cellWidth, style, html.EscapeString(text))
		}
	}
	return out.String() + "</svg>\n"
}

func middleOf(p image.Point) image.Point {
	return image.Pt(p.X*cellWidth+cellWidth/2, p.Y*cellHeight+cellHeight/2)
}

func (c *Canvas) paths(ink Ink) string {
	var plain, dotted, thick, heads strings.Builder
	for y, row := range c.rows {
		for x, cell := range row {
			switch p := image.Pt(x, y); {
			case cell.Ink != ink:
			case cell.head != "":
				heads.WriteString(headPath(p, cell))
			case isOneOf(cell.Glyph, "╌╎"):
				dotted.WriteString(c.linePath(p))
			case isOneOf(cell.Glyph, "━┃┏┓┗┛┠┨"):
				thick.WriteString(c.linePath(p))
			default:
				plain.WriteString(c.linePath(p))
			}
		}
	}
	width := 1.2
	if ink == FrameLine {
		width = 2
	}
	return fmt.Sprintf(`<path stroke-width="%g" d="%s"/><path stroke-dasharray="2 2" d="%s"/><path stroke-width="%g" d="%s"/>`+"\n%s",
		width, plain.String(), dotted.String(), width*2.5, thick.String(), heads.String())
}

// armsAt lists the neighbours that the line at p leads to.
func (c *Canvas) armsAt(p image.Point) (arms []image.Point) {
	cell := c.At(p)
	reaching := [...]string{"│╎┃║└┘╰╯┗┛╚╝╘╛╙╜├┤┠┨╟╢┴╧", "│╎┃║┌┐╭╮┏┓╔╗╒╕╓╖├┤┠┨╟╢┬╤", "─╌━═┐┘╮╯┓┛╗╝╕╛╖╜┬┴╤╧┤┨╢", "─╌━═┌└╭╰┏┗╔╚╒╘╓╙┬┴╤╧├┠╟"}
	for i, step := range []image.Point{Up, Down, Left, Right} {
		if isOneOf(cell.Glyph, reaching[i]) || isOneOf(cell.Glyph, "╱╲") && c.At(p.Add(step)).Ink == cell.Ink {
			arms = append(arms, step)
		}
	}
	return arms
}

func (c *Canvas) linePath(p image.Point) (path string) {
	middle, glyph := middleOf(p), c.At(p).Glyph
	var ends []image.Point
	for _, arm := range c.armsAt(p) {
		ends = append(ends, middle.Add(image.Pt(arm.X*cellWidth/2, arm.Y*cellHeight/2)))
	}
	switch {
	case len(ends) == 2 && isOneOf(glyph, "╭╮╰╯"):
		return fmt.Sprintf("M%d %dQ%d %d %d %d", ends[0].X, ends[0].Y, middle.X, middle.Y, ends[1].X, ends[1].Y)
	case len(ends) == 2 && isOneOf(glyph, "╱╲─╌━═│╎┃║"):
		return fmt.Sprintf("M%d %dL%d %d", ends[0].X, ends[0].Y, ends[1].X, ends[1].Y)
	}
	for _, end := range ends {
		path += fmt.Sprintf("M%d %dL%d %d", middle.X, middle.Y, end.X, end.Y)
	}
	return path
}

// headPath draws a head 10 long, with its tip on the line that it faces.
func headPath(p image.Point, cell Cell) string {
	shape, fill := "M-10-4L0 0-10 4z", "none"
	switch cell.head {
	case FilledLozenge, HollowLozenge:
		shape = "M-10 0l5-4 5 4-5 4z"
	case OpenArrow:
		shape = "M-10 0H0M-7-4L0 0-7 4"
	case UpperHalf, LowerHalf:
		shape = "M-10 0H0L-8-5"
		if (cell.head == UpperHalf) == (cell.facing == Left) {
			shape = "M-10 0H0L-8 5"
		}
	case Circle:
		shape = "M-10 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0m8 0H0"
	case Cross:
		shape = "M-10 0H0M-10-4l8 8m0-8l-8 8"
	}
	if cell.head == Arrow || cell.head == FilledLozenge {
		fill = "currentColor"
	}
	reach := cellHeight * 3 / 2
	if cell.facing.Y == 0 {
		reach = cellWidth * 3 / 2
	}
	tip, degrees := middleOf(p.Add(cell.facing)), math.Atan2(float64(cell.facing.Y), float64(cell.facing.X))*180/math.Pi
	return fmt.Sprintf(`<path transform="translate(%d %d) rotate(%.0f)" fill="%s" stroke-width="1.2" d="M-%d 0H-10%s"/>`+"\n", tip.X, tip.Y, degrees, fill, reach, shape)
}

func isOneOf(glyph, glyphs string) bool { return strings.Contains(glyphs, glyph) }
