package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"teamtui/internal/locale"
	"teamtui/themes"
	"teamtui/ui/markdown/styled"
	"teamtui/ui/markdown/syntax"
)

// fence is what the chunks of one code block share.
type fence struct {
	lead, marks, info string // its first line; lead is an indent or a list mark
	indent            int
	firstChunk        int
	highlighters      []syntax.Highlighter // for each chunk's start, as far as needed yet
}

func newFence(lead, marks, info string, firstChunk int) *fence {
	return &fence{
		lead: strings.Clone(lead), marks: strings.Clone(marks), info: strings.Clone(info),
		indent: len(styled.Clean(lead)), firstChunk: firstChunk,
	}
}

// highlighterFor reads an info string such as "python", "text path=a.py" or "a.py".
func highlighterFor(p *styled.Palette, info string) syntax.Highlighter {
	language, _, _ := strings.Cut(info, " ")
	language, file, found := strings.Cut(language, ":")
	if !found {
		file = language
	}
	if _, path, found := strings.Cut(info, "path="); found {
		file = strings.Trim(path, `"'`)
	}
	return syntax.New(p, language, file)
}

func (d *Document) drawFenced(i int, c chunk, width int) []styled.Line {
	f := c.fence
	if f.highlighters == nil {
		f.highlighters = append(f.highlighters, highlighterFor(d.palette, f.info))
	}
	for n := len(f.highlighters) - 1; f.firstChunk+n < i; n++ {
		earlier := d.current.chunk(f.firstChunk + n)
		f.highlighters = append(f.highlighters, f.highlighters[n].After(d.text[earlier.start:earlier.end]))
	}
	code := f.highlighters[i-f.firstChunk].Lines(styled.Clean(d.code(c)))
	return styled.Indent(f.indent, width, func(width int) []styled.Line {
		return drawCode(d.palette, code, width)
	})
}

func drawHeader(p *styled.Palette, lead, info string, width int) []styled.Line {
	lead = styled.Clean(lead)
	mark := strings.TrimSpace(lead)
	if mark == "" && info == "" {
		return nil
	}
	header := func(width int) []styled.Line {
		return styled.Hang(p.Border.Text("╭ "), p.Border.Text("┆ "), width, p.Muted.Text(styled.Clean(locale.Fence(info))).Wrap)
	}
	if mark == "" {
		return styled.Indent(len(lead), width, header)
	}
	return styled.Indent(len(lead)-len(mark)-1, width, func(width int) []styled.Line {
		p, document := &page{Palette: p}, ast.NewDocument()
		item, _ := p.addMark(add(document, ast.NewList('-')), mark, nil)
		p.addApart(item, header)
		return p.draw(document, width)
	})
}

// drawCode sets code beside a rule, which is dotted where a line continues.
func drawCode(p *styled.Palette, code []styled.Line, width int) []styled.Line {
	var lines []styled.Line
	for _, line := range code {
		lines = append(lines, styled.Hang(p.Border.Text("│ "), p.Border.Text("┆ "), width, line.WrapVerbatim)...)
	}
	return lines
}

// Code returns code in a language's colours beside a rule, wrapped with nothing dropped.
func Code(theme *themes.Theme, language, code string, width int) []string {
	p := styled.For(theme)
	return styled.Render(drawCode(p, highlighterFor(p, language).Lines(styled.Clean(code)), width))
}

// drawQuotedFence draws a code block within a quote, which is never split.
func drawQuotedFence(p *styled.Palette, node *ast.FencedCodeBlock, source []byte, width int) []styled.Line {
	info := ""
	if node.Info != nil {
		info = string(node.Info.Value(source))
	}
	code := highlighterFor(p, info).Lines(string(node.Lines().Value(source)))
	return slices.Concat(drawHeader(p, "", info, width), drawCode(p, code, width))
}

func drawIndentedCode(node *ast.CodeBlock, source []byte, width int) []styled.Line {
	return styled.Indent(codeIndent, width, func(width int) []styled.Line {
		return plain(string(node.Lines().Value(source)), width)
	})
}
