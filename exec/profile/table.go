package profile

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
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
	merged     []span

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

// setGrid takes the rows of a sheet or delimited file from its very top, and returns the header's width, which is at least the given one.
func (t *table) setGrid(grid [][]string, width int) int {
	at := findHeader(grid)
	if at < 0 {
		return 0
	}
	top, bottom := t.headerAround(grid, at)
	header, isJoined := grid[at], top < bottom
	if isJoined {
		header = t.joinedNames(grid, top, bottom)
	}
	header = slices.Concat(header, make([]string, max(0, width-len(header))))
	if title := slices.DeleteFunc(slices.Concat(grid[:top]...), isSpace); len(title) > 0 {
		t.note("The call skips what stands above the table: %s", showRow(title, rowBudget))
	}
	named, first, above := isJoined || !isData(header, firstFilled(grid[at+1:])), bottom+1, top
	skipped := notData(grid, bottom)
	if t.sampled || len(skipped) > maxSkipped {
		skipped = nil
	}
	switch {
	case isJoined:
		above = first
		t.note("The header has %d rows, which the call joins into one name for each column.", first-top)
	case !named:
		first = at
		t.note("The first row looks like data, so the columns are numbered. If it holds names, leave out header=None.")
	}
	if t.skip(above, skipped); isJoined || !named {
		t.argument("header", "None")
	}
	rows := t.setRows(grid, first, skipped, len(header))
	t.setColumns(header, named)
	if isJoined {
		t.argument("names", "["+strings.Join(t.labels(), ", ")+"]")
	} else if t.sheet != "" && named && slices.ContainsFunc(header, isValue) {
		t.tidy += ".rename(columns=str)" // A cell with a number would give a name that is no string.
	}
	t.fillMerged(grid, rows)
	return len(header)
}

// setRows returns the indexes in the grid of the rows that it takes.
func (t *table) setRows(grid [][]string, first int, skipped map[int]string, width int) (taken []int) {
	for at := first; at < len(grid); at++ {
		switch row := grid[at]; {
		case skipped[at] != "":
		case !isBlank(row):
			t.rows, taken = append(t.rows, row), append(taken, at)
		case len(row) > 1 || t.sheet != "":
			t.tidy = `.dropna(how="all")`
		}
	}
	if t.count = len(t.rows); t.count*width > maxCells {
		t.rows, t.sampled = t.rows[:maxCells/width], true
	}
	return taken[:len(t.rows)]
}

func (t *table) labels() (labels []string) {
	for _, c := range t.columns {
		labels = append(labels, c.label)
	}
	return labels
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

func isFilled(cell string) bool { return !isSpace(cell) }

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
