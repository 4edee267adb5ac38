package pane

import (
	"slices"
	"strings"

	"teamtui/ui/markdown"
	"teamtui/ui/markdown/styled"
	"teamtui/ui/paint"
)

// printed draws what a cell printed. pandas pads the rows of a frame to one count of characters,
// which is how a table is found among other lines.
func printed(look *paint.Look, text string, width int) (lines []string) {
	var rows [][]rune
	for line := range strings.Lines(styled.Clean(text)) {
		rows = append(rows, []rune(strings.TrimSuffix(line, "\n")))
	}
	for len(rows) > 0 {
		n := 1
		for n < len(rows) && len(rows[n]) == len(rows[0]) {
			n++
		}
		if columns := columnsOf(rows[:n]); n > 1 && len(columns) > 1 {
			lines = append(lines, bands(look, columns, width)...)
		} else {
			for _, row := range rows[:n] {
				lines = append(lines, markdown.Plain(string(row)+"\n", width)...)
			}
		}
		rows = rows[n:]
	}
	return lines
}

// columnsOf cuts rows where all have two spaces, or where all end a word. A cell keeps the gap before it.
func columnsOf(rows [][]rune) (columns [][]string) {
	spaces := make([]int, len(rows[0])+2) // how many rows have one at each place
	for _, row := range rows {
		for x := range spaces {
			if x >= len(row) || row[x] == ' ' {
				spaces[x]++
			}
		}
	}
	all, start := len(rows), 0
	for x := 1; x <= len(rows[0]); x++ {
		if spaces[x] < all || spaces[x-1] == all || spaces[x+1] < all && spaces[x-1] > 0 {
			continue
		}
		column := make([]string, all)
		for y, row := range rows {
			column[y] = string(row[start:x])
		}
		if start = x; strings.TrimSpace(strings.Join(column, "")) != `\` { // pandas' own sign that more columns follow
			columns = append(columns, column)
		}
	}
	return columns
}

// bands sets as many columns side by side as fit, and the rest below. Each band repeats the first column.
func bands(look *paint.Look, columns [][]string, width int) (lines []string) {
	index := aligned(look, columns[0], width/2, false)
	room := width - look.Width(index[0])
	band := slices.Clone(index)
	for _, column := range columns[1:] {
		cells := aligned(look, column, room, true)
		if look.Width(band[0]+cells[0]) > width {
			lines, band = append(append(lines, band...), ""), slices.Clone(index)
		}
		for y := range band {
			band[y] += cells[y]
		}
	}
	return append(lines, band...)
}

// aligned gives a column's cells one width on the screen, where a Chinese character takes two. One that is too wide is cut.
func aligned(look *paint.Look, column []string, most int, toRight bool) []string {
	cells, width := make([]string, len(column)), 0
	for _, cell := range column {
		width = max(width, look.Width(cell))
	}
	for y, cell := range column {
		switch {
		case !toRight:
			cells[y] = look.Fit(cell, min(width, most))
		case width > most:
			cells[y] = look.Fit("  "+strings.TrimSpace(cell), most)
		default:
			cells[y] = paint.Spaces(width-look.Width(cell)) + cell
		}
	}
	return cells
}
