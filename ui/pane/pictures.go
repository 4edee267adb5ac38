package pane

import (
	"image"
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/exec/picture"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const (
	thumbnailRows    = 6
	leastPictureRows = 8  // keeps a picture legible in a low pane, which then scrolls
	mostPictureRows  = 22 // leaves room for the text around it, unless the pane is zoomed
	narrowestColumn  = 34 // of pictures side by side
	betweenPictures  = 2
)

// wall is a pane's room for a picture.
type wall struct{ rows int }

// exhibit is a picture with its words.
type exhibit struct {
	*frame
	title, note string // above it, and after its name
	inWords     string // what it shows, for where that cannot be made out
}

// pictureRow is a section of pictures, side by side or, where that would make them too narrow, one below another.
type pictureRow struct {
	gallery  *Gallery
	wall     *wall // nil for thumbnails
	exhibits []exhibit
}

func (pictureRow) Chunks() int { return 1 }

func (r pictureRow) Words(int, int) string {
	var words []string
	for _, e := range r.exhibits {
		words = append(words, paint.Join("\n", e.title, e.label(), r.wordsFor(e)))
	}
	return strings.Join(words, "\n")
}

func (r pictureRow) Chunk(_, width int) (lines []string) {
	across := max(min((width+betweenPictures)/(narrowestColumn+betweenPictures), len(r.exhibits)), 1)
	width = max((width+betweenPictures)/across-betweenPictures, 1)
	for exhibits := range slices.Chunk(r.exhibits, across) {
		if len(lines) > 0 {
			lines = append(lines, "")
		}
		var columns [][]string
		for _, e := range exhibits {
			columns = append(columns, r.column(e, width))
		}
		lines = append(lines, beside(r.gallery.look, columns)...)
	}
	return lines
}

// beside gives each column the width of its widest line.
func beside(look *paint.Look, columns [][]string) (lines []string) {
	left := 0
	for _, column := range columns {
		widest := 0
		for y, line := range column {
			if y == len(lines) {
				lines = append(lines, "")
			}
			lines[y], widest = lines[y]+paint.Spaces(left-look.Width(lines[y]))+line, max(widest, look.Width(line))
		}
		left += widest + betweenPictures
	}
	return lines
}

func (r pictureRow) column(e exhibit, width int) []string {
	look := r.gallery.look
	above, below := paint.Bold.Wrap(e.title, width), look.Muted.Wrap(e.label(), width)
	below = append(below, paint.Plain.Wrap(r.wordsFor(e), width)...)
	return slices.Concat(above, r.gallery.draw(e.frame, image.Pt(width, r.rows(len(above)+len(below)))), below)
}

func (e exhibit) label() string { return visible.Line(paint.Join(" · ", e.Name, e.note)) }

func (r pictureRow) wordsFor(e exhibit) string {
	if r.gallery.isSharp() {
		return ""
	}
	return e.inWords
}

// rows is the room of a picture that has some lines of words.
func (r pictureRow) rows(words int) int {
	switch zoomed := r.gallery.Zoomed; {
	case r.wall == nil && zoomed:
		return mostPictureRows
	case r.wall == nil:
		return thumbnailRows
	case zoomed:
		return max(r.wall.rows-words, leastPictureRows)
	}
	return min(max(r.wall.rows-words, leastPictureRows), mostPictureRows)
}

func (g *Gallery) exhibitOf(p picture.Picture) exhibit {
	return exhibit{frame: g.newFrame(p), note: p.Caption}
}

// Thumbnails is a section of the pictures of an entry. It takes no line if there are none.
func (g *Gallery) Thumbnails(pictures []picture.Picture) scroll.Section {
	row := pictureRow{gallery: g}
	for _, p := range pictures {
		row.exhibits = append(row.exhibits, g.exhibitOf(p))
	}
	return row
}

// plotsOf returns a section for each of a cell's images.
func (g *Gallery) plotsOf(run *record.Run, on *wall) (sections []scroll.Section) {
	for _, output := range run.Outcome.Outputs {
		if len(output.PNG) == 0 {
			continue
		}
		path := locale.T("a plot that is not saved")
		if n := len(sections); n < len(run.Outcome.Plots) {
			path = run.Outcome.Plots[n]
		}
		sections = append(sections, scroll.Lazy(func() scroll.Section {
			return pictureRow{g, on, []exhibit{{frame: g.newFrame(picture.Of(path, output.PNG)), inWords: output.Caption}}}
		}))
	}
	return sections
}

// picturesAtAcceptance sets the picture that the human gave last beside the last screenshot. The others follow, two to a row.
func (g *Gallery) picturesAtAcceptance(e record.Evidence, on *wall) (rows [][]scroll.Section) {
	var given, built []exhibit
	for _, p := range e.References {
		given = append(given, g.exhibitOf(p))
		given[len(given)-1].title = locale.T("You showed")
	}
	for _, shot := range slices.Backward(e.Screenshots) {
		one := g.exhibitOf(shot.Picture)
		if one.title = locale.T("The result"); shot.Outdated {
			one.title = locale.T("The result, before the last change")
		}
		built = append(built, one)
	}
	first := min(len(given), 1)
	for pair := range slices.Chunk(slices.Concat(given[:first], built, given[first:]), 2) {
		rows = append(rows, []scroll.Section{scroll.Gap, pictureRow{g, on, pair}})
	}
	if len(given) > 0 && len(built) == 0 && len(e.Changes) > 0 {
		rows[0] = append(rows[0], hanging(g.look, "", locale.T("No screenshot of the result was taken."), g.look.Muted.Wrap))
	}
	return rows
}
