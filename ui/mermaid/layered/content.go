package layered

import (
	"image"

	"teamtui/ui/mermaid/canvas"
)

const hangingIndent = "  "

// content is a box's text, wrapped.
type content struct {
	label    []string
	sections [][]string
}

func contentOf(node *Node, wrap int) content {
	c := content{label: canvas.Wrap(node.Label, wrap)}
	for _, section := range node.Sections {
		var lines []string
		for _, entry := range section {
			if canvas.Width(entry) <= wrap {
				lines = append(lines, entry)
				continue
			}
			indent := ""
			for _, line := range canvas.Wrap(entry, wrap-len(hangingIndent)) {
				lines, indent = append(lines, indent+line), hangingIndent
			}
		}
		if len(lines) > 0 {
			c.sections = append(c.sections, lines)
		}
	}
	return c
}

// size includes the outline.
func (c content) size() image.Point {
	size := image.Pt(max(canvas.Width(c.label...), 1), max(len(c.label), 1))
	for _, lines := range c.sections {
		size = image.Pt(max(size.X, canvas.Width(lines...)), size.Y+1+len(lines))
	}
	return size.Add(image.Pt(4, 2))
}

func (c content) paint(picture *canvas.Canvas, r image.Rectangle, labelInk canvas.Ink) {
	y := r.Min.Y + 1 + (r.Dy()-c.size().Y)/2
	for _, line := range c.label {
		picture.Write(image.Pt(r.Min.X+(r.Dx()-canvas.Width(line))/2, y), line, labelInk)
		y++
	}
	for _, lines := range c.sections {
		picture.Rule(r, y, "─", canvas.BoxLine)
		for i, line := range lines {
			picture.Write(image.Pt(r.Min.X+2, y+1+i), line, canvas.Text)
		}
		y += 1 + len(lines)
	}
}
