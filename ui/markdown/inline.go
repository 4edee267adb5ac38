package markdown

import (
	"strings"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"
)

func asWritten(text string) string { return text }

// addInline adds node, with its text passed through prepare. It takes along the
// text that follows on the same line, and returns the last node that it took.
func (p *page) addInline(parent, node ast.Node, prepare func(string) string) ast.Node {
	switch node := node.(type) {
	case *ast.Text:
		text, last := p.textFrom(node)
		for text != "" {
			before, address, after := cutAddress(text)
			p.addText(parent, prepare(before))
			if address != "" {
				link := add(parent, ast.NewLink())
				link.Destination = []byte("#") // Glamour then adds no address or hyperlink of its own.
				p.addText(link, prepare(address))
			}
			text = after
		}
		if endsLine(last) {
			p.breakLine(parent)
		}
		return last
	case *ast.CodeSpan:
		var code strings.Builder
		for part := node.FirstChild(); part != nil; part = part.NextSibling() {
			code.Write(part.(*ast.Text).Value(p.source))
		}
		p.addCode(parent, prepare(code.String()))
	case *ast.Emphasis:
		p.addInlines(add(parent, ast.NewEmphasis(node.Level)), node, prepare)
	case *extast.Strikethrough:
		// The marks stay, since not every terminal draws the line, and the words would then say the opposite.
		p.addText(parent, prepare("~~"))
		p.addInlines(add(parent, extast.NewStrikethrough()), node, prepare)
		p.addText(parent, prepare("~~"))
	}
	return node
}

// addInlines adds all that from holds.
func (p *page) addInlines(parent, from ast.Node, prepare func(string) string) {
	for node := from.FirstChild(); node != nil; node = node.NextSibling() {
		node = p.addInline(parent, node, prepare)
	}
}

// addCode keeps the line breaks within a code span.
func (p *page) addCode(parent ast.Node, code string) {
	span := add(parent, ast.NewCodeSpan())
	for line := range strings.Lines(code) {
		words, ends := strings.CutSuffix(line, "\n")
		p.addText(span, words)
		if ends {
			p.breakLine(span)
		}
	}
}

// textFrom joins the pieces into which the parser cut a run of text.
func (p *page) textFrom(first *ast.Text) (text string, last *ast.Text) {
	var joined strings.Builder
	for next := first; next != nil; next, _ = next.NextSibling().(*ast.Text) {
		last = next
		joined.Write(last.Value(p.source))
		if endsLine(last) {
			break
		}
	}
	if last.HardLineBreak() && p.source[last.Segment.Stop] == '\\' {
		joined.WriteByte('\\') // It ends a Windows folder or continues a command.
	}
	return joined.String(), last
}

func endsLine(text *ast.Text) bool { return text.SoftLineBreak() || text.HardLineBreak() }

// cutAddress splits text around its first web address.
func cutAddress(text string) (before, address, after string) {
	start := strings.Index(text, "://")
	if start < 0 {
		return text, "", ""
	}
	length := strings.IndexFunc(text[start:]+" ", func(r rune) bool {
		return r >= utf8.RuneSelf || strings.ContainsRune(" \n\"'<>)]", r)
	})
	end := len(strings.TrimRight(text[:start+length], ".,;:!?"))
	start = len(strings.TrimRight(text[:start], "abcdefghijklmnopqrstuvwxyz"))
	return text[:start], text[start:end], text[end:]
}
