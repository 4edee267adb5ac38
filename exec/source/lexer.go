package source

import (
	"strings"

	"github.com/alecthomas/chroma/v2"
)

// The most empty tokens in a row. Some lexers give them for ever on text that they do not expect.
const mostIdle = 1000

// followLexer lets chroma say what is a comment or a string. Lexers cut the rest in too many ways, so that is scanned.
func (s *scanner) followLexer() {
	whole := s.text
	if tokens, err := s.Language.lexer.Tokenise(&chroma.TokeniseOptions{State: "root"}, whole[s.at:]); err == nil {
		var pending chroma.TokenType
		end, idle := s.at, 0
		for token := tokens(); token != chroma.EOF && strings.HasPrefix(whole[end:], strings.TrimSuffix(token.Value, "\n")); token = tokens() {
			if token.Value == "" {
				if idle++; idle > mostIdle {
					break
				}
				continue
			}
			idle = 0
			if sort := sortOf(token.Type); sort != pending {
				s.stretch(pending, end)
				pending = sort
			}
			end = min(end+len(token.Value), len(whole))
		}
		s.stretch(pending, end)
	}
	s.stretch(chroma.Text, len(whole))
}

func sortOf(t chroma.TokenType) chroma.TokenType {
	switch {
	case t.InSubCategory(chroma.CommentPreproc):
		return chroma.CommentPreproc
	case t.InCategory(chroma.Comment), t == chroma.LiteralStringDoc:
		return chroma.Comment
	case t.InSubCategory(chroma.LiteralString):
		return chroma.LiteralString
	}
	return chroma.Text
}

// stretch reads up to end, all of which is of one sort.
func (s *scanner) stretch(sort chroma.TokenType, end int) {
	s.text = s.Text[:end]
	rest := s.rest()
	switch {
	case sort == chroma.Comment:
		s.at, s.fresh = end, s.fresh || strings.Contains(rest, "\n")
	case sort == chroma.LiteralString && len(rest) > 1 && rest[0] == rest[len(rest)-1] && strings.ContainsAny(rest[:1], "\"'`"):
		quote := 1
		if len(rest) >= 6 && strings.Count(rest[:3]+rest[len(rest)-3:], rest[:1]) == 6 {
			quote = 3
		}
		s.emit(Quote, s.at+quote)
		s.emitLines(Text, end-quote)
		s.emit(Close, end)
	case sort == chroma.LiteralString, sort == chroma.CommentPreproc:
		s.emitLines(Opaque, end)
		s.fresh = s.fresh || strings.HasSuffix(rest, "\n")
	default:
		for s.at < end {
			s.plain()
		}
	}
}
