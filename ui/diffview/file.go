package diffview

import (
	"strings"

	"teamtui/ui/markdown/styled"
	"teamtui/ui/markdown/syntax"
)

// fileDiff is the comparison of one file.
type fileDiff struct {
	File
	palette       *styled.Palette
	before, after side
	changes       []change
	notes         map[int][]string // by the index of a new line
	// mixedEnds is set if LF and CRLF both occur, so that a CR is worth showing.
	mixedEnds bool
}

// side is one version of a file.
type side struct {
	lines        []string
	highlighters []syntax.Highlighter // for each line's start, as far as needed yet
}

// A row is one line of the diff.
type row struct {
	before, after int  // the line's index on each side, or that of the side's next line
	mark          byte // '+', '-' or ' '
	showSpaces    bool
}

func newFileDiff(p *styled.Palette, f File) *fileDiff {
	d := &fileDiff{File: f, palette: p}
	d.before.lines, d.after.lines = splitLines(f.Before), splitLines(f.After)
	d.changes = compare(d.before.lines, d.after.lines)
	occurrences := func(s string) int { return strings.Count(f.Before, s) + strings.Count(f.After, s) }
	crlf := occurrences("\r\n")
	d.mixedEnds = crlf > 0 && crlf < occurrences("\n")
	return d
}

// hunks returns the changed lines with their context, in runs with no line left out.
func (d *fileDiff) hunks() [][]row {
	var hunks [][]row
	var rows []row
	before, after := 0, 0
	contextUntil := func(end int) {
		for ; before < end; before, after = before+1, after+1 {
			rows = append(rows, row{before, after, ' ', false})
		}
	}
	for i, c := range d.changes {
		if skipped := c.Start - contextLines - before; skipped > 0 {
			if rows != nil {
				hunks, rows = append(hunks, rows), nil
			}
			before, after = before+skipped, after+skipped
		}
		contextUntil(c.Start)
		showSpaces := d.onlySpaces(c)
		for ; before < c.End; before++ {
			rows = append(rows, row{before, after, '-', showSpaces})
		}
		for ; after < c.ReplEnd; after++ {
			rows = append(rows, row{before, after, '+', showSpaces})
		}
		next := len(d.before.lines)
		if i+1 < len(d.changes) {
			next = d.changes[i+1].Start
		}
		contextUntil(min(c.End+contextLines, next))
	}
	return append(hunks, rows)
}

// onlySpaces reports whether c changes nothing but the white space around its lines.
func (d *fileDiff) onlySpaces(c change) bool {
	if c.End-c.Start != c.ReplEnd-c.ReplStart {
		return false
	}
	for i, line := range d.before.lines[c.Start:c.End] {
		if strings.TrimSpace(line) != strings.TrimSpace(d.after.lines[c.ReplStart+i]) {
			return false
		}
	}
	return true
}

// highlighter returns the one for the start of a line of s.
func (d *fileDiff) highlighter(s *side, line int) syntax.Highlighter {
	if s.highlighters == nil {
		s.highlighters = append(s.highlighters, syntax.New(d.palette, "", d.Path))
	}
	for n := len(s.highlighters) - 1; n < line; n++ {
		s.highlighters = append(s.highlighters, s.highlighters[n].After(s.lines[n]))
	}
	return s.highlighters[line]
}
