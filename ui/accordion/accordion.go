// Package accordion shares the rows of a column among panes that keep their order.
// A folded pane takes one row, for its title.
package accordion

import "slices"

// leastOpen is a frame around two lines. A pane that would get fewer rows is folded.
const leastOpen = 4

// Claim is what a pane asks for.
type Claim struct {
	Weight int // its share of the rows; with 0 it is folded
	Most   int // if not 0, the rows that show all of it
}

// Heights gives each claim its rows, which add up to room. Where that is short, the lightest and
// last claims are folded first, and left out with 0 rows if their titles would take over half of it.
func Heights(claims []Claim, room int) []int {
	heights := make([]int, len(claims))
	ranked := make([]int, len(claims))
	for i := range ranked {
		ranked[i] = i
	}
	slices.SortStableFunc(ranked, func(a, b int) int { return claims[b].Weight - claims[a].Weight })
	ranked = ranked[:min(len(ranked), max(room, 0)/2+1)]
	for open := len(ranked); open > 0; open-- {
		if open > 1 && claims[ranked[open-1]].Weight == 0 {
			continue
		}
		for _, i := range ranked[open:] {
			heights[i] = 1
		}
		if share(claims, ranked[:open], heights, max(room, 0)-len(ranked[open:])) || open == 1 {
			break
		}
	}
	return heights
}

// share sets the heights of the open claims, and reports whether each has enough.
func share(claims []Claim, open, heights []int, free int) (enough bool) {
	var bounded, others []int
	total := 0
	for _, i := range slices.Sorted(slices.Values(open)) {
		if total += claims[i].Weight; claims[i].Most > 0 {
			bounded = append(bounded, i)
		} else {
			others = append(others, i)
		}
	}
	enough = true
	for n, i := range append(bounded, others...) { // what the bounded leave goes to the others
		claim, rows := claims[i], free
		if n < len(open)-1 {
			rows = free * claim.Weight / total
		}
		if n < len(open)-1 && claim.Most > 0 {
			rows = min(rows, claim.Most)
		}
		enough = enough && (rows >= leastOpen || claim.Most > 0 && rows >= claim.Most)
		heights[i], free, total = rows, free-rows, total-claim.Weight
	}
	return enough
}
