package profile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	labelColumns = 4   // in which a total may have its label
	longestFoot  = 5   // rows of notes below a table
	maxSkipped   = 300 // rows that a call names
)

var (
	// totalLabel's groups are a name before the word, as in "North Total", and a word that could be a name itself.
	totalLabel = lazy.Regexp(`(?i)^\s*(?:(.{1,30}?)\s*)??(?:grand total|sub-? ?totals?|zwischensumme|\b(totals?|sum|summe|gesamt)|[合小总][\s\pZ]*计|汇总)[:：]?\s*$`)
	noteStart  = lazy.Regexp(`(?i)^\s*(?:\*|(?:notes?|sources?|quelle|备?注|说明|(?:数据|资料)?来源|[制填]表人?|审核人?)\s*[:：])`)
)

// notData finds the rows below a header that would be counted with the rest: totals, notes, units, and the
// header again. It gives, by index, what each says.
func notData(grid [][]string, header int) map[int]string {
	found := totals(grid, header+1)
	foot := map[int]string{}
	for at := len(grid) - 1; at > header+1 && len(foot) < longestFoot; at-- {
		row := grid[at]
		if isBlank(row) {
			continue
		}
		first := row[slices.IndexFunc(row, isFilled)]
		isMarked := noteStart().MatchString(first)
		if found[at] != "" || 2*filled(row) > filled(grid[header]) && !hasLabel(row) || slices.ContainsFunc(row, isValue) {
			break
		}
		foot[at] = first
		if isSetApart := found[at-1] != "" || isBlank(grid[at-1]) && filled(grid[header]) > 2; isSetApart || isMarked && filled(grid[header]) > 1 {
			maps.Copy(found, foot)
		}
	}
	if header+2 < len(grid) && givesUnits(grid[header+1], grid[header+2]) {
		found[header+1] = "units: " + phrase.OneLine(strings.Join(grid[header+1], " "))
	}
	names := grid[header][:extent(grid[header])]
	if len(names) < 2 || !couldBeNames(names) {
		return found
	}
	for at := header + 1; at < len(grid); at++ {
		if slices.Equal(grid[at][:extent(grid[at])], names) {
			found[at] = "the header again"
		}
	}
	return found
}

// givesUnits reports whether a row has only words, such as kg, and those only above numbers.
func givesUnits(row, next []string) bool {
	for i, cell := range row {
		if isFilled(cell) && (isMissing(cell) || strings.ContainsAny(cell, "0123456789") || !isValue(cellAt(next, i))) {
			return false
		}
	}
	return filled(row) > 0 && filled(row) < filled(next)
}

// totals takes a label that could be a name, such as Total or Dim Sum, only if most rows with it show themselves to be sums.
func totals(grid [][]string, first int) map[int]string {
	labels := map[int][]string{}
	for at := first + 1; at < len(grid); at++ {
		for _, cell := range grid[at][:min(len(grid[at]), labelColumns)] {
			if label := matchTotal(cell); label != nil {
				labels[at] = label
			}
		}
	}
	summed := rowsSummed(grid, first, labels)
	// A row that equals the one before may be a coincidence, unless the table has other subtotals.
	hasSums := slices.ContainsFunc(slices.Collect(maps.Values(summed)), func(rows int) bool { return rows > 1 })
	votes := map[string]int{}
	for at, label := range labels {
		isBare, isPlain := label[1] == "", label[2] == ""
		isShort := filled(grid[at]) < filled(grid[first]) && (firstFilled(grid[at+1:]) == nil || filled(grid[at]) == 1)
		if summed[at] > 0 && hasSums || isBare && (isPlain || isShort) {
			votes[label[0]]++
		} else {
			votes[label[0]]--
		}
	}
	found := map[int]string{}
	for at, label := range labels {
		if votes[label[0]] > 0 {
			found[at] = label[0]
		}
	}
	return found
}

// A sum is that of some rows, by column.
type sum struct {
	rows    int
	columns map[int]float64
}

func (s *sum) add(row []string) {
	s.rows++
	for i, cell := range row {
		if x, isNumber := amountOf(cell); isNumber {
			s.columns[i] += x
		}
	}
}

// isIn reports whether most of a row's numbers are this sum, or half if its label is just the word. The others may be rates or means.
func (s *sum) isIn(row []string, isBare bool) bool {
	numbers, equal := 0, 0
	for i, cell := range row {
		if x, isNumber := amountOf(cell); isNumber && x != 0 {
			if numbers++; math.Abs(x-s.columns[i]) < 0.006 {
				equal++
			}
		}
	}
	return 2*equal > numbers || isBare && equal > 0 && 2*equal == numbers
}

// rowsSummed says of each labelled row how many rows it is the sum of: all above it, or those since the last label.
func rowsSummed(grid [][]string, first int, labels map[int][]string) map[int]int {
	summed := map[int]int{}
	all, recent := sum{columns: map[int]float64{}}, sum{columns: map[int]float64{}}
	for at := first; at < len(grid) && len(labels) > 0; at++ {
		switch row := grid[at]; {
		case labels[at] != nil:
			for _, s := range []sum{recent, all} {
				if s.isIn(row, labels[at][1] == "") {
					summed[at] = s.rows
				}
			}
			recent = sum{columns: map[int]float64{}}
		case !isBlank(row):
			all.add(row)
			recent.add(row)
		}
	}
	return summed
}

// matchTotal spares most cells the regular expression.
func matchTotal(cell string) []string {
	lower := strings.ToLower(cell)
	if !slices.ContainsFunc([]string{"total", "sum", "gesamt", "计", "汇总"}, func(word string) bool { return strings.Contains(lower, word) }) {
		return nil
	}
	return totalLabel().FindStringSubmatch(cell)
}

func amountOf(cell string) (float64, bool) {
	if x, reads := point.parse(strings.TrimSpace(cell)); reads {
		return x, true
	}
	return comma.parse(strings.TrimSpace(cell))
}

// skip has the call pass over the rows above the table, and those in it that are no data.
func (t *table) skip(above int, within map[int]string) {
	var numbers, texts []string
	for _, at := range slices.Sorted(maps.Keys(within)) {
		numbers, texts = append(numbers, strconv.Itoa(at)), append(texts, show(within[at]))
	}
	switch {
	case numbers != nil && above > 0:
		t.argument("skiprows", fmt.Sprintf("[*range(%d), %s]", above, strings.Join(numbers, ", ")))
	case numbers != nil:
		t.argument("skiprows", "["+strings.Join(numbers, ", ")+"]")
	case above > 0:
		t.argument("skiprows", strconv.Itoa(above))
	}
	if texts != nil {
		t.note("The call and this profile skip totals and notes, by row number (%d in all): %s", len(texts), list(slices.Compact(texts), rowBudget))
	}
}

// checkFooter warns of what may be a total, but is not sure enough to be skipped, or lies in a sample.
func (t *table) checkFooter() {
	for i, row := range t.rows {
		isLast := i == len(t.rows)-1
		isTotal := slices.ContainsFunc(row[:min(len(row), labelColumns)], func(cell string) bool {
			label := matchTotal(cell)
			return label != nil && (label[1] == "" || isLast)
		})
		if i > 0 && (isTotal || isLast && filled(row) == 1 && filled(t.rows[0]) > 2) {
			t.note("A row looks like a total or a note, yet the call and this profile include it: %s", showRow(row, rowBudget))
			return
		}
	}
}
