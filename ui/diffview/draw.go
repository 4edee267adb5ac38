package diffview

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/markdown/styled"
)

// narrowestCode is the room for code below which line numbers give way.
const narrowestCode = 20

func noNewline() string { return `\ ` + locale.T("no newline at end of file") }

// header speaks of the whole change, of which d has only the lines.
func (d *fileDiff) header(whole File, width int) []styled.Line {
	p := d.palette
	state := locale.T("changed")
	switch {
	case d.Created:
		state = locale.T("new")
	case d.Deleted:
		state = locale.T("deleted")
	case d.From != "":
		state = locale.F("renamed from %s", visible.Line(d.From))
	case hasSameContent(whole) && whole.Old().IsLink() == whole.New().IsLink() && describeMode(whole) == "":
		state = locale.T("unchanged")
	}
	title := slices.Concat(p.Heading.Text(visible.Line(d.Path)), p.Muted.Text("  "+state))
	if rest := summary(p, whole, d.changes); len(rest) > 0 {
		title = slices.Concat(title, styled.Spaces(2), rest)
	}
	if spare := width - title.Width() - 1; spare > 0 {
		title = append(title, p.Border.Text(" "+strings.Repeat("─", spare))...)
	}
	return title.WrapVerbatim(width)
}

// gap stands for the unchanged lines between two hunks.
func (d *fileDiff) gap(width int) []styled.Line {
	return styled.Indent(len(d.numbers(row{}, width))-2, width, d.palette.Muted.Text("…").Wrap)
}

// numbers returns a row's old and new line numbers, or nothing where room is short.
func (d *fileDiff) numbers(r row, width int) string {
	column := func(s *side, index int, shown bool) string {
		if len(s.lines) == 0 {
			return ""
		}
		number := ""
		if shown {
			number = strconv.Itoa(index + 1)
		}
		return fmt.Sprintf("%*s ", len(strconv.Itoa(len(s.lines))), number)
	}
	numbers := column(&d.before, r.before, r.mark != '+') + column(&d.after, r.after, r.mark != '-')
	if width-len(numbers) < narrowestCode {
		return ""
	}
	return numbers
}

func (d *fileDiff) drawRows(rows []row, width int) []styled.Line {
	// Each side is coloured as the unbroken code that it is.
	var before, after strings.Builder
	for _, r := range rows {
		shown := d.shown(r)
		if r.mark != '+' {
			before.WriteString(shown)
		}
		if r.mark != '-' {
			after.WriteString(shown)
		}
	}
	first := rows[0]
	oldCode := d.highlighter(&d.before, first.before).Lines(before.String())
	newCode := d.highlighter(&d.after, first.after).Lines(after.String())

	var lines []styled.Line
	for _, r := range rows {
		if r.mark == '-' {
			lines = append(lines, d.drawRow(r, oldCode[r.before-first.before], width)...)
		} else {
			lines = append(lines, d.drawRow(r, newCode[r.after-first.after], width)...)
		}
		if d.lacksNewline(r) {
			note := d.palette.Muted.Text(noNewline())
			lines = append(lines, styled.Indent(len(d.numbers(r, width)), width, note.Wrap)...)
		}
		lines = append(lines, d.drawNotes(r, width)...)
	}
	return lines
}

func (d *fileDiff) lacksNewline(r row) bool {
	return r.mark != ' ' && !strings.HasSuffix(d.source(r), "\n")
}

func (d *fileDiff) words(rows []row, width int) string {
	var words strings.Builder
	for _, r := range rows {
		if words.WriteString(d.numbers(r, width) + string(r.mark) + " " + d.shown(r)); d.lacksNewline(r) {
			words.WriteString(noNewline() + "\n")
		}
		for _, note := range d.notesOn(r) {
			words.WriteString(note + "\n")
		}
	}
	return words.String()
}

func (d *fileDiff) source(r row) string {
	if r.mark == '-' {
		return d.before.lines[r.before]
	}
	return d.after.lines[r.after]
}

// shown returns the text to draw for a row, ending in a newline.
func (d *fileDiff) shown(r row) string {
	line, end := d.source(r), "\n"
	if body, crlf := strings.CutSuffix(line, "\r\n"); crlf {
		if line = body; d.mixedEnds {
			end = "␍\n"
		}
	}
	line = strings.TrimSuffix(line, "\n")
	if r.showSpaces {
		body := strings.TrimRight(line, " ")
		line = strings.ReplaceAll(body, "\t", "→\t") + strings.Repeat("·", len(line)-len(body))
	}
	return styled.Clean(line) + end
}

func (d *fileDiff) drawRow(r row, code styled.Line, width int) []styled.Line {
	p := d.palette
	var mark, tint styled.Style
	switch {
	case d.Deleted:
		mark = p.Removed
	case r.mark == '-':
		mark, tint = p.Removed, p.RemovedLine
	case d.Created: // A whole file of green is harder to read, and says no more.
		mark = p.Added
	case r.mark == '+':
		mark, tint = p.Added, p.AddedLine
	}
	numbers := d.numbers(r, width)
	first := slices.Concat(p.Muted.Text(numbers), mark.Text(string(r.mark)+" "))
	rest := slices.Concat(styled.Spaces(len(numbers)), p.Muted.Text("┆ "))
	lines := styled.Hang(first, rest, width, code.WrapVerbatim)
	if tint != (styled.Style{}) {
		for i, line := range lines {
			lines[i] = slices.Concat(line, styled.Spaces(width-line.Width())).Over(tint)
		}
	}
	return lines
}
