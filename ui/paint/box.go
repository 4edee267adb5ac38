package paint

import (
	"cmp"
	"image"
	"strings"
)

// A frame takes this many cells from a box: its border and, at the sides, a margin.
const (
	FrameWidth  = 4
	FrameHeight = 2
)

// Inset is where a box's first cell lies within its frame.
var Inset = image.Pt(FrameWidth/2, FrameHeight/2)

// Box is what a pane shows, without its frame.
type Box struct {
	Title, Status string // at the ends of the top border; the status gives way first
	Keys, More    string // at the ends of the bottom border; the keys give way first
	Border        Ink    // if not the usual
	Lines         []string
	Cursor        *image.Point
}

type border struct{ topLeft, topRight, bottomLeft, bottomRight, across, down string }

var (
	light = border{"╭", "╮", "╰", "╯", "─", "│"}
	heavy = border{"┏", "┓", "┗", "┛", "━", "┃"} // shows the focus where there is no colour
)

// Frame returns exactly height lines of width cells. A single line is the title of a folded box.
func (l *Look) Frame(box Box, width, height int, focused bool) []string {
	shape, ink := light, cmp.Or(box.Border, l.Border)
	if focused {
		shape, ink = heavy, cmp.Or(box.Border, l.Focus)
	}
	lines := make([]string, height)
	side, inside := ink.Of(shape.down), width-FrameWidth
	for y := range lines {
		switch {
		case inside <= 0:
			lines[y] = Spaces(width)
		case height == 1:
			lines[y] = ink.Of("╶") + l.Rule(ink, shape.across, box.Title, box.Status, width-2) + ink.Of("╴")
		case y == 0:
			lines[y] = ink.Of(shape.topLeft) + l.Rule(ink, shape.across, box.Title, box.Status, width-2) + ink.Of(shape.topRight)
		case y == height-1:
			keys := l.Cut(box.Keys, inside-l.Width(padded(box.More))-2)
			lines[y] = ink.Of(shape.bottomLeft) + l.Rule(ink, shape.across, keys, box.More, width-2) + ink.Of(shape.bottomRight)
		case y <= len(box.Lines):
			lines[y] = side + " " + l.Fit(box.Lines[y-1], inside) + " " + side
		default:
			lines[y] = side + Spaces(width-2) + side
		}
	}
	return lines
}

// Rule is a line of width cells, with left at its start and, if there is room, right at its end.
func (l *Look) Rule(ink Ink, stroke, left, right string, width int) string {
	left, right = padded(l.Cut(left, width-2)), padded(right)
	room := width - l.Width(left)
	if l.Width(right) > room {
		right = ""
	}
	return left + ink.Of(strings.Repeat(stroke, max(room-l.Width(right), 0))) + right
}

func padded(text string) string {
	if text == "" {
		return ""
	}
	return " " + text + " "
}
