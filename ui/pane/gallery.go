package pane

import (
	"image"
	"strings"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/colorprofile"

	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
	"teamtui/ui/picture"
	"teamtui/ui/scroll"
)

const (
	leastPlotRows = 8  // keeps a plot legible in a low pane, which then scrolls
	mostPlotRows  = 22 // leaves room for the text around it, unless the pane is zoomed
)

// Gallery keeps the plots of all panes, each at the size at which it was last in sight.
// Drawing only reserves a plot's room; the caller paints it by running Jobs.
type Gallery struct {
	Zoomed bool

	look   *paint.Look
	plots  map[plotKey]*plot
	wanted []*plot
	count  int // of all plots so far, so that no ID recurs

	asked, images, colourless bool
}

// wall is a pane's room for a plot.
type wall struct {
	name string
	rows int
}

type plotKey struct {
	wall        string
	run, output int
}

type plot struct {
	gallery *Gallery
	wall    *wall
	id      int
	png     []byte

	size, painted image.Point // in cells: what it should have, and what lines has
	lines         []string
	busy, sent    bool
}

// NewGallery returns one that paints in half-blocks until Adapt learns better.
func NewGallery(look *paint.Look) *Gallery { return &Gallery{look: look, plots: map[plotKey]*plot{}} }

// Empty reports whether no cell has drawn a plot.
func (g *Gallery) Empty() bool { return len(g.plots) == 0 }

// Ask has the terminal say what it is, the first time.
func (g *Gallery) Ask() tea.Cmd {
	if g.asked {
		return nil
	}
	g.asked = true
	return picture.Ask
}

// Adapt takes in the terminal's name or its colours.
func (g *Gallery) Adapt(msg tea.Msg) {
	switch msg := msg.(type) {
	case tea.ColorProfileMsg:
		g.colourless = msg.Profile < colorprofile.ANSI
	case tea.TerminalVersionMsg:
		if g.images = picture.Supported(msg.Name); g.images {
			g.Repaint()
		}
	}
}

// Repaint has each plot painted again when it is next in sight.
func (g *Gallery) Repaint() {
	for _, p := range g.plots {
		p.painted = image.Point{}
	}
}

// Free forgets every plot, and returns the sequence that takes back those that the terminal holds.
func (g *Gallery) Free() string {
	var sequence strings.Builder
	for _, p := range g.plots {
		if p.sent {
			sequence.WriteString(picture.Delete(p.id))
		}
		p.png = nil
	}
	g.plots, g.wanted = map[plotKey]*plot{}, nil
	return sequence.String()
}

// Job paints a plot off the screen's goroutine. What it returns runs on it, and shows the result
// once its sequence is written to the terminal.
type Job func() (hang func() (sequence string))

// Jobs hands out the plots that were drawn without their picture.
func (g *Gallery) Jobs() (jobs []Job) {
	for _, p := range g.wanted {
		png, size, images := p.png, p.size, g.images
		jobs = append(jobs, func() func() string {
			lines, sequence := paintPlot(p.id, png, size, images)
			return func() string {
				if p.busy = false; p.png == nil || images != g.images {
					return ""
				}
				p.lines, p.painted, p.sent = lines, size, p.sent || images
				return sequence
			}
		})
	}
	g.wanted = nil
	return jobs
}

func paintPlot(id int, png []byte, size image.Point, images bool) (lines []string, sequence string) {
	if images {
		if sequence = picture.Transmit(id, png, size.X, size.Y); sequence != "" {
			return picture.Placeholder(id, size.X, size.Y), sequence
		}
	}
	lines, err := picture.HalfBlocks(png, size.X, size.Y)
	if err != nil {
		return paint.Plain.Wrap(locale.Explain(err), size.X), ""
	}
	return lines, ""
}

// plotsOf returns a section for each of a cell's images.
func (g *Gallery) plotsOf(run *record.Run, on *wall) (sections []scroll.Section) {
	for i, output := range run.Outcome.Outputs {
		if len(output.PNG) == 0 {
			continue
		}
		key, path := plotKey{on.name, run.ID, i}, locale.T("a plot that is not saved")
		if g.plots[key] == nil {
			g.plots[key] = &plot{gallery: g, id: g.count, png: output.PNG}
			g.count++
		}
		if n := len(sections); n < len(run.Outcome.Plots) {
			path = run.Outcome.Plots[n]
		}
		g.plots[key].wall = on
		sections = append(sections, captioned{g.plots[key], hanging(g.look, "", path, g.look.Muted.Verbatim)})
	}
	return sections
}

// captioned is a plot above its path.
type captioned struct {
	plot    *plot
	caption scroll.Section
}

func (captioned) Chunks() int { return 2 }

func (c captioned) Chunk(i, width int) []string {
	if i == 0 {
		return c.plot.draw(width)
	}
	return c.caption.Chunk(0, width)
}

func (c captioned) Words(i, width int) string {
	if i == 0 {
		return ""
	}
	return scroll.WordsOf(c.caption, 0, width)
}

func (p *plot) draw(width int) []string {
	g := p.gallery
	if g.colourless {
		return nil
	}
	room := max(p.wall.rows, leastPlotRows)
	if !g.Zoomed {
		room = min(room, mostPlotRows)
	}
	cols, rows, err := picture.Fit(p.png, width, room)
	if err != nil {
		return g.look.Warning.Wrap(locale.Explain(err), width)
	}
	if p.size = image.Pt(cols, rows); p.size == p.painted {
		return p.lines
	}
	if !p.busy {
		p.busy, g.wanted = true, append(g.wanted, p)
	}
	return make([]string, rows)
}
