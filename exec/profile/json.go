package profile

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"teamtui/internal/lazy"
	"teamtui/internal/phrase"
)

const (
	readJSONFunction = "read_json"
	// maxKeys bounds the columns, for records that each bring keys of their own.
	maxKeys = 200
)

// listOfRecords matches what follows a key whose value is one.
var listOfRecords = lazy.Regexp(`^\s*:\s*\[\s*\{`)

// readJSON goes by the content, since one record a line is often saved as .json too.
func readJSON(file *io.SectionReader) ([]*table, error) {
	s, err := readSample(file)
	if err != nil {
		return nil, err
	}
	r := records{table: s.newTable(readJSONFunction), index: map[string]int{}}
	r.pointUsual = true
	text := strings.TrimSpace(s.head)
	first, rest, _ := strings.Cut(text, "\n")
	switch {
	case text == "":
		return nil, errEmpty
	case text[0] == '{' && rest != "" && json.Valid([]byte(first)):
		r.argument("lines", "True")
		r.rows = r.readLines(s.head)
		r.count = len(r.rows)
		s.addWindows(r.table, func(window string) ([][]string, int) { return r.readLines(window), len(window) })
	default:
		if err := r.readDocument(text, s); err != nil {
			return nil, err
		}
	}
	if r.columns == nil {
		return nil, fmt.Errorf("it holds no list of records, so read it with json.load. It starts %q", phrase.ClipBytes(harmless(text), 300))
	}
	r.argument("dtype", "False") // Left to itself, pandas makes numbers of codes.
	return []*table{r.table}, nil
}

// records gathers JSON objects into a table, with columns in the order that keys first appear.
type records struct {
	*table
	index              map[string]int
	badLine, extraKeys bool
}

func (r *records) readLines(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		if raw := []byte(strings.TrimSpace(line)); json.Valid(raw) && raw[0] == '{' {
			rows = append(rows, r.row(raw))
		} else if len(raw) > 0 && !r.badLine {
			r.badLine = true
			r.note("Some lines are not JSON objects, and the call may fail on them. The first: %s", show(line))
		}
	}
	return rows
}

// readDocument reads a list of records, or the first such list among an object's values.
func (r *records) readDocument(text string, s *sample) error {
	if !r.sampled {
		if bad, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(text), new(json.RawMessage))); ok {
			line := 1 + strings.Count(s.head[:strings.Index(s.head, text)+int(bad.Offset)], "\n")
			return fmt.Errorf("line %d is not valid JSON (%w): mend it there. Only NaN and Infinity can stay, for pd.read_json", line, bad)
		}
	}
	d := json.NewDecoder(strings.NewReader(text))
	opening, _ := d.Token() // What is not a list or an object gives no columns.
	for opening == json.Delim('{') && d.More() {
		key, err := d.Token()
		if err != nil {
			break
		}
		if listOfRecords().MatchString(text[d.InputOffset():]) {
			r.selector = strconv.Quote(fmt.Sprint(key))
			r.argument("typ", `"series"`)
			opening, _ = d.Token()
		} else if d.Decode(new(json.RawMessage)) != nil {
			break
		}
	}
	for opening == json.Delim('[') && d.More() {
		var raw json.RawMessage
		if d.Decode(&raw) != nil || raw[0] != '{' {
			break
		}
		r.rows = append(r.rows, r.row(raw))
	}
	if r.count = len(r.rows); r.sampled {
		r.count = int(float64(r.count) * s.length / float64(max(1, d.InputOffset())))
		r.note("The sample is the first records.")
	}
	return nil
}

// row takes a valid object. Nested values stay JSON text.
func (r *records) row(object []byte) (row []string) {
	d := json.NewDecoder(bytes.NewReader(object))
	_, _ = d.Token()
	for d.More() {
		token, _ := d.Token()
		key, _ := token.(string)
		var raw json.RawMessage
		_ = d.Decode(&raw)
		i, known := r.index[key]
		switch {
		case known:
		case len(r.columns) < maxKeys:
			i, r.index[key] = len(r.columns), len(r.columns)
			r.columns = append(r.columns, &column{index: i, name: key, label: strconv.Quote(key)})
		case !r.extraKeys:
			r.extraKeys = true
			r.note("There are more columns: only the first %d keys are counted.", maxKeys)
			continue
		default:
			continue
		}
		row = append(row, make([]string, max(0, i+1-len(row)))...)
		r.columns[i].quoted = r.columns[i].quoted || raw[0] == '"'
		if json.Unmarshal(raw, &row[i]) != nil {
			row[i] = string(raw)
		}
	}
	return row
}
