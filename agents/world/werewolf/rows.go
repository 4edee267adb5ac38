package werewolf

import (
	"slices"
	"strings"

	"teamtui/agents/world"
)

func styled(style world.Style, text string) world.Row { return world.Row{{Text: text, Style: style}} }

func spaces(n int) world.Row { return world.Row{world.Blank(n)} }

func join(parts ...world.Row) world.Row { return world.Row{}.Add(slices.Concat(parts...)...) }

func padded(row world.Row, width int) world.Row {
	row, left := row.Cut(width)
	return join(row, spaces(left))
}

func centred(row world.Row, width int) world.Row {
	row, left := row.Cut(width)
	return join(spaces(left/2), row, spaces(left-left/2))
}

// boxed draws a border round rows that are so wide.
func boxed(rows []world.Row, width int, style world.Style) []world.Row {
	edge, side := strings.Repeat("─", width), styled(style, "│")
	box := []world.Row{styled(style, "╭"+edge+"╮")}
	for _, row := range rows {
		box = append(box, join(side, row, side))
	}
	return append(box, styled(style, "╰"+edge+"╯"))
}

// abreast puts blocks of one size side by side, in the middle of a width.
func abreast(blocks [][]world.Row, blockWidth, width int) []world.Row {
	rows, left := make([]world.Row, len(blocks[0])), width+1-len(blocks)*(blockWidth+1)
	for y := range rows {
		var parts []world.Row
		for _, block := range blocks {
			parts = append(parts, spaces(1), block[y])
		}
		rows[y] = join(spaces(left/2), join(parts[1:]...), spaces(left-left/2))
	}
	return rows
}
