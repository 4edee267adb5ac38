package layered

import (
	"cmp"
	"math"
	"slices"
)

// A vertex is a box, or the top or the bottom of a group.
type vertex struct {
	rank     int
	width    int // 0 unless it is a box
	next     []arc
	waiting  int  // the arcs into it from vertices that have no rank yet
	anchored bool // it stays as early as it can be
}

// arc says that a vertex comes at least so many ranks later.
type arc struct {
	to     *vertex
	length int
}

type ranking struct {
	fit
	all         []*vertex
	top, bottom map[*Node]*vertex
	used        map[int]int // the width of each rank's boxes
}

// rank gives each box a rank, and turns each link to run from the earlier end to the later.
// It fails if a link's group can lie neither wholly before nor wholly after the other end.
func rank(g Graph, f fit) (ranks map[*Node]int, links []Link, ok bool) {
	r := newRanking(g, f)
	if f.stacked {
		r.stackGroups(g)
	}
	// A cycle is broken at the link that closes it. Those of groups come first, since a link of two boxes can always be turned.
	links = slices.Clone(g.Links)
	for _, ofGroups := range []bool{true, false} {
		for i, link := range links {
			if ofGroups != (link.From.Node.IsGroup || link.To.Node.IsGroup) || !ofGroups && link.From.Node == link.To.Node {
				continue
			}
			if g.Backwards {
				link = link.reversed()
			}
			if !r.putBefore(link.From.Node, link.To.Node) {
				if link = link.reversed(); !r.putBefore(link.From.Node, link.To.Node) {
					return nil, nil, false
				}
			}
			links[i] = link
		}
	}
	for _, v := range slices.Backward(r.rankEarliest()) {
		r.delay(v)
	}
	ranks = map[*Node]int{}
	for node, v := range r.top {
		ranks[node] = v.rank
	}
	return ranks, links, true
}

func newRanking(g Graph, f fit) *ranking {
	r := &ranking{fit: f, top: map[*Node]*vertex{}, bottom: map[*Node]*vertex{}, used: map[int]int{}}
	for _, node := range g.Nodes {
		v := &vertex{}
		r.top[node], r.bottom[node], r.all = v, v, append(r.all, v)
		if node.IsGroup {
			r.bottom[node] = &vertex{anchored: true}
			r.all = append(r.all, r.bottom[node])
		} else {
			v.width = contentOf(node, f.wrap).size().X + boxGap
		}
	}
	for _, node := range g.Nodes {
		if node.Parent != nil {
			r.top[node.Parent].leadTo(r.top[node], 0)
			r.bottom[node].leadTo(r.bottom[node.Parent], 0)
		}
	}
	return r
}

func (v *vertex) leadTo(to *vertex, length int) {
	v.next = append(v.next, arc{to, length})
	to.waiting++
}

func (v *vertex) reaches(goal *vertex, seen map[*vertex]bool) bool {
	seen[v] = true
	return v == goal || slices.ContainsFunc(v.next, func(a arc) bool { return !seen[a.to] && a.to.reaches(goal, seen) })
}

// putBefore reports whether all of first can come before all of second, and if so sees to it.
func (r *ranking) putBefore(first, second *Node) bool {
	from, to := r.bottom[first], r.top[second]
	if to.reaches(from, map[*vertex]bool{}) {
		return false
	}
	from.leadTo(to, 1)
	to.anchored = !second.IsGroup
	return true
}

func (r *ranking) stackGroups(g Graph) {
	previous := map[*Node]*Node{} // by parent
	for _, node := range g.Nodes {
		if !node.IsGroup {
			continue
		}
		if before := previous[node.Parent]; before != nil && g.Backwards {
			r.putBefore(node, before)
		} else if before != nil {
			r.putBefore(before, node)
		}
		previous[node.Parent] = node
	}
}

func (r *ranking) hasRoom(v *vertex, rank int) bool {
	return r.budget == 0 || v.width == 0 || r.used[rank] == 0 || r.used[rank]+v.width <= r.budget+boxGap
}

// rankEarliest returns the vertices in an order in which every arc leads forward.
func (r *ranking) rankEarliest() (order []*vertex) {
	ready := slices.DeleteFunc(slices.Clone(r.all), func(v *vertex) bool { return v.waiting > 0 })
	for len(ready) > 0 {
		slices.SortStableFunc(ready, func(a, b *vertex) int { return cmp.Compare(a.rank, b.rank) })
		v := ready[0]
		ready, order = ready[1:], append(order, v)
		for !r.hasRoom(v, v.rank) {
			v.rank++
		}
		r.used[v.rank] += v.width
		for _, a := range v.next {
			a.to.rank = max(a.to.rank, v.rank+a.length)
			if a.to.waiting--; a.to.waiting == 0 {
				ready = append(ready, a.to)
			}
		}
	}
	return order
}

// delay moves a vertex that no link leads to as near to what follows it as there is room.
func (r *ranking) delay(v *vertex) {
	if v.anchored || len(v.next) == 0 {
		return
	}
	latest := math.MaxInt
	for _, a := range v.next {
		latest = min(latest, a.to.rank-a.length)
	}
	for latest > v.rank && !r.hasRoom(v, latest) {
		latest--
	}
	r.used[v.rank] -= v.width
	r.used[latest] += v.width
	v.rank = latest
}
