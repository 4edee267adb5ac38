package werewolf

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/agents/world"
)

func styled(style world.Style, text string) world.Row { return world.Row{{Text: text, Style: style}} }

func spaces(n int) world.Row { return styled("", strings.Repeat(" ", n)) }

// join merges spans where it can, since every frame is stored.
func join(parts ...world.Row) world.Row {
	row := world.Row{}
	for _, part := range parts {
		for _, span := range part {
			switch last := len(row) - 1; {
			case span.Text == "":
			case last >= 0 && (row[last].Style == span.Style || strings.TrimLeft(span.Text, " ") == ""):
				row[last].Text += span.Text
			default:
				row = append(row, span)
			}
		}
	}
	return row
}

// cut makes a row at most so many cells wide, and says how many are left.
func cut(row world.Row, width int) (kept world.Row, left int) {
	for _, span := range row {
		cells := ansi.StringWidth(span.Text)
		if cells > width {
			span.Text = ansi.Truncate(span.Text, width, "…")
			return append(kept, span), width - ansi.StringWidth(span.Text)
		}
		kept, width = append(kept, span), width-cells
	}
	return kept, width
}

func padded(row world.Row, width int) world.Row {
	row, left := cut(row, width)
	return join(row, spaces(left))
}

func centred(row world.Row, width int) world.Row {
	row, left := cut(row, width)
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
