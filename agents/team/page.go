package team

import (
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/phrase"
	"teamtui/internal/visible"
)

// PageWidth is what a description is made for where the terminal's width is not known.
const PageWidth = 80

const narrowestText = 24

// page is rows of cells. Columns line up in terminal cells, and the last one wraps.
type page []pageRow

type pageRow struct {
	cells []string
	under string // stands in the first column where the last wraps
}

func (p *page) add(cells ...string) { *p = append(*p, pageRow{cells: cells}) }

func (p *page) fitted(width int) string {
	var widths []int
	for _, row := range *p {
		for i, cell := range row.cells[:len(row.cells)-1] {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(visible.Line(cell)))
		}
	}
	margin := func(cells ...string) (text string) {
		for i, width := range widths {
			cell := ""
			if i < len(cells) {
				cell = visible.Line(cells[i])
			}
			text += cell + strings.Repeat(" ", width-ansi.StringWidth(cell)+2)
		}
		return text
	}
	var out strings.Builder
	for _, row := range *p {
		left, text := margin(row.cells...), visible.Line(phrase.OneLine(row.cells[len(widths)]))
		for line := range strings.SplitSeq(ansi.Wrap(text, max(width-ansi.StringWidth(left), narrowestText), ""), "\n") {
			out.WriteString(strings.TrimRight(left+line, " ") + "\n")
			left = margin(row.under)
		}
	}
	return out.String()
}
