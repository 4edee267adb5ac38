// Package markdown draws a model's reply for a terminal, as it streams.
//
// Glamour draws prose, lists, quotes and tables, from a tree that a stricter
// parser than its own has read. Code is drawn here, a few lines at a time,
// and a closed Mermaid fence by package mermaid.
//
// Only markup is restyled: heading and list marks, fences, table rules, and
// the marks of emphasis and inline code. All else is shown as written, with its
// line breaks, and no escape from the text reaches the terminal. A document
// built piece by piece looks the same as one given its whole text.
//
// Limits keep any input responsive. A block is parsed 128 lines or 4 KB at a
// time, so the rest of a longer table is shown as written. A piece over 8 KB is
// plain text, and marks nested more than eight deep are left as they are. A table
// is drawn as a list if it has over 1,024 cells, or no room for its columns.
package markdown

import (
	"strings"

	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

// Document is a text, as a list of chunks that render independently. It belongs
// to one goroutine.
type Document struct {
	palette *styled.Palette
	text    string
	// settled has read the finished lines, and current also the unfinished one.
	settled, current splitter
	drawn            map[int]drawing
}

// drawing is the lines of a chunk as it once stood, at one width.
type drawing struct {
	of    chunk
	width int
	lines []string
}

// New returns an empty document.
func New(theme *themes.Theme) *Document {
	return &Document{palette: styled.For(theme), drawn: map[int]drawing{}}
}

// SetText replaces the text, and renders nothing. If text extends the previous
// text, only the addition is read, and finished chunks keep their lines.
func (d *Document) SetText(text string) {
	text = strings.TrimPrefix(text, "\ufeff")
	if text == d.text {
		return
	}
	if !strings.HasPrefix(text, d.text) {
		d.settled = splitter{}
		clear(d.drawn)
	}
	d.text = text
	d.settled.readFinished(text)
	d.current = d.settled
	if rest := text[d.current.offset:]; rest != "" {
		d.current.read(rest)
	}
}

// Chunks returns the number of chunks. As the text grows, chunks keep their
// indexes and the number never falls.
func (d *Document) Chunks() int { return d.current.count() }

// Chunk returns the lines of chunk i, each at most width cells wide and with
// its styles closed. There may be none. The caller must not change them.
func (d *Document) Chunk(i, width int) []string {
	c := d.current.chunk(i)
	if known, ok := d.drawn[i]; ok && known.of == c && known.width == width {
		return known.lines
	}
	var lines []styled.Line
	if c.spaced {
		lines = append(lines, nil)
	}
	lines = append(lines, d.draw(i, c, max(width, 1))...)
	d.drawn[i] = drawing{c, width, styled.Render(lines)}
	return d.drawn[i].lines
}

func (d *Document) draw(i int, c chunk, width int) []styled.Line {
	source := d.text[c.start:c.end]
	switch {
	case c.kind == fencedCode && c.fence.isDiagram():
		return d.drawDiagram(i, c, width)
	case c.kind == fenceHeader && c.fence.isDiagram() && !c.fence.startsItem():
		return nil // The next chunk shows it above the source, but not above a drawing.
	case c.kind == fenceHeader:
		return drawHeader(d.palette, c.fence.lead, c.fence.info, width)
	case source == "":
		return nil
	case c.kind == fencedCode:
		return d.drawFenced(i, c, width)
	case c.kind == verbatim || len(source) > largestChunk:
		return plain(source, width)
	}
	return styled.Indent(c.indent, width, func(width int) []styled.Line {
		return drawProse(d.palette, outdent(styled.Clean(source), strings.Repeat(" ", c.indent)), width)
	})
}

// Plain returns text verbatim: made visible, with tabs expanded, and wrapped
// with nothing dropped. A final newline adds no line.
func Plain(text string, width int) []string { return styled.Render(plain(text, width)) }

func plain(text string, width int) []styled.Line {
	var lines []styled.Line
	for line := range strings.Lines(styled.Clean(text)) {
		lines = append(lines, styled.Style{}.Text(strings.TrimSuffix(line, "\n")).WrapVerbatim(width)...)
	}
	return lines
}

// outdent removes from each line as much of margin as it starts with.
func outdent(text, margin string) string {
	if margin == "" {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		n := 0
		for n < min(len(line), len(margin)) && line[n] == margin[n] {
			n++
		}
		out.WriteString(line[n:])
	}
	return out.String()
}
