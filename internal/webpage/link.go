package webpage

import (
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"

	"teamtui/internal/lazy"
)

const longestLink = 2000

var webLink = lazy.Regexp(`^\[([^\[\]\n]+)\]\((https?://[^\s()]+)\)`)

// linkParser reads [words](https://address). Any other link, and an image, stays as written.
type linkParser struct{}

func (linkParser) Trigger() []byte { return []byte("[") }

func (linkParser) Parse(_ ast.Node, block text.Reader, _ parser.Context) ast.Node {
	rest, at := block.PeekLine()
	match := webLink().FindSubmatch(rest[:min(len(rest), longestLink)])
	if match == nil || block.PrecendingCharacter() == '!' {
		return nil
	}
	link := ast.NewLink()
	link.Destination = match[2]
	link.AppendChild(link, ast.NewTextSegment(text.NewSegment(at.Start+1, at.Start+1+len(match[1]))))
	block.Advance(len(match[0]))
	return link
}
