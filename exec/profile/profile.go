// Package profile describes data files for a model: rows, columns, samples, and the
// pandas call that reads each file rightly.
//
// It reads only under the folder that it is given, and samples a large file. What it
// cannot read, what can be read in two ways, and what it guesses or leaves out, it says in the text.
// Names and values from a file are quoted, so none can pass for a line of the profile.
// It shows no value of a column or key that names a credential.
package profile

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"teamtui/internal/phrase"
)

// The sizes of a profile, in bytes.
const (
	// tableBudget is enough for some 100 columns. Most tables need far less.
	tableBudget = 12 << 10
	fileBudget  = 24 << 10
	totalBudget = 32 << 10
	leastBudget = 1 << 10
	// namesBudget is kept for the names of the files that get no profile.
	namesBudget = 400
)

// A reader finds the tables of one file. Its error is a sentence for the model.
type reader func(file *io.SectionReader) ([]*table, error)

var readers = map[string]reader{
	".csv": readDelimited, ".tsv": readDelimited, ".xlsx": readWorkbook, ".json": readJSON, ".jsonl": readJSON,
	".xls":     onlyNamed("pd.read_excel, which needs the package xlrd"),
	".parquet": onlyNamed("pd.read_parquet, which needs the package pyarrow"),
}

func readerFor(path string) reader { return readers[strings.ToLower(filepath.Ext(path))] }

func onlyNamed(advice string) reader {
	return func(*io.SectionReader) ([]*table, error) { return nil, errors.New("read this format with " + advice) }
}

// IsData reports whether a file's name marks it as data.
func IsData(path string) bool { return readerFor(path) != nil }

// Describe profiles the files at paths, which are relative to dir, in about
// 32 KB at most. The files that no longer fit are named.
func Describe(dir string, paths []string) string {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Sprintf("No file is profiled: %v.\n", err)
	}
	defer root.Close()
	var out strings.Builder
	for i, path := range paths {
		text := describeFile(root, path)
		if i > 0 && out.Len()+len(text) > totalBudget-namesBudget {
			fmt.Fprintf(&out, "No room to profile %s.\n", list(quoteAll(paths[i:]), namesBudget-50))
			break
		}
		out.WriteString(text + "\n")
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func describeFile(root *os.Root, path string) string {
	heading := "File " + strconv.Quote(path)
	tables, err := readFile(root, path)
	if err != nil {
		if failed, ok := errors.AsType[*fs.PathError](err); ok {
			err = failed.Err
		}
		return fmt.Sprintf("%s is not profiled: %s.\n", heading, phrase.ClipBytes(err.Error(), leastBudget))
	}
	var out strings.Builder
	columns := 0
	for _, t := range tables {
		columns += len(t.columns)
	}
	for _, t := range tables {
		share := fileBudget * len(t.columns) / columns
		out.WriteString(t.render(heading, path, min(max(share, 2*leastBudget), tableBudget)))
	}
	return out.String()
}

func readFile(root *os.Root, path string) ([]*table, error) {
	read := readerFor(path)
	if read == nil {
		return nil, errors.New("its name does not end in .csv, .tsv, .xlsx, .json or .jsonl")
	}
	file, err := root.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // Opening a pipe would wait for its writer.
	if err != nil {
		return nil, err
	}
	defer file.Close()
	switch info, err := file.Stat(); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() == 0:
		return nil, errEmpty
	default:
		return read(io.NewSectionReader(file, 0, info.Size()))
	}
}

var errEmpty = errors.New("it is empty")
