package webpage

import (
	"bytes"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	extast "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/renderer/html"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"teamtui/internal/locale"
	"teamtui/internal/prose"
	"teamtui/internal/visible"
)

const (
	largestMarkdown = 256 << 10
	mostCells       = 1 << 18 // the parser fills each short row of a table
	headingsAbove   = 2       // the page's and the section's
)

// Markdown is read as the screen reads it: HTML, images and links stay as written, and so do line breaks.
// A web or mail address that can be seen is a link. Over 256 KB, it is shown as source.
func Markdown(source string) Part { return MarkdownWith(source, Fence) }

// MarkdownWith has show make the part for each fenced block.
func MarkdownWith(source string, show func(info, code string) Part) Part {
	if isTooLarge(source) {
		return Code("", source)
	}
	data := []byte(visible.Text(strings.TrimPrefix(source, "\ufeff")))
	document := prose.NewParser(extension.NewLinkifyParser()).Parse(text.NewReader(data))
	// Neither can fail: the visitor returns no error, and a Builder takes all.
	_ = ast.Walk(document, func(node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			adapt(node, data)
		}
		return ast.WalkContinue, nil
	})
	var out strings.Builder
	_ = renderer.NewRenderer(renderer.WithNodeRenderers(prose.InOrder(
		fenceRenderer(show),
		extension.NewTableHTMLRenderer(), extension.NewStrikethroughHTMLRenderer(), extension.NewTaskCheckBoxHTMLRenderer(),
		html.NewRenderer(html.WithHardWraps(), html.WithWriter(asWritten{html.DefaultWriter})),
	)...)).Render(&out, data, document)
	return Part{out.String()}
}

func isTooLarge(source string) bool {
	columns := 0
	for row := range strings.Lines(source) {
		columns = max(columns, strings.Count(row, "|"))
	}
	return len(source) > largestMarkdown || columns*strings.Count(source, "\n") > mostCells
}

// adapt ranks headings beneath the section's, and puts back the text that the parser dropped.
func adapt(node ast.Node, source []byte) {
	switch node := node.(type) {
	case *ast.Heading:
		node.Level = min(node.Level+headingsAbove, 6)
	case *ast.Text:
		if node.HardLineBreak() && source[node.Segment.Stop] == '\\' {
			node.Segment.Stop++
		}
	case *extast.TableCell:
		if surplus := prose.Surplus(node, source); surplus != "" {
			node.AppendChild(node, ast.NewString([]byte(" "+surplus)))
		}
	}
}

// asWritten resolves no entity or backslash, so that a Windows path stays whole and no invisible character comes back.
type asWritten struct{ html.Writer }

func (w asWritten) Write(out util.BufWriter, source []byte) { w.RawWrite(out, source) }

// Fence is a fenced block as code, beneath whatever its first line says besides a language, such as a path.
func Fence(info, code string) Part {
	language, _, saysMore := strings.Cut(info, " ")
	if saysMore || strings.ContainsAny(info, ".:=/") {
		return Join(Note(locale.Fence(info)), Code(language, code))
	}
	return Code(language, code)
}

type fenceRenderer func(info, code string) Part

func (show fenceRenderer) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	r.Register(ast.KindFencedCodeBlock, func(out util.BufWriter, source []byte, node ast.Node, entering bool) (ast.WalkStatus, error) {
		if !entering {
			return ast.WalkContinue, nil
		}
		var info []byte
		if written := node.(*ast.FencedCodeBlock).Info; written != nil {
			info = bytes.TrimSpace(written.Value(source))
		}
		_, err := out.WriteString(show(string(info), string(node.Lines().Value(source))).html)
		return ast.WalkContinue, err
	})
}
