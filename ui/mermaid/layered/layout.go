package layered

import (
	"image"
	"math"
	"slices"
	"strings"

	"teamtui/ui/mermaid/canvas"
)

// Each rank has three levels. A level becomes a layer if anything needs it.
const (
	boxLevel = iota
	loopLevel
	labelLevel
	levels
)

const (
	boxGap      = 2
	widestLabel = 24 // of a link
)

type kind int

const (
	box     kind = iota
	passage      // where a link passes through a layer, perhaps with its label
	loop         // where a link turns back to its own box
	anchor       // keeps a place for a link that ends on its group's frame
	wall         // a side of a group's frame, in every layer of that group
)

// The sides of an item.
const (
	upper = iota
	lower
)

// An item takes room in a layer.
type item struct {
	kind    kind
	node    *Node // of a box
	content content
	group   *group // that holds it
	layer   *layer
	size    int // across
	depth   int // along
	ports   [2][]*port

	order, wish   float64 // its place in its layer, from 0 to 1, and where its neighbours would have it
	at            int     // across
	least, most   int     // the bounds of at
	before, after []spacing
	yields        bool // it is part of a long link, and gives way to boxes
}

func (it *item) middle() int { return it.at + it.size/2 }

// A port is where a segment meets an item.
type port struct {
	item   *item
	offset int
	end    End // zero within a link
	other  *port
}

func (p *port) at() int { return p.item.at + p.offset }

// A segment is a link's way from one layer to the next.
type segment struct {
	from, to *port
	jogs     []*jog
}

// A route is a link's whole way. A loop's two segments both lead away from its box.
type route struct {
	Link
	segments []*segment
}

type layer struct {
	level      int
	items      []*item
	row        []*item    // the items in order, with the walls between them
	segments   []*segment // to the next layer
	top, depth int        // along
}

type group struct {
	node        *Node
	title       string
	parent      *group
	children    []*group
	first, last int // levels
	left, right *item
	linked      [2]bool // a link ends on that side
	crowded     bool    // links left no room for its title, so some is kept free
	order       float64
	ends        [2]int // of its frame, along
}

func (g *group) spans(level int) bool { return g.first <= level && level <= g.last }

type layout struct {
	fit
	layers []*layer
	root   *group
	groups []*group // each before those that it holds
	routes []*route

	boxOf   map[*Node]*item
	groupOf map[*Node]*group // the root for nil
}

// point turns a place across and along into one on the canvas, and back.
func (l *layout) point(across, along int) image.Point {
	if l.sideways {
		return image.Pt(along, across)
	}
	return image.Pt(across, along)
}

func newLayout(g Graph, f fit, ranks map[*Node]int, links []Link) *layout {
	l := &layout{fit: f, root: &group{}, boxOf: map[*Node]*item{}}
	l.groupOf = map[*Node]*group{nil: l.root}
	l.addGroups(g.Nodes, l.root)
	for _, node := range g.Nodes {
		if !node.IsGroup {
			it := &item{kind: box, node: node, content: contentOf(node, f.wrap)}
			l.boxOf[node] = l.add(it, l.groupOf[node.Parent], ranks[node]*levels, it.content.size())
		}
	}
	links = slices.DeleteFunc(links, func(link Link) bool { return link.Stroke == "" })
	isLoop := func(link Link) bool { return link.From.Node == link.To.Node }
	leaving := map[*Node]int{}
	for _, link := range links {
		if isLoop(link) {
			l.addLoop(link)
		}
		leaving[link.From.Node]++
	}
	// Every layer must exist before a link is led through them.
	links = slices.DeleteFunc(links, isLoop)
	labels := make([]*item, len(links))
	for i, link := range links {
		labels[i] = l.addLabel(link, leaving[link.From.Node] > 2)
	}
	for i, link := range links {
		l.addRoute(link, labels[i])
	}
	for _, it := range l.boxOf {
		it.size = max(it.size, l.roomFor(it.ports[upper]), l.roomFor(it.ports[lower]))
	}
	return l
}

func (l *layout) addGroups(nodes []*Node, parent *group) {
	for _, node := range nodes {
		if node.IsGroup && node.Parent == parent.node {
			g := &group{node: node, title: strings.ReplaceAll(node.Label, "\n", " "), parent: parent, first: math.MaxInt}
			g.left, g.right = &item{kind: wall, size: 1, group: g}, &item{kind: wall, size: 1, group: g}
			l.groupOf[node], l.groups, parent.children = g, append(l.groups, g), append(parent.children, g)
			l.addGroups(nodes, g)
		}
	}
}

// add puts an item of a size on the canvas into a group and a level.
func (l *layout) add(it *item, g *group, level int, size image.Point) *item {
	i, exists := slices.BinarySearchFunc(l.layers, level, func(y *layer, level int) int { return y.level - level })
	if !exists {
		l.layers = slices.Insert(l.layers, i, &layer{level: level})
	}
	size = l.point(size.X, size.Y)
	it.group, it.layer, it.size, it.depth = g, l.layers[i], size.X, size.Y
	it.layer.items = append(it.layer.items, it)
	it.layer.depth = max(it.layer.depth, it.depth)
	for ; g != nil; g = g.parent {
		g.first, g.last = min(g.first, level), max(g.last, level)
	}
	return it
}

func (l *layout) wrapLabel(link Link) (content, image.Point) {
	lines := canvas.Wrap(link.Label, min(l.wrap, widestLabel))
	return content{label: lines}, image.Pt(canvas.Width(lines...), len(lines))
}

func (l *layout) addLoop(link Link) {
	from := l.boxOf[link.From.Node]
	label, size := l.wrapLabel(link)
	if l.sideways {
		size = image.Pt(size.X+1, size.Y+2)
	} else {
		size = image.Pt(size.X+4, max(size.Y, 1))
	}
	turn := l.add(&item{kind: loop, content: label}, from.group, from.layer.level+loopLevel, size)
	out, back := join(from, turn), join(from, turn)
	out.from.end, back.from.end = link.From, link.To
	out.to.offset, back.to.offset = 0, turn.size-1
	l.routes = append(l.routes, &route{link, []*segment{out, back}})
}

// addLabel puts a label just after its link's start, or before its end, where many links would crowd the start.
func (l *layout) addLabel(link Link, atEnd bool) *item {
	if link.Label == "" {
		return nil
	}
	level := l.levelOf(link.From.Node, lower)/levels*levels + labelLevel
	if atEnd {
		level = l.levelOf(link.To.Node, upper) - 1
	}
	label, size := l.wrapLabel(link)
	if l.sideways {
		size.X += 2
	}
	return l.add(&item{kind: passage, content: label}, l.groupAround(link), level, size)
}

func (l *layout) levelOf(node *Node, side int) int {
	switch {
	case !node.IsGroup:
		return l.boxOf[node].layer.level
	case side == upper:
		return l.groupOf[node].first
	}
	return l.groupOf[node].last
}

// groupAround returns the innermost group that holds both ends of a link.
func (l *layout) groupAround(link Link) *group {
	for a := link.From.Node.Parent; a != nil; a = a.Parent {
		for b := link.To.Node.Parent; b != nil; b = b.Parent {
			if a == b {
				return l.groupOf[a]
			}
		}
	}
	return l.root
}

func (l *layout) itemFor(node *Node, side int) *item {
	if !node.IsGroup {
		return l.boxOf[node]
	}
	l.groupOf[node].linked[side] = true
	return l.add(&item{kind: anchor}, l.groupOf[node], l.levelOf(node, side), image.Pt(1, 1))
}

func (l *layout) addRoute(link Link, label *item) {
	first, last := l.itemFor(link.From.Node, lower), l.itemFor(link.To.Node, upper)
	isLong := last.layer.level/levels-first.layer.level/levels > 1
	r, previous := &route{Link: link}, first
	for _, y := range l.layers[slices.Index(l.layers, first.layer)+1 : slices.Index(l.layers, last.layer)] {
		next := label
		if label == nil || label.layer != y {
			next = l.add(&item{kind: passage}, l.groupAround(link), y.level, image.Pt(1, 1))
		}
		next.yields = isLong
		r.segments, previous = append(r.segments, join(previous, next)), next
	}
	r.segments = append(r.segments, join(previous, last))
	r.segments[0].from.end, r.segments[len(r.segments)-1].to.end = link.From, link.To
	l.routes = append(l.routes, r)
}

func join(from, to *item) *segment {
	s := &segment{from: &port{item: from, offset: from.size / 2}, to: &port{item: to, offset: to.size / 2}}
	s.from.other, s.to.other = s.to, s.from
	from.ports[lower], to.ports[upper] = append(from.ports[lower], s.from), append(to.ports[upper], s.to)
	from.layer.segments = append(from.layer.segments, s)
	return s
}

// pitch is the least distance between two lines that run along. A cell is twice as high as wide.
func (l *layout) pitch() int {
	if l.sideways {
		return 1
	}
	return 2
}

// slot is the room that a port takes, with its count.
func (l *layout) slot(p *port) int {
	if p.end.Count == "" {
		return l.pitch()
	}
	return l.pitch() + canvas.Width(p.end.Count) + 1
}

// roomFor returns the size of the smallest box that has these ports on one side.
func (l *layout) roomFor(ports []*port) int {
	room := l.pitch() + 1
	for _, p := range ports {
		room += l.slot(p)
	}
	return room
}

// leastWidth is a bound that spares the later steps most drawings that cannot fit.
func (l *layout) leastWidth() (width int) {
	for _, y := range l.layers {
		if l.sideways {
			width += y.depth
			continue
		}
		across := -1
		for _, it := range y.items {
			across += it.size + 1
		}
		width = max(width, across)
	}
	return width
}
