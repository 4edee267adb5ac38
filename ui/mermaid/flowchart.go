package mermaid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/ui/mermaid/canvas"
	"teamtui/ui/mermaid/layered"
)

const nodeName = `(?:[\pL\pN\pM_$#*+?!'/\\]|[-.:,][\pL\pN_])+`

var (
	firstDirection = lazy.Regexp(`^ *([^ ;\n]*)`)
	direction      = lazy.Regexp(`^direction +(\w+)`)
	flowStyle      = lazy.Regexp(`^(?:style|classDef|class|linkStyle|click) +[\pL\pN_](?:"[^"\n]*"|[^;\n])*`)
	subgraphStart  = lazy.Regexp(`^subgraph(?: +(?:(` + nodeName + `) *\[(.*)\]|("[^"]*"|[^;\n]*))|(?m:$))`)
	subgraphEnd    = lazy.Regexp(`^end *(?:[;\n]|$)`)
	statementEnd   = lazy.Regexp(`^(?:[;\n]|$)`)
	nodeStart      = lazy.Regexp(`^` + nodeName)
	nodeClass      = lazy.Regexp(`^:::\w+(?:-\w+)*`)
	nodeData       = lazy.Regexp(`^@\{(?:"[^"]*"|[^"}])*\}`)
	labelInData    = lazy.Regexp(`\blabel: *("[^"]*"|[^,}\n]*)`)
	startsWithName = lazy.Regexp(`^\n\s*[xo]`) // and not with a link's head
	ampersand      = lazy.Regexp(`^&`)
	plainLink      = lazy.Regexp(`^\s*([xo<]?)(--+[-xo>]|==+[=xo>]|-?\.+-[xo>]?|~~~+)(?: *\|("[^"]*"|[^|\n]*)\|)?\s*`)
	textLinks      = []lazy.Pattern{
		lazy.Regexp(`^\s*([xo<]?)--( *"[^"]*" *|.*?)(--+[-xo>])\s*`),
		lazy.Regexp(`^\s*([xo<]?)==( *"[^"]*" *|.*?)(==+[=xo>])\s*`),
		lazy.Regexp(`^\s*([xo<]?)-\.( *"[^"]*" *|.*?)(-?\.+-[xo>]?)\s*`),
	}
)

// shapes has each longer opening before those that it starts with.
var shapes = []struct {
	opening, closing string
	outline          canvas.Outline
}{
	{"(((", ")))", canvas.Round}, {"((", "))", canvas.Round}, {"([", "])", canvas.Round}, {"(", ")", canvas.Round},
	{"[[", "]]", canvas.Pillared}, {"[(", ")]", canvas.Cylinder},
	{"[/", "/]", canvas.Slanted}, {`[\`, `\]`, canvas.Slanted}, {"[/", `\]`, canvas.Trapezoid}, {`[\`, "/]", canvas.Trapezoid},
	{"[", "]", canvas.Square}, {">", "]", canvas.Square}, {"{{", "}}", canvas.Diamond}, {"{", "}", canvas.Diamond},
}

type flowchart struct {
	*source
	*graph
	open []*subgraph
}

type subgraph struct {
	node      *layered.Node
	mentioned []*layered.Node
}

func parseFlowchart(s *source) (*graph, error) {
	f := &flowchart{source: s, graph: newGraph()}
	if !f.turn(s.take(firstDirection)[1]) {
		return nil, s.notUnderstood()
	}
	for s.skipBlank() {
		if !f.readStatement() {
			return nil, s.notUnderstood()
		} else if len(f.Nodes) > mostNodes || len(f.Links) > mostLinks {
			return nil, tooLarge()
		}
	}
	if len(f.open) > 0 {
		return nil, neverClosed()
	}
	return f.graph, nil
}

func (f *flowchart) readStatement() bool {
	for _, undrawn := range []lazy.Pattern{flowStyle, description} {
		if match := f.take(undrawn); match != nil {
			f.leaveUndrawn(match[0])
			return true
		}
	}
	if match := f.take(direction); match != nil {
		return len(f.open) > 0 || f.turn(match[1]) // A subgraph runs as the whole does.
	} else if match := f.take(subgraphStart); match != nil {
		return f.openSubgraph(match[1], cmp.Or(match[2], match[3]))
	} else if subgraphEnd().MatchString(f.rest) {
		return f.closeSubgraph()
	}
	return f.readChain()
}

func (f *flowchart) openSubgraph(name, title string) bool {
	title = flowLabel(title)
	if name == "" && (title == "" || strings.Contains(title, " ")) {
		name = " " + strconv.Itoa(len(f.Nodes)) // No link can name it.
	}
	name = cmp.Or(name, title)
	node := f.node(name)
	if !f.mention(node) || node.Parent != nil && len(f.open) > 0 {
		return false
	}
	f.relabel(&node.Label, name, title)
	f.open = append(f.open, &subgraph{node: node})
	return true
}

// closeSubgraph keeps Mermaid's rule: a node belongs to the first subgraph to end that mentions it.
func (f *flowchart) closeSubgraph() bool {
	if len(f.open) == 0 {
		return false
	}
	last := f.open[len(f.open)-1]
	for _, node := range last.mentioned {
		for around := last.node; around != nil; around = around.Parent {
			if around == node {
				return false
			}
		}
		node.Parent = cmp.Or(node.Parent, last.node)
	}
	f.open, f.rest = f.open[:len(f.open)-1], f.rest[len("end"):]
	return true
}

// mention refuses a subgraph's name within that subgraph.
func (f *flowchart) mention(node *layered.Node) bool {
	if len(f.open) > 0 {
		last := f.open[len(f.open)-1]
		last.mentioned = append(last.mentioned, node)
	}
	return !slices.ContainsFunc(f.open, func(s *subgraph) bool { return s.node == node })
}

// readChain reads a statement such as A & B --> C -.-> D.
func (f *flowchart) readChain() bool {
	for from := f.readNodes(); from != nil; {
		link, found := f.readLink()
		if !found {
			return statementEnd().MatchString(f.rest)
		}
		to := f.readNodes()
		for _, link.From.Node = range from {
			for _, link.To.Node = range to {
				if len(f.Links) <= mostLinks {
					f.Links = append(f.Links, link)
				}
			}
		}
		from = to
	}
	return false
}

func (f *flowchart) readNodes() (nodes []*layered.Node) {
	for more := true; more; more = f.take(ampersand) != nil {
		match := f.take(nodeStart)
		if match == nil || !f.mention(f.node(match[0])) {
			return nil
		}
		name, node := match[0], f.node(match[0])
		f.readShape(name, node)
		if class := f.take(nodeClass); class != nil {
			f.leaveUndrawn(name + class[0])
		}
		if data := f.take(nodeData); data != nil {
			f.leaveUndrawn(name + data[0])
			if label := labelInData().FindStringSubmatch(data[0]); label != nil {
				f.relabel(&node.Label, name, flowLabel(label[1]))
			}
		}
		nodes = append(nodes, node)
	}
	return nodes
}

func (f *flowchart) readShape(name string, node *layered.Node) {
	for _, shape := range shapes {
		inside, opens := strings.CutPrefix(f.rest, shape.opening)
		if !opens {
			continue
		}
		if end := endOfLabel(inside, shape.closing); end >= 0 {
			f.relabel(&node.Label, name, flowLabel(inside[:end]))
			node.Outline, f.rest = shape.outline, strings.TrimLeft(inside[end+len(shape.closing):], " ")
			return
		}
	}
}

// endOfLabel finds closing outside quotes and brackets, or gives -1. Mermaid
// wants quotes around a label with brackets, but models often leave them out.
func endOfLabel(text, closing string) int {
	depth, quoted := 0, false
	hasQuotes := strings.HasPrefix(strings.TrimLeft(text, " "), `"`) // and not a mark for inches
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' && hasQuotes:
			quoted = !quoted
		case quoted:
		case depth == 0 && strings.HasPrefix(text[i:], closing):
			return i
		case c == '(' || c == '[' || c == '{':
			depth++
		case c == ')' || c == ']' || c == '}':
			if depth--; depth < 0 {
				return -1
			}
		}
	}
	return -1
}

func flowLabel(text string) string { return labelOf(strings.ReplaceAll(text, `\n`, "\n")) }

// readLink reads one link, without its ends. It may start or end a line.
func (f *flowchart) readLink() (link layered.Link, found bool) {
	var start, line, label string
	before := f.rest
	if startsWithName().MatchString(before) {
		return link, false
	}
	if match := f.take(plainLink); match != nil {
		start, line, label = match[1], match[2], match[3]
	}
	for _, pattern := range textLinks {
		if line != "" {
			break
		} else if match := f.take(pattern); match != nil {
			start, label, line = match[1], match[2], match[3]
		}
	}
	if line == "" {
		return link, false
	}
	heads := map[string]canvas.Head{"<": canvas.Arrow, ">": canvas.Arrow, "o": canvas.Circle, "x": canvas.Cross}
	link = layered.Link{Label: flowLabel(label), Stroke: canvas.Solid}
	link.From.Head, link.To.Head = heads[start], heads[line[len(line)-1:]]
	switch {
	case start != "" && link.From.Head != link.To.Head: // Mermaid would drop the first head.
		f.rest = before
		return link, false
	case line[0] == '~':
		link.Stroke = ""
		f.leaveUndrawn(label)
	case line[0] == '=':
		link.Stroke = canvas.Thick
	case strings.Contains(line, "."):
		link.Stroke = canvas.Dotted
	}
	return link, true
}
