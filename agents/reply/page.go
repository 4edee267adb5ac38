package reply

import (
	"strings"

	"teamtui/internal/lazy"
)

// page is a text as lines. A line keeps its carriage return, because inside a
// block that can be part of a file.
type page struct{ lines []string }

func newPage(text string) page {
	return page{strings.Split(strings.TrimPrefix(text, "\ufeff"), "\n")}
}

// text is line i without the space around it, or "" outside the page.
func (p page) text(i int) string {
	if i < 0 || i >= len(p.lines) {
		return ""
	}
	return strings.TrimSpace(p.lines[i])
}

// above is the nearest line above i that is not blank, or -1.
func (p page) above(i int) int {
	for i--; i >= 0 && p.text(i) == ""; {
		i--
	}
	return i
}

// below is the nearest line below i that is not blank, or the number of lines.
func (p page) below(i int) int {
	for i++; i < len(p.lines) && p.text(i) == ""; {
		i++
	}
	return i
}

// body is the lines within a block's fences. One without fences has none.
func (p page) body(b block) string {
	if b.fence.size == 0 {
		return ""
	}
	return p.join(b.open+1, b.close, b.fence.indent)
}

// join returns the lines from up to to, each with a line end. They lose their
// carriage returns if the line that introduces them has one, and their margin
// if all of them have it.
func (p page) join(from, to, margin int) string {
	lines := p.lines[from:to]
	for _, line := range lines {
		if !isBlank(line) && indentOf(line) < margin {
			margin = 0
		}
	}
	crlf := strings.HasSuffix(p.lines[from-1], "\r")
	var out strings.Builder
	for _, line := range lines {
		if crlf {
			line = strings.TrimSuffix(line, "\r")
		}
		out.WriteString(line[min(margin, indentOf(line)):])
		out.WriteByte('\n')
	}
	return out.String()
}

func isBlank(s string) bool { return strings.TrimSpace(s) == "" }

func indentOf(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }

var listMarker = lazy.Regexp(`^[ \t]*(?:[-*+•][ \t]+|\d{1,3}[.)][ \t]+|\d{1,3}[、）．][ \t]*|[(（]\d{1,3}[)）][ \t]*)`)

// fence is a line of three or more backticks or tildes.
type fence struct {
	char   byte
	size   int
	indent int
	info   string
}

func (p page) fenceAt(i int) (fence, bool) {
	if i >= len(p.lines) {
		return fence{}, false
	}
	line := p.lines[i]
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") {
		return fence{}, false
	}
	indent := max(indentOf(line), len(listMarker().FindString(line)))
	rest := line[indent:]
	info := strings.TrimLeft(rest, rest[:1])
	f := fence{rest[0], len(rest) - len(info), indent, strings.TrimSpace(info)}
	return f, (f.char == '`' || f.char == '~') && f.size >= 3 && !strings.Contains(info, rest[:3])
}

// rivals reports whether g is strong enough, and far enough left, to close f.
func (f fence) rivals(g fence) bool {
	return g.char == f.char && g.size >= f.size && g.indent <= f.indent+1
}

// headingLevel is the number of hashes that open a heading, or 0.
func headingLevel(line string) int {
	title := strings.TrimLeft(line, "#")
	if level := len(line) - len(title); level <= 6 && indentOf(title) > 0 {
		return level
	}
	return 0
}

// wrapper returns the fence lines of a markdown block that holds the whole page.
func (p page) wrapper() (open, end int, ok bool) {
	open, end = p.below(-1), p.above(len(p.lines))
	outer, ok := p.fenceAt(open)
	if !ok || !isMarkdown(strings.ToLower(outer.info)) {
		return 0, 0, false
	}
	nested := false
	for i := open + 1; i <= end; i++ {
		if f, ok := p.fenceAt(i); ok && outer.rivals(f) {
			if i == end {
				return open, end, f.info == ""
			}
			if nested && f.info != "" {
				break
			}
			nested = !nested
		}
	}
	return 0, 0, false
}

// fenced tells, for each line, whether it belongs to a block.
func (p page) fenced() []bool {
	inside := make([]bool, len(p.lines))
	for _, b := range p.blocks() {
		for i := b.open; i <= b.last; i++ {
			inside[i] = true
		}
	}
	return inside
}
