package scoreboard

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// printer is what all boards share. It ignores a failed write, since results are saved whether or not anyone listens.
type printer struct {
	out     io.Writer
	asJSON  bool
	started time.Time
	resumed int
}

func newPrinter(out io.Writer, asJSON bool) printer {
	return printer{out: out, asJSON: asJSON, started: time.Now()}
}

func (b *printer) say(line string) { fmt.Fprintln(b.out, visible.Line(line)) }

func (b *printer) sayProgress(done, total int, cells ...string) {
	b.say(fmt.Sprintf("%*d/%d %6s  %s", len(fmt.Sprint(total)), done, total, time.Since(b.started).Round(time.Second), strings.Join(cells, "  ")))
}

func (b *printer) sayEnd() {
	if b.resumed > 0 {
		b.say(locale.F("%s came from an interrupted run; --fresh starts again.", locale.Count(b.resumed, "result")))
	}
	b.say(locale.F("It took %s.", time.Since(b.started).Round(100*time.Millisecond)))
}

func printTable(out io.Writer, rows [][]string) {
	// text/tabwriter would count a Chinese character as one cell.
	widths := make([]int, len(rows[0]))
	for _, cells := range rows {
		for i, cell := range cells {
			widths[i] = max(widths[i], ansi.StringWidth(cell))
		}
	}
	for _, cells := range rows {
		for i, cell := range cells[:len(cells)-1] {
			cells[i] += paint.Spaces(widths[i] - ansi.StringWidth(cell))
		}
		fmt.Fprintln(out, strings.Join(cells, "  "))
	}
}
