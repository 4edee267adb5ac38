package markdown

import (
	"slices"
	"strings"
	"unicode"

	"github.com/charmbracelet/x/ansi"
	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"teamtui/internal/prose"
	"teamtui/ui/markdown/styled"
)

const (
	columnGap       = 3 // " │ "
	outerMargins    = 2 // Glamour's, which are cut off to line the table up with the prose
	narrowestColumn = 5
	mostCells       = 1024 // Glamour lays out every cell again at each frame of a stream
)

// drawTable draws a table in columns, or as a list where they would not show all of it.
func drawTable(palette *styled.Palette, table *extast.Table, source []byte, width int) []styled.Line {
	if table.ChildCount()*len(table.Alignments) <= mostCells {
		if lines, whole := (&page{Palette: palette, source: source}).drawColumns(table, width); whole {
			return lines
		}
	}
	return (&page{Palette: palette, source: source}).drawAsList(table, width)
}

func (p *page) drawColumns(from *extast.Table, width int) (lines []styled.Line, whole bool) {
	document := ast.NewDocument()
	natural, least := widthsOf(p.addTable(document, from))
	if least > width {
		return nil, false
	}
	room := natural
	if natural > width {
		// Lip Gloss forgets the rules between columns when it asks whether a table fits.
		room = min(width, natural-len(from.Alignments))
	}
	drawn := slices.DeleteFunc(p.render(document, room+outerMargins), func(line styled.Line) bool {
		return strings.Trim(line.String(), " ") == ""
	})
	at := slices.IndexFunc(drawn, func(line styled.Line) bool { return strings.Contains(line.String(), "─") })
	rule := p.Border.Text(strings.TrimPrefix(strings.TrimSuffix(drawn[at].String(), "─"), "─"))
	rows, letters := 0, 0
	for _, line := range drawn[at+1:] {
		_, line, _ = line.Cut(" ")
		if _, _, startsRow := line.Cut(lineStart); startsRow {
			// Rows of several lines need rules between them.
			if rows == 1 || rows > 1 && natural > width {
				lines = append(lines, rule)
			}
			rows++
		}
		letters += countLetters(line.String())
		lines = append(lines, withoutSignals(line).TrimRight())
	}
	if rows == 1 {
		lines = append(lines, rule)
	}
	// Lip Gloss can wrap a cell too wide, as at a hyphen, and then cuts it off.
	tooWide := slices.ContainsFunc(lines, func(line styled.Line) bool { return line.Width() > width })
	return lines, !tooWide && letters == countLetters(string(p.words))
}

// addTable returns the width of each column's longest cell. The header goes in as
// a row, beneath an empty one, since Glamour would cut it rather than wrap it.
func (p *page) addTable(parent ast.Node, from *extast.Table) (columns []int) {
	table := add(parent, extast.NewTable())
	table.Alignments = from.Alignments
	header := add(table, extast.NewTableHeader(extast.NewTableRow(nil)))
	for range from.Alignments {
		add(header, extast.NewTableCell())
	}
	columns = make([]int, len(from.Alignments))
	for source := from.FirstChild(); source != nil; source = source.NextSibling() {
		row, column := add(table, extast.NewTableRow(nil)), 0
		for content := source.FirstChild(); content != nil; content = content.NextSibling() {
			cell, start := add(row, extast.NewTableCell()), len(p.words)
			if column == 0 {
				p.addText(cell, lineStart)
			}
			p.addCell(cell, content, forColumns)
			columns[column] = max(columns[column], ansi.StringWidth(string(p.words[start:])))
			column++
		}
	}
	return columns
}

// widthsOf returns the width that a table needs to wrap nothing, and to be readable at all.
func widthsOf(columns []int) (natural, least int) {
	natural = (len(columns) - 1) * columnGap
	least = natural
	for _, width := range columns {
		natural += max(width, 1)
		least += min(max(width, 1), narrowestColumn)
	}
	return natural, least
}

// addCell gives a row's last cell any surplus cells, which the parser drops.
func (p *page) addCell(parent, cell ast.Node, prepare func(string) string) {
	if cell.Parent().Kind() == extast.KindTableHeader {
		parent = add(parent, ast.NewEmphasis(2))
	}
	p.addInlines(parent, cell, prepare)
	if surplus := prose.Surplus(cell, p.source); surplus != "" {
		p.addText(parent, prepare(" "+surplus))
	}
}

// forColumns tells Glamour where Chinese may break, and how wide this terminal draws a joined emoji.
func forColumns(text string) string {
	var out strings.Builder
	for glyph, breaksBefore := range styled.Glyphs(text) {
		if breaksBefore && !strings.HasSuffix(out.String(), " ") {
			out.WriteString(mayBreak)
		}
		out.WriteString(glyph)
		if len(glyph) > 1 {
			extra := styled.Style{}.Text(glyph).Width() - ansi.StringWidth(glyph)
			out.WriteString(strings.Repeat(filler, max(extra, 0)))
			out.WriteString(strings.Repeat(padding, max(-extra, 0)))
		}
	}
	return out.String()
}

// countLetters counts all but spaces and rules.
func countLetters(text string) (n int) {
	for _, r := range text {
		if !unicode.IsSpace(r) && r != '│' {
			n++
		}
	}
	return n
}

func (p *page) drawAsList(table *extast.Table, width int) []styled.Line {
	document := ast.NewDocument()
	for row := table.FirstChild(); row != nil; row = row.NextSibling() {
		item, _ := p.addMark(add(document, ast.NewList('-')), "-", nil)
		p.startLine(item, styled.Line.Wrap)
		// The parser fills a short row with cells that have no lines.
		for cell := row.FirstChild(); cell != nil && cell.Lines().Len() > 0; cell = cell.NextSibling() {
			if cell.PreviousSibling() != nil {
				p.addText(item, " │ ")
			}
			p.addCell(item, cell, asWritten)
		}
	}
	return p.draw(document, width)
}
