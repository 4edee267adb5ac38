package canvas

import (
	"image"
	"image/color"
	"image/draw"
	"slices"
	"strings"
	"testing"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

func TestFitKeepsTheShape(t *testing.T) {
	for _, c := range [][4]image.Point{
		{{640, 480}, {1, 2}, {80, 99}, {80, 30}}, {{640, 480}, {1, 2}, {80, 15}, {40, 15}}, {{640, 480}, {6, 9}, {80, 99}, {80, 40}},
		{{8, 8}, {1, 2}, {80, 24}, {8, 4}}, {{2000, 1}, {1, 2}, {999, 24}, {297, 1}}, {{0, 0}, {1, 2}, {0, 0}, {1, 1}},
	} {
		if got := Fit(c[0], c[1], c[2]); got != c[3] {
			t.Errorf("%v: got %v", c, got)
		}
	}
}

func TestAThinLineSurvivesOnWhite(t *testing.T) {
	plot := image.NewRGBA(image.Rect(0, 0, 400, 200))
	draw.Draw(plot, plot.Rect, image.White, image.Point{}, draw.Src)
	plot.Set(0, 0, color.Black) // as a page's header is
	for y := range 200 {
		plot.Set(205, y, color.Black)
	}
	lines := HalfBlocks(plot, image.Pt(40, 10))
	if len(lines) != 10 {
		t.Fatalf("%d lines", len(lines))
	}
	for _, line := range lines {
		screen := uv.NewScreenBuffer(40, 1)
		uv.NewStyledString(line).Draw(screen, screen.Bounds())
		paper, _, _, _ := screen.CellAt(39, 0).Style.Bg.RGBA()
		ink, _, _, _ := screen.CellAt(20, 0).Style.Bg.RGBA()
		if paper != 0xffff || ink > 0x8000 || ansi.StringWidth(line) != 40 || len(line) > 160 {
			t.Fatalf("paper %#x and ink %#x in %q", paper, ink, line)
		}
	}
}

func TestAPictureIsFoundWhereverItsLinesEndUp(t *testing.T) {
	left, right := Marked(3, slices.Repeat([]string{"aaaa"}, 5)), Marked(12, []string{"bb", "bb"})
	lines := []string{
		"│图 " + left[1] + " " + right[0], // scrolled by a row
		"│图 " + left[2] + " " + right[1],
		"an overlay",
		ansi.Truncate("│图 "+left[4], 6, ""),
	}
	want := []Place{
		{3, image.Pt(4, 9), image.Rect(4, 10, 8, 12)}, {12, image.Pt(9, 10), image.Rect(9, 10, 11, 12)}, {3, image.Pt(4, 9), image.Rect(4, 13, 6, 14)},
	}
	if got := Find(lines, 10, ansi.StringWidth); !slices.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	if got := strings.Join(lines, "\n"); got != "│图 aaaa bb\n│图 aaaa bb\nan overlay\n│图 aa" {
		t.Errorf("the screen is %q", got)
	}
}
