package main

import (
	"fmt"
	"html"
	"image/color"
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
)

// Sizes are in pixels. A cell is as wide as a letter of the usual monospace fonts at this size.
const (
	fontSize, cellWidth, cellHeight, baseline = 15, 9, 20, 15
	margin, titleBar                          = 16, 40

	background, foreground = "#1b1e26", "#dcdfe7"
)

// strokes are drawn from a cell's corner, since a font's own would leave gaps between rows.
var strokes = map[string]string{
	"─": "m0 10.5h9", "│": "m4.5 0v20", "╶": "m4.5 10.5h4.5", "╴": "m0 10.5h4.5",
	"╭": "m9 10.5q-4.5 0-4.5 4.5v5", "╮": "m0 10.5q4.5 0 4.5 4.5v5",
	"╰": "m9 10.5q-4.5 0-4.5-4.5v-6", "╯": "m0 10.5q4.5 0 4.5-4.5v-6",
	"━": "m0 10h9m-9 1h9", "┃": "m4 0v20m1-20v20",
	"┏": "m9 10h-5v10m1 0v-9h4", "┓": "m0 10h5v10m-1 0v-9h-4",
	"┗": "m9 11h-5v-11m1 0v10h4", "┛": "m0 11h5v-11m-1 0v10h-4",
}

// drawSVG draws a terminal window around a screen, given as lines with colours.
func drawSVG(screen string, cols, rows int) string {
	width, height := cols*cellWidth+2*margin, rows*cellHeight+titleBar+margin
	cells := uv.NewScreenBuffer(cols, rows)
	uv.NewStyledString(screen).Draw(cells, cells.Bounds())
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" width="%[1]d" height="%[2]d" font-size="%d"`+
		` font-family="Menlo,'DejaVu Sans Mono','Liberation Mono',Consolas,monospace">`+"\n", width, height, fontSize)
	fmt.Fprintf(&svg, `<rect width="100%%" height="100%%" rx="10" fill="%s"/>`+"\n", background)
	for i, fill := range []string{"#f58590", "#e8c16f", "#8fd18a"} {
		fmt.Fprintf(&svg, `<circle cx="%d" cy="%d" r="6" fill="%s"/>`, margin+8+20*i, titleBar/2, fill)
	}
	fmt.Fprintf(&svg, `<text x="50%%" y="25" text-anchor="middle" font-size="13" fill="#9ba2b6">teamtui demo</text>`+"\n")
	for row := range rows {
		line, y := cells.Line(row), titleBar+row*cellHeight
		eachRun(line, func(a, b uv.Cell) bool { return hex(a.Style.Bg, "") == hex(b.Style.Bg, "") }, func(x int, run uv.Line) {
			if fill := hex(run[0].Style.Bg, ""); fill != "" {
				fmt.Fprintf(&svg, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s" shape-rendering="crispEdges"/>`, x, y, len(run)*cellWidth, cellHeight, fill)
			}
		})
		eachRun(line, flowsInto, func(x int, run uv.Line) { svg.WriteString(drawRun(x, y, run)) })
		svg.WriteString("\n")
	}
	return svg.String() + "</svg>\n"
}

func eachRun(line uv.Line, together func(a, b uv.Cell) bool, draw func(x int, run uv.Line)) {
	for start, end := 0, 1; start < len(line); start, end = end, end+1 {
		for end < len(line) && together(line[start], line[end]) {
			end++
		}
		draw(margin+start*cellWidth, line[start:end])
	}
}

// flowsInto joins only ASCII words and strokes: any other letter may come from a font of another width.
func flowsInto(a, b uv.Cell) bool {
	inWord := func(c uv.Cell) bool { return len(c.Content) == 1 && c.Content != " " }
	return a.Style.Equal(&b.Style) && (inWord(a) && inWord(b) || strokes[a.Content] != "" && strokes[b.Content] != "")
}

func drawRun(x, y int, run uv.Line) string {
	style, ink := run[0].Style, hex(run[0].Style.Fg, foreground)
	var text, path, looks string
	for i, cell := range run {
		text += cell.Content
		path += fmt.Sprintf("M%d %d%s", x+i*cellWidth, y, strokes[cell.Content])
	}
	switch {
	case strings.TrimSpace(text) == "":
		return ""
	case strokes[run[0].Content] != "":
		return fmt.Sprintf(`<path d="%s" fill="none" stroke="%s"/>`, path, ink)
	case style.Attrs&uv.AttrBold != 0:
		looks = ` font-weight="bold"`
	case style.Attrs&uv.AttrItalic != 0:
		looks = ` font-style="italic"`
	}
	if len(run) > 1 {
		looks += fmt.Sprintf(` textLength="%d"`, len(run)*cellWidth)
	}
	return fmt.Sprintf(`<text x="%d" y="%d" fill="%s"%s>%s</text>`, x, y+baseline, ink, looks, html.EscapeString(text))
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
