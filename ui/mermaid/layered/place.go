package layered

import (
	"cmp"
	"math"
	"slices"

	"teamtui/ui/mermaid/canvas"
)

const (
	placeSweeps = 4
	slight      = 0.001 // the weight of a wish that gives way to any other
	titleMargin = 4     // two corners and two spaces
)

// spacing is the least distance between the starts of two items.
type spacing struct {
	item     *item
	distance int
}

// place gives every item and port its place across, and reports whether they fit the width.
// Any move pushes along what is in its way, so the spacings hold throughout.
func (l *layout) place(width int) bool {
	all := l.space()
	needed := 0
	for _, it := range all {
		it.at = 0
	}
	for _, it := range all {
		it.pushRight()
	}
	for _, it := range all {
		it.least, needed = it.at, max(needed, it.at+it.size)
	}
	if l.sideways {
		width = 2 * needed
	} else if needed > width {
		return false
	}
	for _, it := range all {
		it.at = width - it.size
	}
	for _, it := range slices.Backward(all) {
		it.pushLeft()
	}
	for _, it := range all {
		it.most, it.at = it.at, (it.least+it.at)/2
	}
	for sweep := range placeSweeps {
		for _, y := range l.sweepFrom(sweep % 2) {
			l.align(y, sweep%2)
		}
		l.tightenFrames()
	}
	l.straighten()
	l.tightenFrames()
	l.placePorts()
	return true
}

// space notes the spacings, and returns all items and walls.
func (l *layout) space() (all []*item) {
	for _, g := range l.groups {
		all = append(all, g.left, g.right)
	}
	for _, y := range l.layers {
		all = append(all, slices.DeleteFunc(slices.Clone(y.row), func(it *item) bool { return it.kind == wall })...)
	}
	for _, it := range all {
		it.before, it.after = nil, nil
	}
	keepApart := func(a, b *item, distance int) {
		a.after, b.before = append(a.after, spacing{b, distance}), append(b.before, spacing{a, distance})
	}
	for _, y := range l.layers {
		for i, it := range y.row[1:] {
			keepApart(y.row[i], it, l.distance(y, y.row[i], it))
		}
	}
	for _, g := range l.groups {
		if !l.sideways {
			keepApart(g.left, g.right, canvas.Width(g.title)+titleMargin-1)
		}
	}
	return all
}

// distance is the least from the start of a to that of its neighbour b.
func (l *layout) distance(y *layer, a, b *item) int {
	if g := a.group; a == g.left && g.crowded && g.first == y.level && !l.sideways {
		// A port is never in its box's first cells, and they may lie beneath the title.
		if b.kind == box {
			return max(canvas.Width(g.title)+titleMargin-l.pitch(), 2)
		}
		return canvas.Width(g.title) + titleMargin
	}
	isLabel := func(it *item) bool { return it.kind != box && it.content.label != nil }
	gap := l.pitch() - 1
	if a.kind == box && b.kind == box || isLabel(a) || isLabel(b) {
		gap++
	}
	return a.size + gap
}

func (it *item) pushRight() {
	for _, s := range it.after {
		if s.item.at < it.at+s.distance {
			s.item.at = it.at + s.distance
			s.item.pushRight()
		}
	}
}

func (it *item) pushLeft() {
	for _, s := range it.before {
		if s.item.at > it.at-s.distance {
			s.item.at = it.at - s.distance
			s.item.pushLeft()
		}
	}
}

func (it *item) moveTo(at int) {
	it.at = min(max(at, it.least), it.most)
	it.pushRight()
	it.pushLeft()
}

// align centres a layer's items on their neighbours to one side.
func (l *layout) align(y *layer, side int) {
	var items []*item
	var wishes []wish
	packed := 0
	for i, it := range y.row {
		if i > 0 {
			packed += l.distance(y, y.row[i-1], it)
		}
		if it.kind != wall {
			middle, weight := it.wishedMiddle(side)
			items, wishes = append(items, it), append(wishes, wish{middle - float64(it.size/2), weight, packed})
		}
	}
	for i, at := range grant(wishes) {
		items[i].moveTo(at)
	}
}

// wishedMiddle heeds short links before long ones, and one side before the other.
func (it *item) wishedMiddle(side int) (middle, weight float64) {
	short := func(ports []*port) []*port {
		return slices.DeleteFunc(slices.Clone(ports), func(p *port) bool { return p.other.item.yields || p.other.item.kind == loop })
	}
	choices := [][]*port{short(it.ports[side]), short(it.ports[1-side]), it.ports[side], it.ports[1-side]}
	weight = 1
	if it.yields {
		choices, weight = choices[2:], slight
	}
	for _, ports := range choices {
		if len(ports) > 0 {
			return mean(ports, 0, func(p *port) float64 { return float64(p.other.item.middle()) }), weight
		}
	}
	return float64(it.middle()), slight
}

// wish is where one of a row of things would be.
type wish struct {
	at, weight float64
	packed     int // its place if the row were as tight as can be
}

// grant returns the places nearest to the wishes that leave the row no tighter than packed.
// Neighbours that are in each other's way move as one block, to the mean of their wishes.
func grant(wishes []wish) (places []int) {
	type block struct {
		shift, weight float64
		count         int
	}
	var blocks []block
	for _, w := range wishes {
		b := block{w.at - float64(w.packed), w.weight, 1}
		for len(blocks) > 0 && blocks[len(blocks)-1].shift > b.shift {
			a := blocks[len(blocks)-1]
			b = block{(a.shift*a.weight + b.shift*b.weight) / (a.weight + b.weight), a.weight + b.weight, a.count + b.count}
			blocks = blocks[:len(blocks)-1]
		}
		blocks = append(blocks, b)
	}
	for _, b := range blocks {
		for range b.count {
			places = append(places, int(math.Round(b.shift))+wishes[len(places)].packed)
		}
	}
	return places
}

// leftmost is as far as an item can go if it pushes only what gives way.
func (it *item) leftmost(givesWay func(*item) bool) int {
	at := it.least
	for _, s := range it.before {
		if givesWay(s.item) {
			at = max(at, s.item.leftmost(givesWay)+s.distance)
		} else {
			at = max(at, s.item.at+s.distance)
		}
	}
	return at
}

func (it *item) rightmost(givesWay func(*item) bool) int {
	at := it.most
	for _, s := range it.after {
		if givesWay(s.item) {
			at = min(at, s.item.rightmost(givesWay)-s.distance)
		} else {
			at = min(at, s.item.at-s.distance)
		}
	}
	return at
}

func (l *layout) tightenFrames() {
	nothing := func(*item) bool { return false }
	for _, g := range slices.Backward(l.groups) {
		g.left.at = g.left.rightmost(nothing)
		g.right.at = g.right.leftmost(nothing)
	}
}

// straighten lines up the passages of each link in as few runs as it can. Shorter links mostly lie further in, so they go first.
func (l *layout) straighten() {
	settled := map[*item]bool{}
	givesWay := func(it *item) bool { return it.yields && !settled[it] }
	routes := slices.DeleteFunc(slices.Clone(l.routes), func(r *route) bool { return r.From.Node == r.To.Node })
	slices.SortStableFunc(routes, func(a, b *route) int { return len(a.segments) - len(b.segments) })
	for _, r := range routes {
		for rest := r.segments[1:]; len(rest) > 0; {
			least, most, n := math.MinInt, math.MaxInt, 0
			for ; n < len(rest); n++ {
				it := rest[n].from.item
				left, right := max(least, it.leftmost(givesWay)+it.size/2), min(most, it.rightmost(givesWay)+it.size/2)
				if left > right {
					break
				}
				least, most = left, right
			}
			middle := min(max(rest[n-1].to.item.middle(), least), most)
			if only := rest[0].from.item; len(r.segments) == 2 {
				middle = only.middle()
			}
			for _, s := range rest[:n] {
				s.from.item.moveTo(middle - s.from.item.size/2)
				settled[s.from.item] = true
			}
			rest = rest[n:]
		}
	}
}

// placePorts starts with the ports in the middle of their boxes, and then slides them to where their links run straight.
func (l *layout) placePorts() {
	for pass, side := range []int{upper, lower, lower, upper, lower} {
		for _, y := range l.layers {
			for _, it := range y.items {
				if it.kind == box {
					l.placeSide(it, it.ports[side], pass > 1)
				}
			}
		}
	}
}

func (l *layout) placeSide(it *item, ports []*port, slides bool) {
	slices.SortStableFunc(ports, func(a, b *port) int { return cmp.Compare(a.other.item.at, b.other.item.at) })
	wishes, packed := make([]wish, len(ports)), 0
	for i, p := range ports {
		wishes[i] = wish{float64(it.size / 2), slight, packed}
		if straight := p.other.at() - it.at; slides && straight >= l.pitch() && straight+l.slot(p) < it.size {
			wishes[i].at, wishes[i].weight = float64(straight), 1
		}
		packed += l.slot(p)
	}
	for i, offset := range grant(wishes) {
		shift := min(max(offset-wishes[i].packed, l.pitch()), it.size-1-packed)
		ports[i].offset = shift + wishes[i].packed
	}
}
