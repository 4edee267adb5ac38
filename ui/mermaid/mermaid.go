// Package mermaid draws flowcharts, class diagrams and sequence diagrams with box-drawing characters.
//
// A drawing has every node, link and label of its source. What has no look in a terminal, such as
// a comment or a style, is listed beside it. A source with anything else is refused, with the reason.
package mermaid

import (
	"cmp"
	"errors"
	"strings"

	"teamtui/internal/locale"
	"teamtui/ui/mermaid/canvas"
	"teamtui/ui/mermaid/layered"
)

// LargestSource is the size in bytes from which a diagram is refused.
const LargestSource = 16 << 10

const (
	mostNodes = 80
	mostLinks = 160
	narrowest = 16
)

// Drawing is a diagram that has been drawn.
type Drawing struct {
	*canvas.Canvas
	Title   string
	undrawn []string
}

// Remark lists what the source says besides, or is "".
func (d Drawing) Remark() string {
	if len(d.undrawn) == 0 {
		return ""
	}
	return locale.F("Not drawn: %s", strings.Join(d.undrawn, " · "))
}

// IsFence reports whether a fenced block with this first line holds a diagram.
func IsFence(info string) bool { return strings.EqualFold(info, "mermaid") }

// Explain words an error of Draw for a reader who gets the source instead.
func Explain(err error) string { return locale.F("Shown as source: %s.", locale.Explain(err)) }

// Draw returns a drawing that is at most width cells wide.
func Draw(text string, width int) (Drawing, error) {
	if len(text) >= LargestSource {
		return Drawing{}, locale.Errorf("it is over %d KB", LargestSource>>10)
	}
	s := newSource(text)
	draw, err := parse(s)
	if err != nil {
		return Drawing{}, err
	} else if width < narrowest {
		return Drawing{}, tooWide(width)
	}
	picture, err := draw(width)
	return Drawing{picture, s.title, s.undrawn}, err
}

type drawer func(width int) (*canvas.Canvas, error)

func parse(s *source) (drawer, error) {
	s.skipBlank()
	kind := s.rest[:strings.IndexAny(s.rest+"\n", " ;\n")]
	s.rest = s.rest[len(kind):]
	switch kind {
	case "graph", "flowchart", "flowchart-elk":
		g, err := parseFlowchart(s)
		return g.draw, err
	case "classDiagram", "classDiagram-v2":
		g, err := parseClasses(s)
		return g.draw, err
	case "sequenceDiagram":
		q, err := parseSequence(s)
		return q.draw, err
	case "":
		return nil, isEmpty()
	}
	return nil, locale.Errorf("only flowcharts, class diagrams and sequence diagrams are drawn")
}

func isEmpty() error { return locale.Errorf("it is empty") }

func tooWide(width int) error { return locale.Errorf("it needs more than %d columns", width) }

// graph is a flowchart or a class diagram.
type graph struct {
	layered.Graph
	byName map[string]*layered.Node
}

func newGraph() *graph { return &graph{byName: map[string]*layered.Node{}} }

// node returns the node of a name, and adds it at its first mention.
func (g *graph) node(name string) *layered.Node {
	if g.byName[name] == nil {
		g.byName[name] = &layered.Node{Label: name}
		g.Nodes = append(g.Nodes, g.byName[name])
	}
	return g.byName[name]
}

// turn sets the direction, and reports whether it is one.
func (g *graph) turn(direction string) bool {
	switch cmp.Or(direction, "TB") {
	case "TB", "TD", "v":
		g.Sideways, g.Backwards = false, false
	case "BT", "^":
		g.Sideways, g.Backwards = false, true
	case "LR", ">":
		g.Sideways, g.Backwards = true, false
	case "RL", "<":
		g.Sideways, g.Backwards = true, true
	default:
		return false
	}
	return true
}

func (g *graph) draw(width int) (*canvas.Canvas, error) {
	if len(g.Nodes) == 0 {
		return nil, isEmpty()
	} else if len(g.Nodes) > mostNodes || len(g.Links) > mostLinks {
		return nil, tooLarge()
	}
	holdsSome := map[*layered.Node]bool{}
	for _, node := range g.Nodes {
		holdsSome[node.Parent] = true
	}
	for _, node := range g.Nodes {
		node.IsGroup = holdsSome[node] // An empty group is a box.
	}
	picture, err := layered.Draw(g.Graph, width)
	switch {
	case errors.Is(err, layered.ErrTangled):
		return nil, locale.Errorf("a subgraph is linked to what lies within it or beside it")
	case err != nil:
		return nil, tooWide(width)
	}
	return picture, nil
}

func tooLarge() error { return locale.Errorf("it has over %d nodes or %d links", mostNodes, mostLinks) }
