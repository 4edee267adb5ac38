package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// maxCells bounds the work on a very wide header above many short rows.
const maxCells = 2 * wholeLimit

// A table is the rows that were read, and the pandas call that reads them all.
type table struct {
	sheet   string
	columns []*column
	rows    [][]string
	// count is how many rows there are. It is an estimate if they are only sampled.
	count   int
	sampled bool
	// pointUsual says that 1.234 is a fraction in such a file, unless another number shows otherwise.
	pointUsual bool

	function  string
	arguments []string
	// selector picks the records out of a JSON object, and tidy follows the call.
	selector, tidy string
	notes          []string
}

func (t *table) argument(name, value string) { t.arguments = append(t.arguments, name+"="+value) }

func (t *table) note(format string, values ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, values...))
}

// setGrid takes the rows of a sheet or delimited file from its very top, and returns the header's width.
func (t *table) setGrid(grid [][]string) int {
	at := findHeader(grid)
	if at < 0 {
		return 0
	}
	if at > 0 {
		t.argument("skiprows", strconv.Itoa(at))
	}
	if title := slices.DeleteFunc(slices.Concat(grid[:at]...), isSpace); len(title) > 0 {
		t.note("The call skips what stands above the table: %s", showRow(title, rowBudget))
	}
	header, body := grid[at], grid[at+1:]
	named := !isData(header, firstFilled(body))
	if !named {
		body = grid[at:]
		t.argument("header", "None")
		t.note("The first row looks like data, so the columns are numbered. If it holds names, leave out header=None.")
	}
	for _, row := range body {
		if !isBlank(row) {
			t.rows = append(t.rows, row)
		} else if len(row) > 1 || t.sheet != "" {
			t.tidy = `.dropna(how="all")`
		}
	}
	if t.count = len(t.rows); t.count*len(header) > maxCells {
		t.rows, t.sampled = t.rows[:maxCells/len(header)], true
	}
	if t.sheet != "" && named && slices.ContainsFunc(header, isValue) {
		t.tidy += ".rename(columns=str)" // A cell with a number would give a name that is no string.
	}
	t.setColumns(header, named)
	return len(header)
}

// setColumns names the columns as pandas does, and leaves out those with neither name nor value.
func (t *table) setColumns(header []string, named bool) {
	var used []string
	seen := map[string]int{}
	for i, name := range header {
		if name == "" && !t.sampled && !slices.ContainsFunc(t.rows, func(row []string) bool { return !isSpace(cellAt(row, i)) }) {
			continue
		}
		name = cmp.Or(name, "Unnamed: "+strconv.Itoa(i))
		if seen[name]++; seen[name] > 1 {
			name += "." + strconv.Itoa(seen[name]-1)
		}
		c := &column{index: i, label: strconv.Itoa(i)}
		if named {
			c.name, c.label = name, strconv.Quote(name)
		}
		t.columns, used = append(t.columns, c), append(used, strconv.Itoa(i))
	}
	first, last := t.columns[0].index, t.columns[len(used)-1].index
	switch {
	case len(used) == len(header):
	case len(used) == last+1-first:
		t.argument("usecols", fmt.Sprintf("list(range(%d, %d))", first, last+1))
	default:
		t.argument("usecols", "["+strings.Join(used, ", ")+"]")
	}
}

// findHeader returns the index of the table's first row, or -1. Titles above it are narrower than the table.
func findHeader(grid [][]string) int {
	first := slices.IndexFunc(grid, func(row []string) bool { return !isBlank(row) })
	if first < 0 {
		return -1
	}
	top := grid[:min(len(grid), first+sniffRows)]
	width, _ := commonest(top, func(row []string) (int, bool) { return extent(row), filled(row) > 1 })
	for i := first; i < min(len(top), first+30); i++ {
		row, next := top[i], firstFilled(top[i+1:])
		fullWidth := extent(row) >= width && (filled(row) > 1 || width <= 2)
		// A header may lack its last names, unless a better one follows.
		nearly := 2*filled(row) > width && !slices.ContainsFunc(row, isValue) && (filled(next) < width || slices.ContainsFunc(next, isValue))
		if !isBlank(row) && (fullWidth || nearly) {
			return i
		}
	}
	return first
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
		years = years && n >= 1800 && n <= 2200 && n > previous
		counting = counting && err == nil && (n == previous+1 || values == 0 && n == 0)
		values, previous = values+1, n
	}
	return !years && (!counting || values < 3)
}

var totalLabel = lazy.Regexp(`(?i)^\s*((grand )?totals?|sum|summe|gesamt|合计|总计):?\s*$`)

// checkFooter warns of a last row that would be summed with the rest.
func (t *table) checkFooter() {
	if len(t.rows) < 2 {
		return
	}
	last := t.rows[len(t.rows)-1]
	if slices.ContainsFunc(last, totalLabel().MatchString) || filled(last) == 1 && filled(t.rows[0]) > 2 {
		t.note("The last row looks like a total or a note, yet the call and this profile include it: %s", showRow(last, rowBudget))
	}
}

// commonest returns the most frequent measure of the rows that have one, the larger in a tie, and its count.
func commonest(rows [][]string, measure func([]string) (int, bool)) (value, count int) {
	counts := map[int]int{}
	for _, row := range rows {
		if n, counted := measure(row); counted {
			if counts[n]++; counts[n] > count || counts[n] == count && n > value {
				value, count = n, counts[n]
			}
		}
	}
	return value, count
}

func isSpace(cell string) bool { return strings.TrimSpace(cell) == "" }

func isBlank(row []string) bool { return extent(row) == 0 }

// extent is a row's length without the empty cells at its end.
func extent(row []string) int {
	n := len(row)
	for n > 0 && isSpace(row[n-1]) {
		n--
	}
	return n
}

func filled(row []string) (n int) {
	for _, cell := range row {
		if !isSpace(cell) {
			n++
		}
	}
	return n
}

func firstFilled(rows [][]string) []string {
	for _, row := range rows {
		if !isBlank(row) {
			return row
		}
	}
	return nil
}

func cellAt(row []string, i int) string {
	if i < len(row) {
		return row[i]
	}
	return ""
}
