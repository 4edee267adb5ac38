package canvas

import (
	"image"
	"slices"
)

// Outline is the glyphs of a box: its corners from the top left to the bottom right, its top, and its side.
type Outline string

// The outlines.
const (
	Square    Outline = "┌┐└┘─│"
	Round     Outline = "╭╮╰╯─│"
	Diamond   Outline = "╱╲╲╱─│"
	Slanted   Outline = "╱╱╱╱─│"
	Trapezoid Outline = "╱╲└┘─│"
	Cylinder  Outline = "╒╕╘╛═│"
	Pillared  Outline = "╓╖╙╜─║"
	Double    Outline = "╔╗╚╝═║"
)

// Box draws an outline along the inside of r, and empties what it holds.
func (c *Canvas) Box(r image.Rectangle, outline Outline, ink Ink) {
	glyphs := []rune(outline)
	right, bottom := r.Max.X-1, r.Max.Y-1
	for y := r.Min.Y; y <= bottom; y++ {
		for x := r.Min.X; x <= right; x++ {
			switch p := image.Pt(x, y); {
			case y == r.Min.Y || y == bottom:
				c.Set(p, string(glyphs[4]), ink)
			case x == r.Min.X || x == right:
				c.Set(p, string(glyphs[5]), ink)
			default:
				c.put(p, Cell{})
			}
		}
	}
	for i, corner := range []image.Point{r.Min, {right, r.Min.Y}, {r.Min.X, bottom}, {right, bottom}} {
		c.Set(corner, string(glyphs[i]), ink)
	}
}

// Rule draws a line across row y of the box r.
func (c *Canvas) Rule(r image.Rectangle, y int, glyph string, ink Ink) {
	for x := r.Min.X + 1; x < r.Max.X-1; x++ {
		c.Set(image.Pt(x, y), glyph, ink)
	}
	c.Join(image.Pt(r.Min.X, y), Right)
	c.Join(image.Pt(r.Max.X-1, y), Left)
}

// The steps to a cell's neighbours.
var (
	Up    = image.Point{0, -1}
	Down  = image.Point{0, 1}
	Left  = image.Point{-1, 0}
	Right = image.Point{1, 0}
)

// facing picks from glyphs for up, down, left and right.
func facing(glyphs string, step image.Point) string {
	return string([]rune(glyphs)[slices.Index([]image.Point{Up, Down, Left, Right}, step)])
}

// Join gives the straight line at p a branch toward one of its neighbours.
func (c *Canvas) Join(p, toward image.Point) {
	switch cell := c.At(p); cell.Glyph {
	case "─", "│":
		c.Set(p, facing("┴┬┤├", toward), cell.Ink)
	case "═", "║":
		c.Set(p, facing("╧╤╢╟", toward), cell.Ink)
	case "┃":
		c.Set(p, facing("┃┃┨┠", toward), cell.Ink)
	}
}

// Stroke is the glyphs of a link, in the order of an Outline's.
type Stroke string

// The strokes.
const (
	Solid  Stroke = "╭╮╰╯─│"
	Dotted Stroke = "╭╮╰╯╌╎"
	Thick  Stroke = "┏┓┗┛━┃"
)

// Head is the glyphs that end a link, facing up, down, left and right. The zero Head is none.
type Head string

// The heads.
const (
	Arrow         Head = "▲▼◄►"
	HollowArrow   Head = "△▽◁▷"
	OpenArrow     Head = "^v<>"
	UpperHalf     Head = "↾⇂↼⇀"
	LowerHalf     Head = "↿⇃↽⇁"
	FilledLozenge Head = "◆◆◆◆"
	HollowLozenge Head = "◇◇◇◇"
	Circle        Head = "○○○○"
	Cross         Head = "××××"
)

// Link draws a line through points, each level with the one before or plumb beneath it. The first and the last
// lie on the lines that it joins. Where two links cross, the upright one passes over, so that they never seem to meet.
func (c *Canvas) Link(points []image.Point, stroke Stroke, first, last Head) {
	cells := []image.Point{points[0]}
	for _, to := range points[1:] {
		for p := cells[len(cells)-1]; p != to; {
			p = p.Add(image.Pt(min(max(to.X-p.X, -1), 1), min(max(to.Y-p.Y, -1), 1)))
			cells = append(cells, p)
		}
	}
	glyphs, n := []rune(stroke), len(cells)
	for i := 1; i < n-1; i++ {
		p, back, on := cells[i], cells[i-1].Sub(cells[i]), cells[i+1].Sub(cells[i])
		switch {
		case back.X == 0 && on.X == 0:
			c.Set(p, string(glyphs[5]), LinkLine)
		case back.Y != 0 || on.Y != 0:
			corner := slices.Index([]image.Point{{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}, back.Add(on))
			c.Set(p, string(glyphs[corner]), LinkLine)
		case c.At(p).Ink != LinkLine:
			c.Set(p, string(glyphs[4]), LinkLine)
		}
	}
	c.endLink(cells[0], cells[1], first)
	c.endLink(cells[n-1], cells[n-2], last)
}

func (c *Canvas) endLink(on, beside image.Point, head Head) {
	if head == "" {
		c.Join(on, beside.Sub(on))
		return
	}
	step := on.Sub(beside)
	c.put(beside, Cell{Glyph: facing(string(head), step), Ink: LinkLine, head: head, facing: step})
}
