package layered

import (
	"cmp"
	"math"
	"slices"
)

const orderSweeps = 8

// order gives each layer its row. It sweeps down and up, moving each item toward its
// neighbours in the layer before, and keeps the rows with the fewest crossings.
func (l *layout) order() {
	for _, y := range l.layers {
		number(y.items)
	}
	var best [][]*item
	fewest := math.MaxInt
	for sweep := 0; sweep < orderSweeps && fewest > 0; sweep++ {
		side := sweep % 2
		tieBreak := []float64{1e-6, -1e-6}[sweep/2%2] // Equals keep their order in some sweeps, and trade places in others.
		l.orderGroups()
		for _, y := range l.sweepFrom(side) {
			for _, it := range y.items {
				it.wish = mean(it.ports[side], it.order, func(p *port) float64 { return p.other.item.order }) + tieBreak*it.order
			}
			y.row = arrange(l.root, y)
			number(y.row)
		}
		if crossings := l.crossings(); crossings < fewest {
			fewest, best = crossings, nil
			for _, y := range l.layers {
				best = append(best, y.row)
			}
		}
	}
	for i, y := range l.layers {
		y.row = best[i]
	}
}

func (l *layout) sweepFrom(side int) []*layer {
	layers := slices.Clone(l.layers)
	if side == lower {
		slices.Reverse(layers)
	}
	return layers
}

func number(row []*item) {
	for i, it := range row {
		it.order = (float64(i) + 0.5) / float64(len(row))
	}
}

func mean[T any](all []T, ofNone float64, value func(T) float64) float64 {
	if len(all) == 0 {
		return ofNone
	}
	sum := 0.0
	for _, one := range all {
		sum += value(one)
	}
	return sum / float64(len(all))
}

// orderGroups sorts the groups that share a parent. All layers must agree on that, or frames would overlap.
func (l *layout) orderGroups() {
	held := map[*group][]*item{}
	for _, y := range l.layers {
		for _, it := range y.items {
			for g := it.group; g != l.root; g = g.parent {
				held[g] = append(held[g], it)
			}
		}
	}
	for _, g := range l.groups {
		g.order = mean(held[g], 0, func(it *item) float64 { return it.order })
	}
	for _, g := range l.groupOf {
		slices.SortStableFunc(g.children, func(a, b *group) int { return cmp.Compare(a.order, b.order) })
	}
}

// arrange returns what a group holds in one layer, in order, with the walls of the groups within it.
func arrange(g *group, y *layer) (row []*item) {
	type place struct {
		wish float64
		item *item // nil for a group
	}
	var places []place
	var inner [][]*item
	for _, it := range y.items {
		if it.group == g {
			places = append(places, place{it.wish, it})
		}
	}
	for _, child := range g.children {
		if child.spans(y.level) {
			held := arrange(child, y)
			wish := mean(held, child.order, func(it *item) float64 { return it.wish })
			child.left.wish, child.right.wish = wish, wish
			places = append(places, place{wish, nil})
			inner = append(inner, slices.Concat([]*item{child.left}, held, []*item{child.right}))
		}
	}
	slices.SortStableFunc(places, func(a, b place) int { return cmp.Compare(a.wish, b.wish) })
	for _, p := range places {
		if p.item != nil {
			row = append(row, p.item)
		} else {
			row, inner = append(row, inner[0]...), inner[1:]
		}
	}
	return row
}

func (l *layout) crossings() (count int) {
	for _, y := range l.layers {
		for i, a := range y.segments {
			for _, b := range y.segments[:i] {
				if (a.from.item.order-b.from.item.order)*(a.to.item.order-b.to.item.order) < 0 {
					count++
				}
			}
		}
	}
	return count
}
