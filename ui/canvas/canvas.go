// Package canvas turns a picture into lines of cells, which scroll and clip like text. They are
// half-blocks, or blanks over which Bubble Tea draws the picture by the terminal's own protocol.
//
// Each line is marked, so that Find can tell where a picture has come to lie, and how much
// of it is in sight, whatever panes and overlays have done with the lines.
package canvas

import (
	"fmt"
	"image"
	"math"
	"slices"
	"strings"
)

// maxCells is how many rows or columns kitty's placeholders can number.
const maxCells = 297

// Fit returns the largest size in cells, within room, that keeps the shape of a picture.
// Its size and a cell's are in pixels. No pixel gets more than one column.
func Fit(size, cell, room image.Point) image.Point {
	across, down := float64(max(size.X, 1)), float64(max(size.Y, 1)*cell.X)/float64(cell.Y)
	scale := min(1, float64(min(room.X, maxCells))/across, float64(min(room.Y, maxCells))/down)
	return image.Pt(max(1, int(math.Round(across*scale))), max(1, int(math.Round(down*scale))))
}

// Marks are escapes that take no room. No other text on the screen has one, since escapes in it are made visible.
const markOpening, markClosing = "\x1b_picture ", "\x1b\\"

// rowEnd stands for the row in the mark that ends a line.
const rowEnd = -1

func mark(id, row int) string { return fmt.Sprint(markOpening, id, row, markClosing) }

// Marked sets each line of a picture between two marks.
func Marked(id int, lines []string) []string {
	marked := make([]string, len(lines))
	for row, line := range lines {
		marked[row] = mark(id, row) + line + mark(id, rowEnd)
	}
	return marked
}

// Place is where a picture lies, in cells.
type Place struct {
	ID     int
	Corner image.Point     // its top left, which may be out of sight
	Sight  image.Rectangle // the part that shows
}

// Find takes the marks out of a screen's lines, of which the first is row top. width measures text.
func Find(lines []string, top int, width func(string) int) (places []Place) {
	for i, line := range lines {
		if !strings.Contains(line, markOpening) {
			continue
		}
		var begun *Place
		pieces := strings.Split(line, markOpening)
		x, y := width(pieces[0]), top+i
		for n := 1; n < len(pieces); n++ {
			var id, row int
			numbers, rest, _ := strings.Cut(pieces[n], markClosing)
			_, _ = fmt.Sscan(numbers, &id, &row) // as Marked wrote them
			if row != rowEnd {
				begun = &Place{id, image.Pt(x, y-row), image.Rect(x, y, x, y+1)}
			} else if begun != nil {
				begun.Sight.Max.X = x
				places, begun = withRow(places, *begun), nil
			}
			pieces[n], x = rest, x+width(rest)
		}
		lines[i] = strings.Join(pieces, "")
	}
	return places
}

// withRow extends the place that ends just above a row, or else begins another.
func withRow(places []Place, row Place) []Place {
	if row.Sight.Empty() {
		return places
	}
	i := slices.IndexFunc(places, func(p Place) bool {
		return p.ID == row.ID && p.Corner == row.Corner && p.Sight.Max == image.Pt(row.Sight.Max.X, row.Sight.Min.Y)
	})
	if i < 0 {
		return append(places, row)
	}
	places[i].Sight.Max.Y++
	return places
}
