package markdown

import (
	"slices"
	"strings"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/text"

	"teamtui/internal/prose"
	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

// These pass through Glamour with the text, and are taken out afterwards. None
// can come from the text itself, where styled.Clean has made them visible.
const (
	lineStart = "\u2060" // ends the margin of a line, and starts a row of a table
	guard     = "\u200b" // follows & and \, which Glamour would read as escapes
	mayBreak  = "\u2028" // a space of no width, between Chinese characters
	filler    = "\uffa0" // fills a cell for Glamour, where the terminal draws an emoji wider
	padding   = "\u2061" // becomes a space, where the terminal draws one narrower
)

var (
	addGuards     = strings.NewReplacer("&", "&"+guard, `\`, `\`+guard)
	removeSignals = strings.NewReplacer(lineStart, "", guard, "", mayBreak, "", filler, "", padding, " ")
)

var proseParser = sync.OnceValue(func() parser.Parser { return prose.NewParser() })

// A page is a tree for Glamour to draw, made from the tree that the parser read.
//
// Glamour's own wrapping breaks only at spaces, and starts an item's second line
// under its bullet. So it draws each line at full length, and a layout then fits
// the line to the room beside its margin.
type page struct {
	*styled.Palette
	source  []byte   // what the parser read
	words   []byte   // what the page's own text nodes point into
	layouts []layout // one for each lineStart, in order

	indents     []int // of the lines that are still to come in a paragraph
	levelIndent int   // of what an item holds: the width of the first item's mark
}

type layout func(drawn styled.Line, width int) []styled.Line

func drawProse(palette *styled.Palette, source string, width int) []styled.Line {
	p, document := &page{Palette: palette, source: []byte(source)}, ast.NewDocument()
	p.addBlocks(document, proseParser().Parse(text.NewReader(p.source)))
	return p.draw(document, width)
}

// addText appends a node that Glamour shows as written.
func (p *page) addText(parent ast.Node, words string) {
	start := len(p.words)
	p.words = append(p.words, addGuards.Replace(words)...)
	add(parent, ast.NewTextSegment(text.NewSegment(start, len(p.words))))
}

// startLine ends a line's margin, and says how to lay out what follows it.
func (p *page) startLine(parent ast.Node, fit layout) {
	p.addText(parent, lineStart)
	p.layouts = append(p.layouts, fit)
}

func add[Node ast.Node](parent ast.Node, child Node) Node {
	parent.AppendChild(parent, child)
	return child
}

// render has Glamour draw a document. At a width of 0 it wraps nothing.
func (p *page) render(document *ast.Document, width int) []styled.Line {
	options := glamour.Options{Styles: p.Glamour, WordWrap: width, InlineTableLinks: true}
	options.Styles.List.LevelIndent = uint(p.levelIndent)
	drawer := glamour.NewRenderer(options)
	var out strings.Builder
	// Only a writer, a template or an image can fail, and a Builder does not.
	_ = renderer.NewRenderer(renderer.WithNodeRenderers(prose.InOrder(drawer)...)).Render(&out, p.words, document)
	return styled.Parse(out.String())
}

func (p *page) draw(document *ast.Document, width int) (lines []styled.Line) {
	layouts := p.layouts
	for _, line := range p.render(document, 0) {
		margin, drawn, found := line.Cut(lineStart)
		if !found {
			continue // Glamour's own spacing: the source says where the empty lines are.
		}
		fit := layouts[0]
		layouts = layouts[1:]
		lines = append(lines, styled.Hang(margin.Over(p.Accent), p.below(margin), width, func(width int) []styled.Line {
			return fit(withoutSignals(drawn), width)
		})...)
	}
	return lines
}

// below returns the margin for the rest of a wrapped line: the bars of its quotes, and no other mark.
func (p *page) below(margin styled.Line) styled.Line {
	return p.Accent.Text(strings.Map(func(r rune) rune {
		if r == themes.QuoteBar {
			return r
		}
		return ' '
	}, margin.String()))
}

func withoutSignals(line styled.Line) styled.Line {
	line = slices.Clone(line)
	for i := range line {
		line[i].Text = removeSignals.Replace(line[i].Text)
	}
	return line
}
