package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"teamtui/ui/markdown/styled"
)

const (
	columnGap       = 3 // " │ "
	narrowestColumn = 5
)

func (p painter) table(table *extast.Table, width int) []styled.Line {
	var rows [][]styled.Line
	natural := make([]int, len(table.Alignments))
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		cells := p.cells(row)
		for i, cell := range cells {
			natural[i] = max(natural[i], cell.Width(), 1)
		}
		rows = append(rows, cells)
	}
	widths := fitColumns(natural, width-columnGap*(len(natural)-1))
	if widths == nil {
		return p.flowedRows(rows, width)
	}
	dashes := make([]string, len(widths))
	for i, w := range widths {
		dashes[i] = strings.Repeat("─", w)
	}
	rule := p.Border.Text(strings.Join(dashes, "─┼─"))
	wraps := !slices.Equal(widths, natural)
	var lines []styled.Line
	for i, cells := range rows {
		if i == 1 || i > 1 && wraps { // Rows of several lines need rules between them.
			lines = append(lines, rule)
		}
		lines = append(lines, p.row(cells, widths, table.Alignments)...)
	}
	return lines
}

// cells returns a row's cells. The last also gets any surplus cells, which the parser drops.
func (p painter) cells(row ast.Node) []styled.Line {
	style := styled.Style{Bold: row.Kind() == extast.KindTableHeader}
	var cells []styled.Line
	for cell := row.FirstChild(); cell != nil; cell = cell.NextSibling() {
		lines := p.inline([]styled.Line{nil}, cell, style)
		if cell.NextSibling() == nil && cell.Lines().Len() > 0 {
			if surplus := strings.TrimRight(p.restOfLine(cell.Lines().At(0).Stop), "| "); surplus != "" {
				lines = styled.Append(lines, " "+surplus, style)
			}
		}
		cells = append(cells, lines[0])
	}
	return cells
}

// fitColumns narrows the widest columns until all fit, and returns nil if they cannot.
func fitColumns(natural []int, room int) []int {
	widths := make([]int, len(natural))
	for grew := true; grew; {
		grew = false
		for i := range widths {
			if room > 0 && widths[i] < natural[i] {
				widths[i]++
				room--
				grew = true
			}
		}
	}
	for i, w := range widths {
		if w < min(natural[i], narrowestColumn) {
			return nil
		}
	}
	return widths
}

func (p painter) row(cells []styled.Line, widths []int, alignments []extast.Alignment) []styled.Line {
	wrapped, height := make([][]styled.Line, len(cells)), 0
	for i, cell := range cells {
		wrapped[i] = cell.Wrap(widths[i])
		height = max(height, len(wrapped[i]))
	}
	lines := make([]styled.Line, height)
	for y := range lines {
		var line styled.Line
		for i, cell := range wrapped {
			if i > 0 {
				line = append(line, p.Border.Text(" │ ")...)
			}
			var content styled.Line
			if y < len(cell) {
				content = cell[y]
			}
			line = append(line, align(content, widths[i], alignments[i])...)
		}
		lines[y] = line.TrimRight()
	}
	return lines
}

func align(content styled.Line, width int, alignment extast.Alignment) styled.Line {
	spare, left := width-content.Width(), 0
	switch alignment {
	case extast.AlignRight:
		left = spare
	case extast.AlignCenter:
		left = spare / 2
	}
	return slices.Concat(styled.Spaces(left), content, styled.Spaces(spare-left))
}

// flowedRows draws each row as a list item, for a table with no room for its columns.
func (p painter) flowedRows(rows [][]styled.Line, width int) []styled.Line {
	var lines []styled.Line
	for _, cells := range rows {
		for len(cells) > 1 && len(cells[len(cells)-1]) == 0 {
			cells = cells[:len(cells)-1]
		}
		line := cells[0]
		for _, cell := range cells[1:] {
			line = append(append(line, p.Border.Text(" │ ")...), cell...)
		}
		lines = append(lines, drawItem(p.Palette, "-", 0, width, line.Wrap)...)
	}
	return lines
}
