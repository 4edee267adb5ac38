package profile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/phrase"
)

// Limits in bytes.
const (
	valueBudget = 40
	labelBudget = 80
	rowBudget   = 160
	callBudget  = 4 << 10
)

// render writes a table's profile. Columns get the room that the call, notes and rows leave.
func (t *table) render(heading, path string, budget int) string {
	t.hideNamedValues()
	call := t.call(path)
	t.hideCredentials()
	t.checkFooter()
	var top, bottom strings.Builder
	if t.sheet != "" {
		heading += ", sheet " + show(t.sheet)
	}
	if t.sampled {
		fmt.Fprintf(&top, "%s: about %d rows (estimated), %d columns. Types, ranges and counts are from a sample of %d rows.\n", heading, rounded(t.count), len(t.columns), len(t.rows))
	} else {
		fmt.Fprintf(&top, "%s: %d rows, %d columns\n", heading, t.count, len(t.columns))
	}
	fmt.Fprintf(&top, "Read with: %s\n", call)
	for _, note := range t.notes {
		fmt.Fprintf(&top, "Note: %s\n", note)
	}
	for i, row := range t.rows[:min(3, len(t.rows))] {
		cells := make([]string, len(t.columns))
		for j, c := range t.columns {
			cells[j] = cellAt(row, c.index)
		}
		fmt.Fprintf(&bottom, "Row %d: %s\n", i+1, showRow(cells, min(rowBudget, budget/16)))
	}
	return top.String() + t.renderColumns(max(budget/2, budget-top.Len()-bottom.Len())) + bottom.String()
}

// renderColumns describes the first columns and the last, which is often the one to predict, and names the rest.
func (t *table) renderColumns(budget int) string {
	var lines, labels []string
	size := 0
	for _, c := range t.columns {
		label := phrase.ClipBytes(c.label, labelBudget)
		labels, lines = append(labels, label), append(lines, "- "+label+": "+c.summary+"\n")
		size += len(lines[len(lines)-1])
	}
	last := len(lines) - 1
	cut, names := last, 0
	for cut > 1 && size+min(names, budget/2) > budget {
		cut--
		size, names = size-len(lines[cut]), names+len(labels[cut])+2
	}
	if cut < last {
		lines = slices.Replace(lines, cut, last, "- not described: "+list(labels[cut:last], budget/2)+"\n")
	}
	return strings.Join(lines, "")
}

// call returns Python. It quotes as Go does, whose escapes mean the same there.
func (t *table) call(path string) string {
	if strings.HasPrefix(path, "~") || strings.Contains(path, ":") {
		path = "./" + path // pandas would take it for the home folder or an address.
	}
	numbers, columns := t.examine()
	if t.function == readJSONFunction {
		numbers, columns = nil, nil // It takes neither.
		if slices.ContainsFunc(t.columns, (*column).mayBeDayFirst) {
			numbers = []string{"convert_dates=False"} // It would read a column called date with the month first.
		}
	} else if len(strings.Join(columns, ", ")) > callBudget {
		t.note("Too many columns hold dates or codes to list them in the call: add parse_dates and dtype for those you use.")
		columns = nil
	}
	call := fmt.Sprintf("pd.%s(%s)", t.function, strings.Join(slices.Concat([]string{strconv.Quote(path)}, t.arguments, numbers, columns), ", "))
	if t.selector != "" {
		return "pd.DataFrame(" + call + "[" + t.selector + "])"
	}
	return call + t.tidy
}

// rounded keeps three digits of an estimate.
func rounded(n int) int {
	unit := 1
	for n/unit >= 1000 {
		unit *= 10
	}
	return (n + unit/2) / unit * unit
}

func quoteAll(texts []string) (quoted []string) {
	for _, text := range texts {
		quoted = append(quoted, strconv.Quote(text))
	}
	return quoted
}

// show writes a value from a file, cut short, and in quotes unless it is a plain number.
func show(value string) string {
	if value = phrase.ClipBytes(harmless(value), valueBudget); point.reads(value) && !strings.Contains(value, ",") {
		return value
	}
	return strconv.Quote(value)
}

func showRow(row []string, budget int) string {
	cells := make([]string, len(row))
	for i, cell := range row {
		cells[i] = show(cell)
	}
	return list(cells, budget)
}

// list joins the items that fit, and counts the rest.
func list(items []string, budget int) string {
	size := 0
	for i, item := range items {
		if size += len(item) + 2; size > budget {
			return strings.TrimPrefix(fmt.Sprintf("%s and %d more", strings.Join(items[:i], ", "), len(items)-i), " and ")
		}
	}
	return strings.Join(items, ", ")
}
