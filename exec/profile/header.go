package profile

import (
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/phrase"
)

const (
	maxHeaderRows = 3
	// maxJoinedNames bounds the names that a call spells out.
	maxJoinedNames = 300
)

// A span is a block of merged cells, by the indexes of its first and last row and column.
type span struct{ top, left, bottom, right int }

// findHeader returns the index of the table's first full row, or -1. Titles above it are narrower than the table.
func findHeader(grid [][]string) int {
	first := slices.IndexFunc(grid, func(row []string) bool { return !isBlank(row) })
	if first < 0 {
		return -1
	}
	top := grid[:min(len(grid), first+sniffRows)]
	width, _ := commonest(top, func(row []string) (int, bool) { return extent(row), filled(row) > 1 })
	for i := first; i < min(len(top), first+30); i++ {
		row, next := top[i], firstFilled(top[i+1:])
		betterFollows := filled(next) > filled(row) && !slices.ContainsFunc(next, isValue)
		// A line such as "By: Ann … Unit: kg" reaches from one side to the other.
		fullWidth := extent(row) >= width && (filled(row) > 1 || width <= 2) && (2*filled(row) > width && !hasLabel(row) || !betterFollows)
		// A header may lack its last names, unless a better one follows.
		nearly := 2*filled(row) > width && !slices.ContainsFunc(row, isValue) && (filled(next) < width || slices.ContainsFunc(next, isValue))
		if !isBlank(row) && (fullWidth || nearly) {
			return i
		}
	}
	return first
}

func hasLabel(row []string) bool {
	return slices.ContainsFunc(row, func(cell string) bool { return strings.ContainsAny(cell, ":：") && !isValue(cell) })
}

// isData reports whether row has a number or date wherever next has one. Rising years,
// and numbers that count from 0 or 1, are names.
func isData(row, next []string) bool {
	values, previous, years, counting := 0, 0, true, true
	for i, cell := range row {
		if !isValue(cell) {
			if !isMissing(cell) && isValue(cellAt(next, i)) {
				return false
			}
			continue
		}
		n, err := strconv.Atoi(cell)
		years = years && isYear(cell) && n > previous
		counting = counting && err == nil && (n == previous+1 || values == 0 && n == 0)
		values, previous = values+1, n
	}
	return !years && (!counting || values < 3)
}

func isYear(cell string) bool {
	n, _ := strconv.Atoi(cell)
	return n >= 1800 && n <= 2200
}

func couldBeNames(row []string) bool {
	return !slices.ContainsFunc(row, func(cell string) bool { return isValue(cell) && !isYear(cell) })
}

// headerAround adds to a header the rows above and below it that are part of it.
func (t *table) headerAround(grid [][]string, at int) (top, bottom int) {
	top, bottom = at, at
	if len(grid[at]) > maxJoinedNames {
		return top, bottom
	}
	for bottom-top+1 < maxHeaderRows && t.headsNextRow(grid, bottom) {
		bottom++
	}
	for bottom-top+1 < maxHeaderRows && top > 0 && t.headsNextRow(grid, top-1) {
		top--
	}
	return top, bottom
}

// headsNextRow reports whether a row names groups of the columns that the next one names.
func (t *table) headsNextRow(grid [][]string, at int) bool {
	if at+1 >= len(grid) {
		return false
	}
	upper, lower := grid[at], grid[at+1]
	isTitle := filled(upper) == 1 && extent(upper)-1 <= slices.IndexFunc(firstFilled(grid[at+1:]), isFilled) && isFilled(cellAt(lower, extent(upper)-1))
	if isBlank(upper) || isBlank(lower) || isTitle {
		return false
	}
	overData := couldBeNames(lower) && slices.ContainsFunc(firstFilled(grid[at+2:]), isValue) && !hasLabel(upper)
	return slices.ContainsFunc(t.spansOf(grid, at), func(s span) bool {
		names := filled(lower[min(s.left, len(lower)):min(s.right+1, len(lower))])
		return s.bottom > at && filled(upper) > 1 || names > 1 && overData
	})
}

// spansOf lists the merged cells that reach into a row. A file that has lost them, as CSV does, still shows
// them by its gaps, where the next row has gaps of its own or repeats its names.
func (t *table) spansOf(grid [][]string, at int) []span {
	spans := slices.DeleteFunc(slices.Clone(t.merged), func(s span) bool { return s.top > at || s.bottom < at })
	if len(spans) > 0 || at+1 >= len(grid) {
		return spans
	}
	upper, lower := grid[at], grid[at+1]
	names := slices.DeleteFunc(slices.Clone(lower), isSpace)
	isSplit := len(slices.Compact(slices.Sorted(slices.Values(names)))) < len(names)
	for left, cell := range upper {
		if isSpace(cell) {
			continue
		}
		right := left
		for isFilled(cellAt(lower, right)) && isFilled(cellAt(lower, right+1)) && isSpace(cellAt(upper, right+1)) {
			right++
		}
		spans, isSplit = append(spans, span{at, left, at, right}), isSplit || isSpace(cellAt(lower, left))
	}
	if !isSplit {
		return nil
	}
	return spans
}

// joinedNames gives each column the names above it, from the top.
func (t *table) joinedNames(grid [][]string, top, bottom int) []string {
	var parts [][]string
	for at := top; at <= bottom; at++ {
		parts = append(parts, make([][]string, max(0, len(grid[at])-len(parts)))...)
	}
	for at := top; at <= bottom; at++ {
		row := slices.Concat(grid[at], make([]string, len(parts)-len(grid[at])))
		for _, s := range t.spansOf(grid[:bottom+1], at) {
			for i := s.left + 1; i <= min(s.right, len(row)-1); i++ {
				row[i] = row[s.left]
			}
		}
		for i, name := range row {
			if name = phrase.OneLine(name); name != "" && !slices.Contains(parts[i], name) {
				parts[i] = append(parts[i], name)
			}
		}
	}
	names := make([]string, len(parts))
	for i := range parts {
		names[i] = strings.Join(parts[i], " ")
	}
	return names
}

// fillMerged has the call give each row the label that is merged over it. An amount would then count several times, so it is only noted.
func (t *table) fillMerged(grid [][]string, rows []int) {
	var fills, others []string
	byColumn := map[int][]span{}
	for _, s := range t.merged {
		if len(rows) > 0 && s.top >= rows[0] && s.bottom > s.top && s.top < len(grid) && isFilled(cellAt(grid[s.top], s.left)) {
			byColumn[s.left] = append(byColumn[s.left], s)
		}
	}
	for _, c := range t.columns {
		spans := byColumn[c.index]
		if spans == nil {
			continue
		}
		isAmount := func(s span) bool {
			cell := strings.TrimSpace(grid[s.top][s.left])
			return (point.reads(cell) || dressedNumber().MatchString(cell)) && !isYear(cell) && !isCode(cell)
		}
		if slices.ContainsFunc(spans, isAmount) || !coverGaps(spans, grid, rows) {
			others = append(others, c.label)
			continue
		}
		fills = append(fills, c.label)
		for i := 1; i < len(t.rows); i++ {
			if row := t.rows[i]; isSpace(cellAt(row, c.index)) {
				t.rows[i] = append(row, make([]string, max(0, c.index+1-len(row)))...)
				t.rows[i][c.index] = cellAt(t.rows[i-1], c.index)
			}
		}
	}
	if fills != nil {
		t.tidy += ".pipe(lambda d: d.fillna(dict(d[[" + strings.Join(fills, ", ") + "]].ffill())))"
	}
	if others != nil {
		t.note("These columns have cells merged over several rows, of which only the first has the value: %s", list(others, namesBudget))
	}
}

// coverGaps reports whether each empty cell of the spans' column lies in one of them.
func coverGaps(spans []span, grid [][]string, rows []int) bool {
	column := spans[0].left
	slices.SortFunc(spans, func(a, b span) int { return a.top - b.top })
	for _, at := range rows {
		for len(spans) > 0 && spans[0].bottom < at {
			spans = spans[1:]
		}
		if isSpace(cellAt(grid[at], column)) && (len(spans) == 0 || spans[0].top > at) {
			return false
		}
	}
	return true
}
