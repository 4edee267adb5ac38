package markdown

import (
	"slices"
	"strings"

	"teamtui/ui/markdown/styled"
	"teamtui/ui/mermaid"
)

// drawDiagram draws a Mermaid fence once it is closed, and until then its source.
// All of it is one chunk, so that no earlier chunk changes when it closes.
func (d *Document) drawDiagram(i int, c chunk, width int) []styled.Line {
	f, p := c.fence, d.palette
	var source []styled.Line
	if i == f.firstChunk && !f.startsItem() {
		source = drawHeader(p, f.lead, f.info, width)
	}
	if !c.closed {
		return append(source, d.drawFenced(i, c, width)...)
	}
	whole := c
	whole.start = d.current.chunk(f.firstChunk).start
	var err error
	drawn := styled.Indent(f.indent, width, func(width int) []styled.Line {
		var drawing mermaid.Drawing
		if drawing, err = mermaid.Draw(d.code(whole), width); err != nil {
			return wrapIfAny(p.Muted, mermaid.Explain(err), width)
		}
		return slices.Concat(wrapIfAny(styled.Style{Bold: true}, drawing.Title, width), drawing.Lines(p), wrapIfAny(p.Muted, drawing.Remark(), width))
	})
	if err != nil {
		return slices.Concat(source, d.drawFenced(i, c, width), drawn)
	}
	return drawn
}

func wrapIfAny(style styled.Style, text string, width int) []styled.Line {
	if text == "" {
		return nil
	}
	return style.Text(text).Wrap(width)
}

func (f *fence) isDiagram() bool { return mermaid.IsFence(f.info) }

// startsItem reports whether the fence's first line has a list mark, which must be shown in any case.
func (f *fence) startsItem() bool { return strings.TrimSpace(f.lead) != "" }
