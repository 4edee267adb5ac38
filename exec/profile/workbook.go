package profile

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strconv"
)

const (
	// maxWorkbook bounds a workbook in bytes, both packed and unpacked.
	maxWorkbook = 64 << 20
	maxSheets   = 5
	// sheetCells is how many cells of a sheet are read; further rows are only counted.
	sheetCells = 1_000_000
)

func readWorkbook(file *io.SectionReader) (tables []*table, err error) {
	archive, err := openArchive(file)
	if err != nil {
		return nil, err
	}
	book, err := openXLSX(archive)
	if err != nil {
		return nil, damaged(err)
	}
	for i, sheet := range book.sheets {
		if len(tables) == maxSheets {
			var names []string
			for _, other := range book.sheets[i:] {
				names = append(names, other.name)
			}
			tables[0].note("These sheets are not profiled: %s", list(quoteAll(names), namesBudget))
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

// openArchive goes by the archive's directory, whose sizes the zip reader holds each part to.
func openArchive(file *io.SectionReader) (*zip.Reader, error) {
	tooLarge := fmt.Errorf("it is over %d MB when unpacked: look at it with pd.read_excel and nrows=100, or save it as CSV", maxWorkbook>>20)
	if file.Size() > maxWorkbook {
		return nil, tooLarge
	}
	archive, err := zip.NewReader(file, file.Size())
	if err != nil {
		return nil, errors.New("it is not an xlsx workbook: it may be cut short, locked with a password, or another format under the wrong name")
	}
	var size uint64
	for _, part := range archive.File {
		if size += min(part.UncompressedSize64, maxWorkbook+1); size > maxWorkbook {
			return nil, tooLarge
		}
	}
	return archive, nil
}

func damaged(cause error) error {
	return fmt.Errorf("the workbook is damaged (%.200q): open it and save it again", cause.Error())
}

func readSheet(book *xlsx, sheet sheet) (*table, error) {
	cells, err := book.readCells(sheet, sheetCells)
	if err != nil {
		return nil, err
	}
	grid, width := cells.grid, 0
	for _, row := range grid {
		width = max(width, len(row)) // A row ends at its last value.
	}
	for len(grid) > 0 && isBlank(grid[len(grid)-1]) {
		grid = grid[:len(grid)-1]
	}
	t := &table{function: "read_excel", sheet: sheet.name, sampled: cells.unread > 0, pointUsual: true, merged: cells.merged}
	t.argument("sheet_name", strconv.Quote(sheet.name))
	t.setGrid(grid, width)
	for _, c := range t.columns {
		c.countsDays = cells.countsDays[c.index]
	}
	if t.count += cells.unread; t.sampled {
		t.note("The sample is the sheet's first rows.")
	}
	return t, nil
}
