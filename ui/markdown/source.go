package markdown

import "strings"

// Words returns the text of chunk i without the commonest markup, for a search. It parses nothing.
func (d *Document) Words(i, _ int) string {
	c := d.current.chunk(i)
	source := d.text[c.start:c.end]
	switch {
	case c.kind == fenceHeader:
		return c.fence.info
	case c.kind != proseText || !strings.ContainsAny(source, "#*`"):
		return source
	}
	var words strings.Builder
	words.Grow(len(source))
	for line := range strings.Lines(source) {
		if title, isHeading := strings.CutPrefix(strings.TrimLeft(line, "#"), " "); isHeading {
			line = title
		}
		words.WriteString(withoutPairs(withoutPairs(line, "`"), "**"))
	}
	return words.String()
}

func withoutPairs(line, mark string) string {
	return strings.Replace(line, mark, "", strings.Count(line, mark)/2*2)
}

// Block is a fenced block of code.
type Block struct{ Info, Code string }

// Blocks returns the blocks of a text as it is drawn, each with its code as written, less the fence's indent.
func Blocks(text string) (blocks []Block) {
	d := &Document{}
	d.SetText(text)
	for i := 0; i < d.Chunks(); i++ {
		header := d.current.chunk(i)
		if header.kind != fenceHeader {
			continue
		}
		var code strings.Builder
		for ; i+1 < d.Chunks() && d.current.chunk(i+1).fence == header.fence; i++ {
			code.WriteString(d.code(d.current.chunk(i + 1)))
		}
		blocks = append(blocks, Block{header.fence.info, code.String()})
	}
	return blocks
}

// code is the text of a chunk within a fence.
func (d *Document) code(c chunk) string {
	margin := c.fence.lead
	if strings.TrimSpace(margin) != "" {
		margin = strings.Repeat(" ", c.fence.indent)
	}
	return outdent(d.text[c.start:c.end], margin)
}
