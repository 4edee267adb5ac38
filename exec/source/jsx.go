package source

import "strings"

// tryElement reads a JSX element, or nothing if the bracket opens something else, such as type parameters.
func (s *scanner) tryElement() bool {
	if s.notElements[s.at] {
		return false
	}
	before, tokens, doubtful := *s, len(s.Tokens), s.Doubtful
	if s.element() {
		return true
	}
	*s = before
	s.Tokens, s.Doubtful, s.notElements[s.at] = s.Tokens[:tokens], doubtful, true
	return false
}

func (s *scanner) element() bool {
	if rest := s.rest(); len(rest) < 2 || !isLetter(rest[1]) && rest[1] != '>' {
		return false
	}
	s.emit(Quote, s.at+1)
	for s.at < len(s.text) {
		switch rest := s.rest(); {
		case strings.HasPrefix(rest, "/>"):
			s.emit(Close, s.at+2)
			return true
		case rest[0] == '>':
			s.emit(Opaque, s.at+1)
			return s.children()
		case rest[0] == '{':
			s.hole(1)
		case rest[0] == '"', rest[0] == '\'':
			s.quoted(quoting{open: 1, close: rest[:1], raw: true, manyLines: true})
		case rest[0] == '<' && strings.Contains(rest[:s.lineEnd()-s.at], ">"): // type arguments
			s.emit(Opaque, s.upTo(s.at, ">")+1)
		case rest[0] <= ' ':
			s.at++
		case s.comment():
		case isLetter(rest[0]), strings.ContainsAny(rest[:1], "=-.:"):
			s.emit(Opaque, s.at+max(1, wordLength(rest)))
		default:
			return false
		}
	}
	return false
}

func (s *scanner) children() bool {
	for {
		s.at = len(s.text) - len(strings.TrimLeft(s.rest(), " \t\r\n"))
		rest := s.rest()
		next := strings.IndexAny(rest, "<>{}\r\n")
		switch {
		case next < 0, rest[0] == '>', rest[0] == '}':
			return false
		case next > 0:
			s.emit(Text, s.at+next)
		case rest[0] == '{':
			s.hole(1)
		case strings.HasPrefix(rest, "</"):
			s.emit(Close, min(s.upTo(s.at, ">")+1, len(s.text)))
			return true
		case !s.element():
			return false
		}
	}
}
