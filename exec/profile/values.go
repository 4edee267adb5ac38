package profile

import (
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"teamtui/internal/lazy"
)

// isMissing knows the spellings that pandas takes for a missing value.
func isMissing(cell string) bool {
	switch cell {
	case "", "NA", "N/A", "n/a", "#N/A", "#NA", "<NA>", "NULL", "null", "NaN", "nan", "-NaN", "-nan", "None":
		return true
	}
	return false
}

// isValue reports whether a cell is a number or a date in any notation.
func isValue(cell string) bool {
	cell = strings.TrimSpace(cell)
	return point.reads(cell) || comma.reads(cell) || len(dateFormatsOf([]string{cell})) > 0
}

// A notation is a way to write numbers.
type notation struct{ decimal, thousands string }

var point, comma = notation{".", ","}, notation{",", "."}

func (n notation) parse(cell string) (float64, bool) {
	whole, fraction, _ := strings.Cut(cell, n.decimal)
	if strings.Contains(fraction, n.thousands) || strings.ContainsAny(cell, "_xXnN") && !strings.HasSuffix(strings.ToLower(cell), "inf") {
		return 0, false // Go reads more forms than pandas does.
	}
	if strings.Contains(whole, n.thousands) {
		groups := strings.Split(strings.TrimLeft(whole, "+-"), n.thousands)
		if first := groups[0]; first == "" || len(first) > 3 || first[0] == '0' ||
			slices.ContainsFunc(groups[1:], func(group string) bool { return len(group) != 3 || strings.ContainsAny(group, "eE") }) {
			return 0, false
		}
		cell = strings.ReplaceAll(cell, n.thousands, "")
	}
	value, err := strconv.ParseFloat(strings.Replace(cell, n.decimal, ".", 1), 64)
	return value, err == nil
}

func (n notation) reads(cell string) bool {
	_, ok := n.parse(cell)
	return ok
}

func (n notation) readsAll(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return !n.reads(cell) })
}

// A dateFormat is a layout of Go's, with Python's name for it.
type dateFormat struct {
	layout, python string
}

const iso = "ISO8601"

var dateFormats = sync.OnceValue(func() (formats []dateFormat) {
	python := strings.NewReplacer("2006", "%Y", "06", "%y", "January", "%B", "Jan", "%b", "15", "%H", "04", "%M", "05", "%S", "PM", "%p", "3", "%I", "1", "%m", "2", "%d")
	for _, day := range strings.Split("2006/1/2|2006.1.2|2006年1月2日|2/1/2006|1/2/2006|2/1/06|1/2/06|2.1.2006|1.2.2006|2-1-2006|1-2-2006|"+
		"Jan 2 2006|Jan 2, 2006|January 2, 2006|2 Jan 2006|2 January 2006|2-Jan-2006|2-Jan-06", "|") {
		for _, clock := range []string{"", " 15:04", " 15:04:05", " 3:04 PM", " 3:04:05 PM"} {
			formats = append(formats, dateFormat{day + clock, python.Replace(day + clock)})
		}
	}
	return append(formats, dateFormat{python: iso})
})

func (f dateFormat) parse(cell string) (time.Time, bool) {
	layouts := []string{f.layout}
	if f.python == iso {
		cell = strings.Replace(cell, " ", "T", 1)
		layouts = []string{time.DateOnly, "2006-01-02T15:04:05", "2006-01-02T15:04", time.RFC3339}
	}
	for _, layout := range layouts {
		if when, err := time.Parse(layout, cell); err == nil {
			return when, true
		}
	}
	return time.Time{}, false
}

// dateFormatsOf returns the formats that read every cell.
func dateFormatsOf(cells []string) []dateFormat {
	return slices.DeleteFunc(slices.Clone(dateFormats()), func(f dateFormat) bool {
		return slices.ContainsFunc(cells, func(cell string) bool {
			_, ok := f.parse(cell)
			return !ok
		})
	})
}

// dateForms gives a value for each form of date among the cells, and the cells that are no dates. It gives up, with none, on ordinary text.
func dateForms(cells []string) (forms, others []string) {
	const patience = 20
	var known []dateFormat
	for i, cell := range cells {
		if slices.ContainsFunc(known, func(f dateFormat) bool { _, reads := f.parse(cell); return reads }) {
			continue
		}
		if formats := dateFormatsOf([]string{cell}); len(formats) > 0 {
			known, forms = append(known, formats...), append(forms, cell)
		} else if others = append(others, cell); len(others) > patience && 2*len(others) > i {
			return nil, nil
		}
	}
	if 2*len(others) >= len(cells) {
		return nil, nil
	}
	return forms, others
}

// dressedNumber matches amounts, shares and spaced thousands, which pandas reads as text.
var dressedNumber = lazy.Regexp(`^[-−+(]?\p{Sc}?[-−]?[\pZ]?\d[\d.,'’\pZ]*(?:[%\p{Sc})-]|[万亿]?元|[万亿])?$`)
