package profile

import (
	"archive/zip"
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"path"
	"strconv"
	"strings"
	"time"
	"unicode"

	"teamtui/internal/lazy"
)

const (
	// The size of Excel's grid.
	lastColumn = 1 << 14
	lastRow    = 1 << 20

	secondsInADay = 24 * 60 * 60
)

// xlsx reads the values of a workbook as pandas sees them: numbers unrounded, and dates in one form.
type xlsx struct {
	archive *zip.Reader
	sheets  []sheet
	strings []richText
	layouts []string // for each style, a layout for time.Format, or "" for a number
	// eastAsian has the styles with one of Excel's built-in formats such as 2024年3月5日, which openpyxl does not know for dates.
	eastAsian map[uint]bool
	from1904  bool
}

type sheet struct{ name, part string }

// richText is a string, whole or in runs of one style.
type richText struct {
	Text string   `xml:"t"`
	Runs []string `xml:"r>t"`
}

type xlsxCell struct {
	Place  string   `xml:"r,attr"`
	Type   string   `xml:"t,attr"`
	Style  uint     `xml:"s,attr"`
	Value  string   `xml:"v"`
	Inline richText `xml:"is"`
}

// A link leads from one part of the archive to another.
type link struct {
	ID     string `xml:"Id,attr"`
	Type   string `xml:"Type,attr"`
	Target string `xml:"Target,attr"`
}

func openXLSX(archive *zip.Reader) (*xlsx, error) {
	x := &xlsx{archive: archive, eastAsian: map[uint]bool{}}
	links, err := x.linksOf("")
	if err != nil {
		return nil, err
	}
	for _, l := range links {
		if l.Type == "officeDocument" {
			return x, x.readBook(l.Target)
		}
	}
	return nil, errors.New("it names no workbook")
}

func (x *xlsx) readBook(part string) error {
	var book struct {
		Settings struct {
			From1904 bool `xml:"date1904,attr"`
		} `xml:"workbookPr"`
		Sheets []struct {
			Name string `xml:"name,attr"`
			Link string `xml:"id,attr"`
		} `xml:"sheets>sheet"`
	}
	links, err := x.linksOf(part)
	if err := cmp.Or(err, x.decode(part, &book)); err != nil {
		return err
	}
	x.from1904 = book.Settings.From1904
	worksheets, others := map[string]string{}, map[string]string{} // by ID, and by type
	for _, l := range links {
		if l.Type == "worksheet" {
			worksheets[l.ID] = l.Target
		} else {
			others[l.Type] = l.Target
		}
	}
	for _, s := range book.Sheets {
		if part, found := worksheets[s.Link]; found { // A chart has no cells.
			x.sheets = append(x.sheets, sheet{s.Name, part})
		}
	}
	return cmp.Or(x.readStrings(others["sharedStrings"]), x.readStyles(others["styles"]))
}

// linksOf gives each link the last word of its type, and its target's path in the archive.
func (x *xlsx) linksOf(part string) ([]link, error) {
	var file struct {
		Links []link `xml:"Relationship"`
	}
	folder, name := path.Split(part)
	err := x.decode(folder+"_rels/"+name+".rels", &file)
	for i, l := range file.Links {
		if !path.IsAbs(l.Target) {
			l.Target = path.Join("/", folder, l.Target)
		}
		file.Links[i] = link{l.ID, path.Base(l.Type), l.Target[1:]}
	}
	return file.Links, err
}

func (x *xlsx) decode(part string, into any) error {
	file, err := x.archive.Open(part)
	if err != nil {
		return err
	}
	defer file.Close()
	return xml.NewDecoder(file).Decode(into)
}

// decodeIfPresent is for a part that a workbook can do without, even one that it links to.
func (x *xlsx) decodeIfPresent(part string, into any) error {
	err := x.decode(part, into)
	if part == "" || errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

func (x *xlsx) readStrings(part string) error {
	var file struct {
		Strings []richText `xml:"si"`
	}
	err := x.decodeIfPresent(part, &file)
	x.strings = file.Strings
	return err
}

func (x *xlsx) readStyles(part string) error {
	type format struct {
		ID   int    `xml:"numFmtId,attr"`
		Code string `xml:"formatCode,attr"`
	}
	var file struct {
		Formats []format `xml:"numFmts>numFmt"`
		Styles  []format `xml:"cellXfs>xf"`
	}
	err := x.decodeIfPresent(part, &file)
	codes := map[int]string{}
	for _, f := range file.Formats {
		codes[f.ID] = strings.ToLower(formatLiterals().ReplaceAllString(f.Code, ""))
	}
	for i, style := range file.Styles {
		if id := style.ID; codes[id] == "" && (id >= 27 && id <= 31 || id == 36 || id >= 50 && id <= 54 || id == 57 || id == 58) {
			x.eastAsian[uint(i)] = true
		}
		x.layouts = append(x.layouts, layoutOf(style.ID, codes[style.ID]))
	}
	return err
}

// formatLiterals matches the parts of a number format that say nothing of the value's kind.
var formatLiterals = lazy.Regexp(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// layoutOf knows Excel's built-in formats by their numbers, and any other by its code.
func layoutOf(id int, code string) string {
	isDate := id >= 14 && id <= 17 || id == 22
	isTime := id >= 18 && id <= 21 || id >= 45 && id <= 47
	switch {
	case isDate || strings.ContainsAny(code, "yd"):
		return time.DateTime
	case isTime || strings.ContainsAny(code, "hs"):
		return time.TimeOnly
	}
	return ""
}

// cells is what was read of a sheet.
type cells struct {
	grid   [][]string
	unread int // rows
	merged []span
	// countsDays marks the columns with dates that pandas takes for numbers.
	countsDays map[int]bool
}

// readCells reads a sheet's rows until they hold limit cells, and counts the rest.
func (x *xlsx) readCells(s sheet, limit int) (*cells, error) {
	file, err := x.archive.Open(s.part)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	decoder, c := xml.NewDecoder(file), &cells{countsDays: map[int]bool{}}
	for count := 0; ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return c, nil
		}
		if err != nil {
			return nil, err
		}
		start, _ := token.(xml.StartElement)
		switch {
		case start.Name.Local == "mergeCell":
			from, to, _ := strings.Cut(attribute(start, "ref"), ":")
			if s := (span{rowOf(from) - 1, columnOf(from) - 1, rowOf(to) - 1, columnOf(to) - 1}); s.top >= 0 && s.left >= 0 && s.bottom >= s.top && s.right >= s.left {
				c.merged = append(c.merged, s)
			}
		case start.Name.Local != "row":
		case count > limit:
			c.unread++
		default:
			row, err := x.readRow(decoder, c.countsDays)
			if err != nil {
				return nil, err
			}
			number := rowOf(attribute(start, "r"))
			if number > lastRow {
				return nil, fmt.Errorf("row %d lies outside the sheet", number)
			}
			for len(c.grid) < number-1 { // Empty rows are not stored.
				c.grid = append(c.grid, nil)
			}
			c.grid, count = append(c.grid, row), count+max(len(row), 1)
		}
	}
}

func attribute(element xml.StartElement, name string) string {
	for _, a := range element.Attr {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

// rowOf reads the digits of a place such as "AB12". It is 0 for a row that has none, and just follows the one before.
func rowOf(place string) int {
	number, _ := strconv.Atoi(strings.TrimLeftFunc(place, unicode.IsLetter))
	return number
}

// readRow ends a row at its last value.
func (x *xlsx) readRow(decoder *xml.Decoder, countsDays map[int]bool) (values []string, err error) {
	for column := 0; ; {
		token, err := decoder.Token()
		if _, ended := token.(xml.EndElement); ended || err != nil {
			return values, err
		}
		start, isCell := token.(xml.StartElement)
		if !isCell {
			continue
		}
		var cell xlsxCell
		if err := decoder.DecodeElement(&cell, &start); err != nil {
			return nil, err
		}
		if column = max(column+1, columnOf(cell.Place)); column > lastColumn {
			return nil, fmt.Errorf("cell %s lies outside the sheet", cell.Place)
		}
		if value := x.valueOf(cell); value != "" {
			values = append(values, make([]string, column-len(values))...)
			values[column-1] = value
			if x.eastAsian[cell.Style] {
				countsDays[column-1] = true
			}
		}
	}
}

// columnOf reads the letters of a place such as "AB12", counting from 1.
func columnOf(place string) (column int) {
	for _, letter := range strings.TrimRight(strings.ToUpper(place), "0123456789") {
		column = min(column*26+int(letter-'A')+1, lastColumn+1)
	}
	return column
}

func (x *xlsx) valueOf(cell xlsxCell) string {
	number, notNumber := strconv.ParseFloat(cell.Value, 64)
	switch {
	case cell.Type == "inlineStr":
		return cell.Inline.String()
	case cell.Type == "e": // pandas takes any error, such as #DIV/0!, for a missing value.
		return "#N/A"
	case notNumber != nil || cell.Type == "str":
		return cell.Value
	case cell.Type == "s" && number >= 0 && number < float64(len(x.strings)):
		return x.strings[int(number)].String()
	case cell.Type == "b":
		return strings.ToUpper(strconv.FormatBool(number != 0))
	case cell.Style < uint(len(x.layouts)) && x.layouts[cell.Style] != "":
		if number >= 0 && number < 1 { // It names no day.
			return x.timeOf(number).Format(time.TimeOnly)
		}
		return x.timeOf(number).Format(x.layouts[cell.Style])
	}
	const digits = 15 // Excel stores more than it computes with, so that 0.3 may end in a 4.
	return strconv.FormatFloat(number, 'g', digits, 64)
}

// timeOf reads a count of days.
func (x *xlsx) timeOf(days float64) time.Time {
	const missingLeapDay = 60 // Excel takes 1900 for a leap year.
	epoch := time.Date(1899, time.December, 30, 0, 0, 0, 0, time.UTC)
	switch {
	case x.from1904:
		epoch = time.Date(1904, time.January, 1, 0, 0, 0, 0, time.UTC)
	case days < missingLeapDay:
		days++
	}
	return time.Unix(epoch.Unix()+int64(math.Round(days*secondsInADay)), 0).UTC()
}

func (r richText) String() string { return r.Text + strings.Join(r.Runs, "") }
