package markdown

import (
	"bytes"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"teamtui/ui/markdown/styled"
)

// painter draws the syntax tree of one chunk.
type painter struct {
	*styled.Palette
	source []byte
}

func drawProse(palette *styled.Palette, source string, width int) []styled.Line {
	p := painter{palette, []byte(source)}
	return p.children(proseParser().Parse(text.NewReader(p.source)), width)
}

func (p painter) children(parent ast.Node, width int) []styled.Line {
	var lines []styled.Line
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if len(lines) > 0 && p.followsEmptyLine(node) {
			lines = append(lines, nil)
		}
		lines = append(lines, p.block(node, width)...)
	}
	return lines
}

// followsEmptyLine finds the gaps within a quote. Other gaps end the chunk.
func (p painter) followsEmptyLine(node ast.Node) bool {
	end := p.lineStart(node.Pos()) - 1
	return end > 0 && len(bytes.Trim(p.source[p.lineStart(end):end], "> ")) == 0
}

func (p painter) lineStart(offset int) int {
	return bytes.LastIndexByte(p.source[:max(offset, 0)], '\n') + 1
}

func (p painter) restOfLine(offset int) string {
	line, _, _ := bytes.Cut(p.source[offset:], []byte("\n"))
	return strings.TrimSpace(string(line))
}

func (p painter) block(node ast.Node, width int) []styled.Line {
	children := func(width int) []styled.Line { return p.children(node, width) }
	switch node := node.(type) {
	case *ast.Heading:
		return p.heading(node, width)
	case *ast.ThematicBreak:
		return []styled.Line{p.Border.Text(strings.Repeat("─", width))}
	case *ast.Blockquote:
		bar := p.Accent.Text("▎ ")
		return styled.Hang(bar, bar, width, children)
	case *ast.List:
		return children(width)
	case *ast.ListItem:
		mark, _, _ := strings.Cut(p.restOfLine(node.Pos()), " ")
		return drawItem(p.Palette, mark, node.Offset, width, children)
	case *ast.FencedCodeBlock:
		info := ""
		if node.Info != nil {
			info = string(node.Info.Value(p.source))
		}
		return drawQuotedFence(p.Palette, info, string(node.Lines().Value(p.source)), width)
	case *ast.CodeBlock:
		return styled.Indent(codeIndent, width, func(width int) []styled.Line {
			return plain(string(node.Lines().Value(p.source)), width)
		})
	case *extast.Table:
		return p.table(node, width)
	}
	return p.paragraph(node, width)
}

func (p painter) heading(node *ast.Heading, width int) []styled.Line {
	style := styled.Style{Bold: true}
	switch node.Level {
	case 1:
		style = p.Title
	case 2:
		style = p.Heading
	}
	if !node.HasChildren() {
		return p.Muted.Text(p.restOfLine(node.Pos())).Wrap(width)
	}
	return p.inline(nil, node, style)[0].Wrap(width)
}

// drawItem starts the body in the column where the source has it, so that the
// chunks of one list line up. Numbers stay as written, and so does a plus,
// which may belong to a diff.
func drawItem(p *styled.Palette, mark string, column, width int, body func(int) []styled.Line) []styled.Line {
	indent := column - len(mark) - 1
	if mark == "-" || mark == "*" {
		mark = "•"
	}
	first := p.Accent.Text(mark + " ")
	return styled.Indent(indent, width, func(width int) []styled.Line {
		return styled.Hang(first, styled.Spaces(first.Width()), width, body)
	})
}

// paragraph keeps each line's indent, which matters in tracebacks and unfenced code.
func (p painter) paragraph(node ast.Node, width int) []styled.Line {
	column := func(line int) int {
		start := node.Lines().At(min(line, node.Lines().Len()-1)).Start
		return start - p.lineStart(start)
	}
	var lines [][]styled.Line
	for i, line := range p.inline(nil, node, styled.Style{}) {
		lines = append(lines, styled.Indent(column(i)-column(0), width, line.Wrap))
	}
	return slices.Concat(lines...)
}
