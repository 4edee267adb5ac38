package diffview

import (
	"slices"
	"strings"

	"teamtui/internal/visible"
	"teamtui/ui/markdown/styled"
)

// Note is a warning below a line of a file's new version. It is drawn only if the diff shows that line.
type Note struct {
	Path string
	Line int    // from 1
	Code string // if not "", the line without its margins, which finds it again after it has moved
	Text string
}

// place gives each of the file's notes to its line.
func (d *fileDiff) place(notes []Note) {
	d.notes = map[int][]string{}
	for _, note := range notes {
		if note.Path == d.Path {
			line := d.lineOf(note)
			d.notes[line] = append(d.notes[line], visible.Line(note.Text))
		}
	}
}

// lineOf is the index of the nearest line that has the note's code, or else of the one that it names.
func (d *fileDiff) lineOf(note Note) int {
	lines, named := d.after.lines, note.Line-1
	for distance := 0; note.Code != "" && distance <= max(len(lines), named); distance++ {
		for _, i := range []int{named - distance, named + distance} {
			if i >= 0 && i < len(lines) && strings.TrimSpace(lines[i]) == note.Code {
				return i
			}
		}
	}
	return named
}

func (d *fileDiff) notesOn(r row) []string {
	if r.mark == '-' {
		return nil
	}
	return d.notes[r.after]
}

func (d *fileDiff) drawNotes(r row, width int) (lines []styled.Line) {
	margin, ink := styled.Spaces(len(d.numbers(r, width))), d.palette.Warning
	for _, note := range d.notesOn(r) {
		first, rest := slices.Concat(margin, ink.Text("↑ ")), slices.Concat(margin, styled.Spaces(2))
		lines = append(lines, styled.Hang(first, rest, width, ink.Text(note).Wrap)...)
	}
	return lines
}
