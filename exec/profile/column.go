package profile

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"teamtui/internal/lazy"
)

// A column is what the sample shows of one column.
type column struct {
	index int
	name  string
	// label is the name as Python writes it.
	label string
	// values are trimmed, and lack the missing ones.
	values []string
	// missingAs is a word that stands for a missing value here.
	missingAs string
	// spaced says that some values had spaces around them, and quoted that some were JSON strings.
	spaced, quoted bool
	// countsDays says that its numbers are dates in the workbook.
	countsDays bool

	summary string
	date    dateFormat
	// asText keeps pandas from taking codes or doubtful values for numbers.
	asText bool
}

// examine sums up each column, and returns the arguments that numbers and then single columns need.
func (t *table) examine() (numbers, columns []string) {
	for _, c := range t.columns {
		c.collect(t.rows)
	}
	n, settled := t.notation()
	var grouped bool
	var texts, dates, formats []string
	for _, c := range t.columns {
		numeric := c.examine(n, settled)
		grouped = grouped || numeric && c.contains(n.thousands)
		if c.quoted && (numeric || c.date.python != "") {
			c.summary += "; stored as text, so convert it"
		}
		if c.spaced && !numeric {
			c.summary += "; some values have spaces around them"
		}
		if missing := len(t.rows) - len(c.values); missing > 0 {
			c.summary += fmt.Sprintf("; %d missing%s", missing, c.missingAs)
		}
		if c.asText {
			texts = append(texts, c.label+": str")
		}
		if c.date.python != "" {
			dates, formats = append(dates, c.label), append(formats, c.label+": "+strconv.Quote(c.date.python))
		}
	}
	if n == comma {
		numbers = append(numbers, `decimal=","`)
	}
	if grouped {
		numbers = append(numbers, "thousands="+strconv.Quote(n.thousands))
	}
	if texts != nil {
		columns = append(columns, "dtype={"+strings.Join(texts, ", ")+"}")
	}
	if dates != nil {
		columns = append(columns, "parse_dates=["+strings.Join(dates, ", ")+"]", "date_format={"+strings.Join(formats, ", ")+"}")
	}
	return numbers, columns
}

func (c *column) collect(rows [][]string) {
	for _, row := range rows {
		if cell := cellAt(row, c.index); !isMissing(cell) {
			value := strings.TrimSpace(cell)
			c.values, c.spaced = append(c.values, value), c.spaced || value != cell
		} else if cell != "" && c.missingAs == "" {
			c.missingAs = " (written " + strconv.Quote(cell) + ")"
		}
	}
}

func (c *column) contains(mark string) bool {
	return slices.ContainsFunc(c.values, func(v string) bool { return strings.Contains(v, mark) })
}

// notation returns how the table writes numbers, and whether its columns leave no doubt of that.
func (t *table) notation() (notation, bool) {
	points, commas := 0, 0
	for _, c := range t.columns {
		switch byPoint, byComma := point.readsAll(c.values), comma.readsAll(c.values); {
		case byPoint && !byComma, byPoint && t.pointUsual && c.contains("."):
			points++
		case byComma && !byPoint:
			commas++
		}
	}
	if commas > points {
		return comma, points == 0
	}
	return point, points > 0 && commas == 0
}

// examine sets the summary, and reports whether the column holds numbers.
func (c *column) examine(n notation, settled bool) bool {
	if len(c.values) == 0 {
		c.summary = "empty"
		return false
	}
	marked := slices.IndexFunc(c.values, func(v string) bool { return strings.ContainsAny(v, ".,") })
	numeric := n.readsAll(c.values)
	switch {
	case numeric && !settled && marked >= 0 && point.readsAll(c.values) && comma.readsAll(c.values):
		c.summary = "AMBIGUOUS, so read as text: the mark in " + show(c.values[marked]) + " may be for decimals or thousands; ask which"
	case numeric && slices.ContainsFunc(c.values, isCode):
		c.summary = "code (leading zeros or many digits), " + c.tally()
	case numeric:
		c.summary = c.numbers(n)
		return true
	default:
		if c.examineDates(); c.summary == "" {
			c.summary = c.text(n)
		}
	}
	// With a thousands mark, pandas would take even 01.02.2024 for a number.
	c.asText = c.date.python == "" && !slices.ContainsFunc(c.values, func(v string) bool { return strings.Trim(v, "0123456789.,+-") != "" })
	// pandas reads a large file in parts, and would take the codes of a part that has nothing else for numbers.
	c.asText = c.asText && (numeric || marked >= 0) || slices.ContainsFunc(c.values, isCode)
	return false
}

// isCode reports whether digits would change by becoming a number.
func isCode(v string) bool {
	const exactDigits, shortestPhone = 15, 10 // one missing value makes floats of a column's integers
	digits, signed := strings.CutPrefix(v, "+")
	isLong := len(digits) > exactDigits || signed && len(digits) >= shortestPhone
	return (len(v) > 1 && v[0] == '0' || isLong) && strings.Trim(digits, "0123456789") == ""
}

var dateName = lazy.Regexp(`(?i)(?:^|[^a-z])(?:date|datum)(?:$|[^a-z])|日期`)

func (c *column) numbers(n notation) string {
	low, high, kind := math.Inf(1), math.Inf(-1), "integer"
	distinct := map[float64]bool{}
	for _, v := range c.values {
		x, _ := n.parse(v)
		if low, high = min(low, x), max(high, x); x != math.Trunc(x) {
			kind = "number"
		}
		if len(distinct) <= fewValues {
			distinct[x] = true
		}
	}
	switch {
	case c.countsDays, low > 20_000 && high < 60_000 && dateName().MatchString(c.name): // the years 1954 to 2064
		return `dates, which pandas reads as Excel's day numbers: convert with pd.to_datetime(…, unit="D", origin="1899-12-30")`
	case kind == "integer" && low >= 1e15:
		return "numbers such as " + show(c.values[0]) + "; if they are IDs, their last digits are lost in the file"
	case kind == "integer" && len(distinct) <= fewValues && len(c.values) > 2*fewValues:
		return "integer, " + c.tally()
	}
	return fmt.Sprintf("%s, %.12g to %.12g", kind, low, high)
}

func (c *column) examineDates() {
	formats := dateFormatsOf(c.values)
	if len(formats) == 0 {
		return
	}
	f, other := formats[0], formats[len(formats)-1]
	var first, last time.Time
	for i, v := range c.values {
		when, _ := f.parse(v)
		if otherwise, _ := other.parse(v); !otherwise.Equal(when) {
			c.summary = fmt.Sprintf("AMBIGUOUS dates, so read as text: %s may be day first (%s) or month first (%s); ask which", show(v), f.python, other.python)
			return
		}
		if i == 0 || when.Before(first) {
			first = when
		}
		if i == 0 || when.After(last) {
			last = when
		}
	}
	c.date, c.summary = f, "date, "+showTime(first)+" to "+showTime(last)
	if first.Location() != time.UTC || last.Location() != time.UTC {
		c.summary += ", with offsets from UTC: use pd.to_datetime(utc=True)"
	}
}

func (c *column) mayBeDayFirst() bool {
	return len(c.values) > 0 && slices.ContainsFunc(dateFormatsOf(c.values[:1]), func(f dateFormat) bool { return strings.HasPrefix(f.python, "%d") })
}

func showTime(t time.Time) string { return strings.TrimSuffix(t.Format(time.DateTime), " 00:00:00") }

// text says why pandas reads a column as text, where it looks like something else.
func (c *column) text(n notation) string {
	all := func(is func(string) bool) bool {
		return !slices.ContainsFunc(c.values, func(v string) bool { return !is(v) })
	}
	odd := slices.DeleteFunc(slices.Clone(c.values), n.reads)
	switch {
	case all(func(v string) bool { return strings.EqualFold(v, "true") || strings.EqualFold(v, "false") }):
		return "boolean, " + c.tally()
	case all(dressedNumber().MatchString):
		return "text that looks like numbers and needs converting, such as " + show(odd[0])
	case 2*len(odd) < len(c.values):
		return fmt.Sprintf("numbers, read as text because of other values (%d): %s", len(odd), (&column{values: odd}).tally())
	}
	forms, others := dateForms(c.values)
	if forms == nil {
		return "text, " + c.tally()
	}
	for i, form := range forms {
		forms[i] = show(form)
	}
	summary := "dates, read as text; parse each form with its own format: " + list(forms, rowBudget)
	if others != nil {
		summary += fmt.Sprintf("; other values (%d): %s", len(others), (&column{values: others}).tally())
	}
	return summary
}

// fewValues is how many distinct values are all listed.
const fewValues = 5

// tally lists the commonest values with their counts.
func (c *column) tally() string {
	counts := map[string]int{}
	for _, v := range c.values {
		counts[v]++
	}
	if len(counts) == len(c.values) && len(counts) > fewValues {
		return "all distinct, such as " + show(c.values[0])
	}
	values := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(counts[b]-counts[a], strings.Compare(a, b)) })
	lead := ""
	if len(values) > fewValues {
		values, lead = values[:3], strconv.Itoa(len(values))+" distinct, most often "
	}
	for i, v := range values {
		values[i] = fmt.Sprintf("%s ×%d", show(v), counts[v])
	}
	return lead + strings.Join(values, ", ")
}
