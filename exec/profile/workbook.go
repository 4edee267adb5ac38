package profile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"teamtui/internal/lazy"
)

const (
	// maxWorkbook bounds a workbook in bytes, both packed and unpacked.
	maxWorkbook = 64 << 20
	maxSheets   = 5
	// sheetCells is how many cells of a sheet are read; further rows are only counted.
	sheetCells = 100_000
)

func readWorkbook(file *io.SectionReader) (tables []*table, err error) {
	defer func() {
		if cause := recover(); cause != nil { // A fault in the library must cost one profile, not the session.
			tables, err = nil, damaged(cause)
		}
	}()
	if err := checkWorkbook(file); err != nil {
		return nil, err
	}
	// With both limits alike, nothing is unpacked to disk.
	book, err := excelize.OpenReader(file, excelize.Options{UnzipSizeLimit: maxWorkbook, UnzipXMLSizeLimit: maxWorkbook, ShortDatePattern: "yyyy-mm-dd hh:mm:ss"})
	if err != nil {
		return nil, damaged(err)
	}
	defer book.Close()
	plainFormats(book)
	sheets := book.GetSheetList()
	for i, sheet := range sheets {
		if len(tables) == maxSheets {
			tables[0].note("These sheets are not profiled: %s", list(quoteAll(sheets[i:]), namesBudget))
			break
		}
		t, err := readSheet(book, sheet)
		if err != nil {
			return nil, damaged(err)
		}
		if t.columns != nil {
			tables = append(tables, t)
		}
	}
	if tables == nil {
		return nil, errEmpty
	}
	return tables, nil
}

// checkWorkbook goes by the archive's directory, whose sizes the zip reader holds each part to.
func checkWorkbook(file *io.SectionReader) error {
	tooLarge := fmt.Errorf("it is over %d MB when unpacked: look at it with pd.read_excel and nrows=100, or save it as CSV", maxWorkbook>>20)
	if file.Size() > maxWorkbook {
		return tooLarge
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return errors.New("it is not an xlsx workbook: it may be cut short, locked with a password, or another format under the wrong name")
	}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, maxWorkbook+1); size > maxWorkbook {
			return tooLarge
		}
	}
	return nil
}

func damaged(cause any) error {
	return fmt.Errorf("the workbook is damaged (%.200q): open it and save it again", fmt.Sprint(cause))
}

// formatLiterals matches the parts of a number format that say nothing of the value's kind.
var formatLiterals = lazy.Regexp(`"[^"]*"|\[[^\]]*\]|[\\_*].`)

// plainFormats makes cells read as pandas sees them: numbers unrounded, and dates in one form.
func plainFormats(book *excelize.File) {
	const general, date, clock = 0, 14, 21 // Excel's built-in formats
	if book.Styles == nil || book.Styles.CellXfs == nil {
		return
	}
	codes := map[int]string{}
	if book.Styles.NumFmts != nil {
		for _, format := range book.Styles.NumFmts.NumFmt {
			codes[format.NumFmtID] = strings.ToLower(formatLiterals().ReplaceAllString(format.FormatCode, ""))
		}
		book.Styles.NumFmts = nil
	}
	for _, style := range book.Styles.CellXfs.Xf {
		if style.NumFmtID == nil {
			continue
		}
		switch id := *style.NumFmtID; {
		case id >= 14 && id <= 17 || id == 22 || strings.ContainsAny(codes[id], "yd"):
			*style.NumFmtID = date
		case id >= 18 && id <= 21 || id >= 45 && id <= 47 || strings.ContainsAny(codes[id], "hs"):
			*style.NumFmtID = clock
		default:
			*style.NumFmtID = general
		}
	}
}

func readSheet(book *excelize.File, sheet string) (*table, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var grid [][]string
	cells, width, unread := 0, 0, 0
	for rows.Next() {
		if cells > sheetCells {
			unread++
			continue
		}
		row, err := rows.Columns()
		if err != nil {
			return nil, err
		}
		grid, cells, width = append(grid, row), cells+len(row), max(width, len(row))
	}
	for len(grid) > 0 && isBlank(grid[len(grid)-1]) {
		grid = grid[:len(grid)-1]
	}
	if at := findHeader(grid); at >= 0 {
		grid[at] = slices.Concat(grid[at], make([]string, width-len(grid[at]))) // A row ends at its last value.
	}
	t := &table{function: "read_excel", sheet: sheet, sampled: unread > 0, pointUsual: true}
	t.argument("sheet_name", strconv.Quote(sheet))
	t.setGrid(grid)
	if t.count += unread; t.sampled {
		t.note("The sample is the sheet's first rows.")
	}
	return t, rows.Error()
}
