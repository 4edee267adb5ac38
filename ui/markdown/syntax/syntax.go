// Package syntax colours code a few lines at a time, so that showing part of a
// long file costs only that part. It never changes the text. Code stays
// uncoloured if its language is unknown, if a line is longer than 1,000 bytes,
// or once its lexer has taken a quarter of a second over one piece.
package syntax

import (
	"strings"
	"time"

	"github.com/alecthomas/chroma/v2"

	"teamtui/ui/markdown/styled"
)

const (
	longestLine = 1000
	patience    = 250 * time.Millisecond // Chroma allows one match the same.
)

// Highlighter colours code from one place in a file on. Its copies belong to
// one goroutine. The zero Highlighter adds no colour.
type Highlighter struct {
	language *language
	inside   *region
}

type language struct {
	lexer   chroma.Lexer
	palette *styled.Palette
	regions []region
	opens   [256]bool // the first bytes of the regions' openers
	slow    bool
}

// New returns a highlighter for the start of some code. It picks the lexer by
// the language's name, or else by the file's; either may be empty.
func New(palette *styled.Palette, languageName, file string) Highlighter {
	lexer := findLexer(languageName, file)
	if lexer == nil {
		return Highlighter{}
	}
	l := &language{lexer: lexer, palette: palette, regions: regionsOf(lexer.Config().Name)}
	for _, r := range l.regions {
		l.opens[r.open[0]] = true
	}
	return Highlighter{language: l}
}

// Lines colours the lines of text, which has been through styled.Clean.
func (h Highlighter) Lines(text string) []styled.Line {
	if text == "" {
		return nil
	}
	text = strings.TrimSuffix(text, "\n")
	if h.language != nil && !h.language.slow && !hasLongLine(text) {
		if lines := h.lex(text); lines != nil {
			return lines
		}
	}
	return styled.Append(nil, text, styled.Style{})
}

func hasLongLine(text string) bool {
	for line := range strings.Lines(text) {
		if len(line) > longestLine {
			return true
		}
	}
	return false
}

// lex returns nil if the lexer is too slow, or its tokens do not spell the text.
func (h Highlighter) lex(text string) (lines []styled.Line) {
	defer func() {
		if recover() != nil { // Chroma panics when a match times out.
			lines, h.language.slow = nil, true
		}
	}()
	// Many lexers see a string or comment only if they see both of its ends.
	source, lead := text+"\n", 0
	if open := h.After(source).inside; open != nil {
		source += open.close + "\n"
	}
	if h.inside != nil {
		leadIn := h.inside.leadIn()
		source, lead = leadIn+source, len(leadIn)
	}
	tokens, err := h.language.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, source)
	if err != nil {
		return nil
	}
	deadline, at, end := time.Now().Add(patience), 0, lead+len(text)
	for token := tokens(); token != chroma.EOF; token = tokens() {
		h.language.slow = time.Now().After(deadline)
		if h.language.slow || !strings.HasPrefix(source[at:], token.Value) {
			return nil
		}
		from := max(at, lead)
		at += len(token.Value)
		if at >= from {
			lines = styled.Append(lines, source[from:min(at, end)], styleOf(token.Type, h.language.palette))
		}
		if at >= end {
			return lines
		}
	}
	return nil
}

func styleOf(t chroma.TokenType, p *styled.Palette) styled.Style {
	switch t {
	case chroma.KeywordType, chroma.NameClass, chroma.NameException, chroma.NameBuiltin, chroma.NameAttribute:
		return p.Type
	case chroma.NameFunction, chroma.NameFunctionMagic, chroma.NameDecorator, chroma.NameTag:
		return p.Function
	case chroma.KeywordConstant, chroma.NameConstant:
		return p.Number
	case chroma.OperatorWord, chroma.CommentPreproc:
		return p.Keyword
	case chroma.GenericInserted:
		return p.Added
	case chroma.GenericDeleted:
		return p.Removed
	case chroma.GenericHeading, chroma.GenericSubheading:
		return p.Heading
	}
	switch {
	case t.InCategory(chroma.Keyword):
		return p.Keyword
	case t.InCategory(chroma.Comment):
		return p.Comment
	case t.InSubCategory(chroma.LiteralString):
		return p.String
	case t.InSubCategory(chroma.LiteralNumber):
		return p.Number
	}
	return styled.Style{}
}
