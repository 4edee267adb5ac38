package markdown

import (
	"strings"

	"github.com/yuin/goldmark/ast"
	extast "github.com/yuin/goldmark/extension/ast"

	"teamtui/ui/markdown/styled"
)

// inline appends the text within parent to lines.
func (p painter) inline(lines []styled.Line, parent ast.Node, style styled.Style) []styled.Line {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			lines = p.text(lines, node, style)
		case *ast.CodeSpan:
			lines = p.inline(lines, node, style.With(p.Code))
		case *ast.Emphasis:
			lines = p.inline(lines, node, style.With(styled.Style{Italic: node.Level == 1, Bold: node.Level == 2}))
		case *extast.Strikethrough:
			lines = p.inline(lines, node, style.With(styled.Style{Strike: true}))
		case *extast.TaskCheckBox:
			if node.IsChecked {
				lines = styled.Append(lines, "[✓] ", p.Success)
			} else {
				lines = styled.Append(lines, "[ ] ", p.Muted)
			}
		}
	}
	return lines
}

func (p painter) text(lines []styled.Line, node *ast.Text, style styled.Style) []styled.Line {
	text := string(node.Value(p.source))
	if node.HardLineBreak() && p.source[node.Segment.Stop] == '\\' {
		text += `\` // It ends a Windows folder or continues a command.
	}
	if node.HardLineBreak() || node.SoftLineBreak() {
		text += "\n"
	}
	for text != "" {
		before, address, after := cutAddress(text)
		lines = styled.Append(lines, before, style)
		lines = styled.Append(lines, address, style.With(p.Link))
		text = after
	}
	return lines
}

// cutAddress splits text around its first web address.
func cutAddress(text string) (before, address, after string) {
	start := strings.Index(text, "://")
	if start < 0 {
		return text, "", ""
	}
	length := strings.IndexFunc(text[start:]+" ", func(r rune) bool {
		return !isASCII(r) || strings.ContainsRune(" \n\"'<>)]", r)
	})
	end := len(strings.TrimRight(text[:start+length], ".,;:!?"))
	start = len(strings.TrimRight(text[:start], "abcdefghijklmnopqrstuvwxyz"))
	return text[:start], text[start:end], text[end:]
}
