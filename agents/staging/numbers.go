package staging

import (
	"errors"
	"strconv"
	"strings"

	"teamtui/agents/brief"
	"teamtui/exec/patch"
	"teamtui/internal/lazy"
)

var (
	lineNumber = lazy.Regexp(`^ *\d+\t`)
	tableFile  = lazy.Regexp(`(?i)\.(?:tsv|tab|csv|dat)$`)
	twoColumns = lazy.Regexp(`\S\t+\S`)
)

// numbersIn refuses text that counts its lines as read_file does, unless the file does so already or is a table.
func (f *roleFiles) numbersIn(file patch.Change, text string) error {
	if f.memory == nil || tableFile().MatchString(file.Path) || !countsLines(text) || countsLines(file.After) {
		return nil
	}
	return errors.New(brief.LinesAreNumbered(file.Path))
}

// countsLines looks for two lines in a row that start with consecutive numbers and a tab.
// Rows with more columns are data, and so are those under a heading with columns.
func countsLines(text string) bool {
	previous, isTable := -1, false
	for line := range strings.Lines(strings.TrimPrefix(text, patch.ByteOrderMark)) {
		prefix := lineNumber().FindString(line)
		hasColumns := twoColumns().MatchString(line[len(prefix):])
		number, err := strconv.Atoi(strings.TrimSpace(prefix))
		switch {
		case err != nil:
			previous, isTable = -1, hasColumns
		case previous > 0 && number == previous+1 && !isTable && !hasColumns:
			return true
		default:
			previous = number
		}
	}
	return false
}

// isNumbered reports whether most of content is the old lines, each after a number. That is wrong in a table too.
func isNumbered(old, content string) bool {
	oldLines, lines, numbered := setOf(textLines(old)), textLines(content), 0
	for _, line := range lines {
		if number := lineNumber().FindString(line); number != "" && !oldLines[line] && oldLines[bare(line[len(number):])] {
			numbered++
		}
	}
	return numbered > 1 && 3*numbered > len(lines)
}
