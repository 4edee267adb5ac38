package markdown

import (
	"bytes"
	"cmp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"teamtui/internal/prose"
	"teamtui/ui/markdown/styled"
)

// addBlocks adds the blocks that from holds.
func (p *page) addBlocks(parent, from ast.Node) {
	for node := from.FirstChild(); node != nil; node = node.NextSibling() {
		p.addGapBefore(parent, node)
		p.addBlock(parent, node, 0)
	}
}

// addBlock indents the later lines of a paragraph by hang.
func (p *page) addBlock(parent, node ast.Node, hang int) {
	switch node := node.(type) {
	case *ast.Heading:
		if !node.HasChildren() {
			p.addApart(parent, p.Muted.Text(p.restOfLine(node.Pos())).Wrap)
			return
		}
		p.addLines(add(parent, ast.NewHeading(node.Level)), node, 0)
	case *ast.Blockquote:
		quote := add(parent, ast.NewBlockquote())
		if !node.HasChildren() {
			p.addEmptyLine(quote)
		}
		p.addBlocks(quote, node)
	case *ast.List:
		p.addBlocks(parent, node)
	case *ast.ListItem:
		p.addItem(parent, node)
	case *ast.ThematicBreak:
		p.addApart(parent, func(width int) []styled.Line { return []styled.Line{p.Border.Text(strings.Repeat("─", width))} })
	case *ast.FencedCodeBlock:
		p.addApart(parent, func(width int) []styled.Line { return drawQuotedFence(p.Palette, node, p.source, width) })
	case *ast.CodeBlock:
		p.addApart(parent, func(width int) []styled.Line { return drawIndentedCode(node, p.source, width) })
	case *extast.Table:
		p.addApart(parent, func(width int) []styled.Line { return drawTable(p.Palette, node, p.source, width) })
	default:
		p.addLines(add(parent, ast.NewTextBlock()), node, hang)
	}
}

// addApart keeps a line for a block that can be drawn only once its room is known.
func (p *page) addApart(parent ast.Node, draw func(width int) []styled.Line) {
	block := add(parent, ast.NewTextBlock())
	p.startLine(block, func(_ styled.Line, width int) []styled.Line { return draw(width) })
	p.addText(block, "\n")
}

func (p *page) addEmptyLine(parent ast.Node) {
	p.addApart(parent, func(int) []styled.Line { return nil })
}

// addLines keeps each line's indent, which matters in tracebacks and unfenced code.
func (p *page) addLines(block, node ast.Node, hang int) {
	column := func(line int) int {
		start := node.Lines().At(line).Start
		return start - p.startOfLine(start)
	}
	p.indents = nil
	for line := 1; line < node.Lines().Len(); line++ {
		p.indents = append(p.indents, hang+max(column(line)-column(0), 0))
	}
	p.startLine(block, styled.Line.Wrap)
	p.addInlines(block, node, asWritten)
	p.addText(block, "\n")
}

// breakLine goes on to the next line of a paragraph.
func (p *page) breakLine(parent ast.Node) {
	if len(p.indents) == 0 {
		return
	}
	indent := p.indents[0]
	p.indents = p.indents[1:]
	p.addText(parent, "\n")
	p.startLine(parent, func(drawn styled.Line, width int) []styled.Line { return styled.Indent(indent, width, drawn.Wrap) })
}

// addItem makes a list of each item, since Glamour would count on from the first one's number.
func (p *page) addItem(parent ast.Node, item *ast.ListItem) {
	mark, _, _ := strings.Cut(p.restOfLine(item.Pos()), " ")
	list := add(parent, ast.NewList('-'))
	body, hang := p.addMark(list, mark, checkBoxOf(item))
	p.levelIndent = cmp.Or(p.levelIndent, len(mark)+1)
	rest := item.FirstChild()
	if rest == nil || prose.IsContainer(rest) {
		p.addEmptyLine(body)
	} else {
		p.addBlock(body, rest, hang)
		rest = rest.NextSibling()
	}
	for ; rest != nil; rest = rest.NextSibling() {
		p.addGapBefore(list, rest)
		if rest.Kind() == ast.KindList {
			p.addBlock(list, rest, 0)
		} else {
			p.addBlock(add(list, ast.NewList('-')), rest, 0) // Glamour indents only a list within a list.
		}
	}
}

// addMark starts an item, and returns where its text goes and the width before that.
// A mark that Glamour has no style for stays as written: a plus may belong to a diff.
func (p *page) addMark(list *ast.List, mark string, box *extast.TaskCheckBox) (body ast.Node, width int) {
	number, _ := strconv.Atoi(strings.TrimSuffix(mark, "."))
	isBullet := mark == "-" || mark == "*"
	isNumber := mark == strconv.Itoa(number)+"."
	var item ast.Node = list
	width = len(mark) + 1
	switch {
	case box != nil:
		// Glamour draws the box in place of the mark, which would lose a number.
		if isBullet {
			width = 0
		} else {
			p.addText(list, mark+" ")
		}
		width += len("[ ] ")
		item = add(list, ast.NewListItem(0))
		add(add(item, ast.NewTextBlock()), extast.NewTaskCheckBox(box.IsChecked))
	case isNumber:
		list.Marker, list.Start = '.', number
		item = add(list, ast.NewListItem(0))
	case isBullet:
		item = add(list, ast.NewListItem(0))
	default:
		p.addText(list, mark+" ")
	}
	return add(item, ast.NewTextBlock()), width
}

func checkBoxOf(item *ast.ListItem) *extast.TaskCheckBox {
	if !item.HasChildren() {
		return nil
	}
	box, _ := item.FirstChild().FirstChild().(*extast.TaskCheckBox)
	return box
}

// addGapBefore keeps an empty line within a quote. Any other ends the chunk.
func (p *page) addGapBefore(parent, node ast.Node) {
	end := p.startOfLine(node.Pos()) - 1
	if node.PreviousSibling() == nil || end <= 0 {
		return
	}
	if len(bytes.Trim(p.source[p.startOfLine(end):end], "> ")) == 0 {
		p.addEmptyLine(parent)
	}
}

func (p *page) startOfLine(offset int) int {
	return bytes.LastIndexByte(p.source[:max(offset, 0)], '\n') + 1
}

func (p *page) restOfLine(offset int) string {
	line, _, _ := bytes.Cut(p.source[offset:], []byte("\n"))
	return strings.TrimSpace(string(line))
}
