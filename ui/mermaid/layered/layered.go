// Package layered draws nodes and links in layers, within a width.
//
// No two links share a cell, except where they cross, and a label stands on its own link.
// So each link can be followed from end to end.
//
// The steps are rank.go, layout.go, order.go, place.go, channel.go and paint.go. They speak of
// a drawing that runs downward: "across" is within a layer, and "along" from one layer to the next.
package layered

import (
	"errors"

	"teamtui/ui/mermaid/canvas"
)

// Graph is what to draw.
type Graph struct {
	Nodes     []*Node // groups too
	Links     []Link
	Sideways  bool // it runs to the right, if there is room
	Backwards bool // it runs up, or to the left
	OfClasses bool // it has long lines and counts, and never runs sideways
}

// Node is a box, or a group's frame around the nodes whose parent it is. A group holds at least one.
type Node struct {
	Label    string
	Sections [][]string // lists beneath the label
	Outline  canvas.Outline
	IsNote   bool
	IsGroup  bool
	Parent   *Node
}

// Link joins two nodes. With no Stroke it is not drawn, and only puts one after the other.
type Link struct {
	From, To End
	Label    string
	Stroke   canvas.Stroke
}

// End is where a link meets a node.
type End struct {
	Node  *Node
	Head  canvas.Head
	Count string // a cardinality
}

func (l Link) reversed() Link {
	l.From, l.To = l.To, l.From
	return l
}

// Why a graph cannot be drawn.
var (
	ErrTooWide = errors.New("too wide")
	ErrTangled = errors.New("a link's group lies neither before nor after its other end")
)

// fit is one way to make a graph narrower.
type fit struct {
	sideways bool
	wrap     int  // the widest line of a label
	stacked  bool // groups follow each other, rather than stand side by side
	budget   int  // if not 0, the width of the boxes in one layer; others move to a later one
}

// fitsFor lists the ways to draw g, the best first.
func fitsFor(g Graph, width int) (fits []fit) {
	roomy, snug, tight := 32, 20, 12
	if g.OfClasses {
		roomy, snug, tight = 60, 32, 22
	}
	if g.Sideways && !g.OfClasses {
		fits = append(fits, fit{sideways: true, wrap: roomy}, fit{sideways: true, wrap: snug})
	}
	fits = append(fits, fit{wrap: roomy}, fit{wrap: snug}, fit{wrap: roomy, stacked: true}, fit{wrap: snug, stacked: true})
	if !g.Sideways && !g.OfClasses {
		fits = append(fits, fit{sideways: true, wrap: snug})
	}
	for _, wrap := range []int{snug, tight} {
		for _, budget := range []int{width, width * 4 / 5, width * 3 / 5, 1} {
			fits = append(fits, fit{wrap: wrap, stacked: true, budget: budget})
		}
	}
	return fits
}

// Draw returns the best drawing of g that is at most width cells wide.
func Draw(g Graph, width int) (*canvas.Canvas, error) {
	failure := ErrTangled
	for _, f := range fitsFor(g, width) {
		ranks, links, ok := rank(g, f)
		if !ok {
			continue
		}
		failure = ErrTooWide
		if picture := newLayout(g, f, ranks, links).draw(width); picture != nil {
			return picture, nil
		}
	}
	return nil, failure
}

// draw returns nil if the drawing is too wide.
func (l *layout) draw(width int) *canvas.Canvas {
	if l.leastWidth() > width {
		return nil
	}
	l.order()
	for l.place(width) {
		l.placeAlong()
		picture, untitled := l.paint()
		if picture.Trim(); picture.Size().X > width {
			return nil
		} else if len(untitled) == 0 {
			return picture
		}
		for _, g := range untitled {
			if g.crowded {
				return nil
			}
			g.crowded = true
		}
	}
	return nil
}
