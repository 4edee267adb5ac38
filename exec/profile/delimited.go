package profile

import (
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
)

// sniffRows is how many rows decide on the separator and the header.
const sniffRows = 200

var (
	separatorLine = lazy.Regexp(`(?i)^"?sep=([,;|\t])"?\r?\n`)
	// One column of decimal commas looks like two columns under a title.
	loneDecimalCommas = lazy.Regexp(`^[^,;|\t\n\d][^,;|\t\n]*\n(-?[\d.]+(,\d+)?\r?\n+)*-?[\d.]+,\d+\s`)
)

// A dialect is how a delimited file writes its cells.
type dialect struct {
	separator rune
	// padded says that a space follows each separator.
	padded bool
}

func (d dialect) reader(text string) *csv.Reader {
	r := csv.NewReader(strings.NewReader(text))
	r.Comma, r.TrimLeadingSpace, r.FieldsPerRecord, r.LazyQuotes = d.separator, d.padded, -1, true
	return r
}

// read returns up to limit rows. Empty lines count as rows, as they do for pandas' skiprows.
func (d dialect) read(text string, limit int) (rows [][]string) {
	r := d.reader(text)
	for next := 1; len(rows) < limit; {
		row, err := r.Read()
		if err != nil {
			break
		}
		line, _ := r.FieldPos(0)
		rows = append(append(rows, make([][]string, max(0, line-next))...), row)
		line, _ = r.FieldPos(len(row) - 1)
		next = line + strings.Count(row[len(row)-1], "\n") + 1
	}
	return rows
}

// sniff picks the separator that gives the most rows one width. A comma loses a tie, as it may be a decimal mark.
func sniff(text string) dialect {
	best, most := dialect{separator: ','}, 0
	for _, separator := range "\t;|," {
		d := dialect{separator: separator}
		rows := slices.DeleteFunc(d.read(text, sniffRows), isBlank)
		width, count := commonest(rows, func(row []string) (int, bool) { return len(row), len(row) > 1 })
		if count > most && (3*count > len(rows) || len(rows[0]) == width) {
			best, most = d, count
		}
	}
	if best.separator == ',' && loneDecimalCommas().MatchString(text) && !strings.Contains(strings.SplitN(text, "\n", 2)[0], " ") {
		best.separator = ';'
	}
	return best
}

func readDelimited(file *io.SectionReader) ([]*table, error) {
	s, err := readSample(file)
	if err != nil {
		return nil, err
	}
	t, text, above := s.newTable("read_csv"), s.head, 0
	var d dialect
	if line := separatorLine().FindStringSubmatch(text); line != nil {
		d.separator, text, above = rune(line[1][0]), text[len(line[0]):], 1
	} else {
		d = sniff(text)
	}
	if d.separator != ',' {
		t.argument("sep", strconv.Quote(string(d.separator)))
	}
	if d.padded = d.isPadded(text); d.padded {
		t.argument("skipinitialspace", "True")
	}
	t.pointUsual = d.separator == ','
	rows, unclosed := d.readAll(text)
	if t.sampled && len(rows) > 0 {
		rows = rows[:len(rows)-1] // The head may end inside its quotes.
	} else if unclosed {
		t.note("A quote is opened and never closed, so the last row swallows what follows it. Mend the file, or pass quoting=3 to read quotes as text.")
	}
	width := t.setGrid(append(make([][]string, above), rows...), 0)
	switch {
	case width == 0 && t.sampled:
		return nil, errors.New("its first 512 KB hold no whole row")
	case width == 0:
		return nil, errEmpty
	}
	s.addWindows(t, func(window string) ([][]string, int) { return d.readWindow(window, width) })
	t.checkWidths(width)
	return []*table{t}, nil
}

func (d dialect) isPadded(text string) bool {
	rows := d.read(text, sniffRows)
	padded, _ := commonest(rows, func(row []string) (int, bool) {
		if len(row) < 2 || slices.ContainsFunc(row[1:], func(cell string) bool { return !strings.HasPrefix(cell, " ") }) {
			return 0, len(row) > 1
		}
		return 1, true
	})
	return padded == 1 && d.separator != '\t'
}

// readAll also reports whether the text ends inside quotes, which then take in a line that is added to it.
func (d dialect) readAll(text string) (rows [][]string, unclosed bool) {
	const added = "\n\x00"
	rows = d.read(text+added, len(text)+len(added))
	last := rows[len(rows)-1]
	if last[len(last)-1], unclosed = strings.CutSuffix(last[len(last)-1], added); unclosed {
		return rows, true
	}
	rows = rows[:len(rows)-1]
	for len(rows) > 0 && rows[len(rows)-1] == nil {
		rows = rows[:len(rows)-1]
	}
	return rows, false
}

// readWindow returns the whole rows in a piece from the middle of a file, and their length. The piece
// may start inside quotes, so it is entered at the first line from which strict reading holds to the end.
func (d dialect) readWindow(window string, width int) ([][]string, int) {
	const tries = 50
	for range tries {
		if rows, length, sound := d.readStrictly(window, width); sound {
			return rows, length
		}
		_, window, _ = strings.Cut(window, "\n")
	}
	return nil, 0
}

func (d dialect) readStrictly(text string, width int) (rows [][]string, length int, sound bool) {
	r := d.reader(text)
	r.LazyQuotes = false
	for {
		row, err := r.Read()
		switch {
		case err != nil:
			return rows, length, int(r.InputOffset()) == len(text)
		case len(rows) == 0 && len(row) < width:
			return nil, 0, false
		case !isBlank(row):
			rows = append(rows, row)
		}
		length = int(r.InputOffset())
	}
}

// checkWidths looks for rows with more cells than the header, which pandas refuses or shifts.
func (t *table) checkWidths(width int) {
	if i := slices.IndexFunc(t.rows, func(row []string) bool { return extent(row) > width }); i >= 0 {
		t.note("Some rows have more cells than the header's %d, so the call fails or shifts columns until they are mended. The first: %s", width, showRow(t.rows[i], rowBudget))
	} else if slices.ContainsFunc(t.rows, func(row []string) bool { return len(row) > width }) {
		t.argument("index_col", "False")
	}
}
