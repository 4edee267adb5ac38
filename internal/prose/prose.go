// Package prose reads markdown as models write it, for the screen and for web pages.
// It takes only what is surely markup as markup, so that no text is lost or hidden.
package prose

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

const deepestNesting = 8

// NewParser leaves out the parsers that would consume text: HTML, links and
// their definitions, underlined headings and underscore emphasis.
func NewParser(moreInlines ...any) parser.Parser {
	inlines := []any{extension.NewTaskCheckBoxParser(), parser.NewCodeSpanParser(), emphasisParser{}}
	return parser.NewParser(
		parser.WithBlockParsers(InOrder(
			parser.NewThematicBreakParser(),
			container{parser.NewListParser()},
			parser.NewListItemParser(),
			parser.NewCodeBlockParser(),
			parser.NewATXHeadingParser(),
			parser.NewFencedCodeBlockParser(),
			container{parser.NewBlockquoteParser()},
			parser.NewParagraphParser(),
		)...),
		parser.WithInlineParsers(InOrder(append(inlines, moreInlines...)...)...),
		parser.WithParagraphTransformers(InOrder(extension.NewTableParagraphTransformer())...),
		parser.WithASTTransformers(InOrder(extension.NewTableASTTransformer())...),
	)
}

// Surplus returns what follows a row's last cell: the cells for which its table has no column, and which the parser drops.
func Surplus(cell ast.Node, source []byte) string {
	if cell.NextSibling() != nil || cell.Lines().Len() == 0 {
		return ""
	}
	rest, _, _ := bytes.Cut(source[cell.Lines().At(0).Stop:], []byte("\n"))
	return strings.TrimRight(strings.TrimSpace(string(rest)), "| ")
}

// InOrder ranks goldmark's parsers or renderers, the first highest.
func InOrder(parts ...any) []util.PrioritizedValue {
	ranked := make([]util.PrioritizedValue, len(parts))
	for i, part := range parts {
		ranked[i] = util.Prioritized(part, i)
	}
	return ranked
}

// container opens a list or quote within the nesting limit. A quote needs a
// space after its mark, so that ">>> prompt" and ">= 3" stay as they are.
type container struct{ parser.BlockParser }

func (c container) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	line, _ := reader.PeekLine()
	line = bytes.TrimSpace(line)
	if nesting(parent) >= deepestNesting || len(line) > 1 && line[0] == '>' && line[1] != ' ' {
		return nil, parser.NoChildren
	}
	return c.BlockParser.Open(parent, reader, pc)
}

// nesting counts the lists and quotes that are, or hold, node.
func nesting(node ast.Node) int {
	depth := 0
	for ; node != nil; node = node.Parent() {
		if IsContainer(node) {
			depth++
		}
	}
	return depth
}

// IsContainer reports whether node is a list or a quote.
func IsContainer(node ast.Node) bool {
	return node.Kind() == ast.KindList || node.Kind() == ast.KindBlockquote
}

// emphasisParser reads *, ** and ~~. It is stricter than CommonMark beside
// ASCII, to spare products, globs and pointers, and looser beside Chinese,
// which puts no space around its punctuation.
type emphasisParser struct{}

func (emphasisParser) Trigger() []byte { return []byte("*~") }

func (emphasisParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	before := block.PrecendingCharacter()
	line, segment := block.PeekLine()
	mark, rest := line[0], bytes.TrimLeft(line, string(line[:1]))
	length := len(line) - len(rest)
	after := '\n'
	if len(rest) > 0 {
		after, _ = utf8.DecodeRune(rest)
	}
	run := segment.WithStop(segment.Start + length)
	block.Advance(length)
	if length > 3 || mark == '~' && length != 2 {
		return ast.NewTextSegment(run)
	}
	strong := length > 1
	delimiter := parser.NewDelimiter(opens(before, after, strong), closes(before, after, strong),
		length, mark, pairing{mark, segment.Stop})
	delimiter.Segment = run
	pc.PushDelimiter(delimiter)
	return delimiter
}

func opens(before, after rune, strong bool) bool {
	if unicode.IsSpace(after) || strings.ContainsRune(",/)]=;:", after) || after == '.' && !strong {
		return false
	}
	return unicode.IsSpace(before) || strings.ContainsRune(`(["*~`, before) ||
		!isASCII(before) && unicode.IsPunct(before) ||
		strong && (!isASCII(before) || !isASCII(after) || strings.ContainsRune("/:", before))
}

func closes(before, after rune, strong bool) bool {
	if unicode.IsSpace(before) || strings.ContainsRune("([{=", before) || !strong && strings.ContainsRune("/_,", before) {
		return false
	}
	if !unicode.IsLetter(after) && !unicode.IsDigit(after) {
		return true
	}
	return strong && (!isASCII(before) || !isASCII(after) || before == ':')
}

func isASCII(r rune) bool { return r < utf8.RuneSelf }

// pairing matches runs of one mark on one line.
type pairing struct {
	mark    byte
	lineEnd int
}

func (p pairing) IsDelimiter(b byte) bool { return b == p.mark }

func (p pairing) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	return closer.Processor == p && (opener.Length == closer.Length || max(opener.Length, closer.Length) == 3)
}

func (p pairing) OnMatch(length int) ast.Node {
	if p.mark == '~' {
		return extast.NewStrikethrough()
	}
	return ast.NewEmphasis(length)
}
