package source

import (
	"strings"

	"teamtui/internal/lazy"
)

// quoting says how a string is written.
type quoting struct {
	open      int // the length of its prefix and quote
	close     string
	hole      string // what opens code within it
	raw       bool   // a backslash hides nothing
	manyLines bool
}

var (
	rustCharacter = lazy.Regexp(`^'(\\.[^'\n]{0,8}|[^\\'\n])'`)
	rustRaw       = lazy.Regexp(`^b?r(#*)"`)
	cppRaw        = lazy.Regexp(`^R"(\w{0,16})\(`)
	scriptPattern = lazy.Regexp(`^/((?:\\.|\[(?:\\.|[^\]\\\n])*\]|[^/\\\[\n])+)/\w*`)
)

// literal reads a string, or anything else within which the rules for code do not hold.
func (s *scanner) literal() bool {
	rest, language := s.rest(), s.Language
	switch c := rest[0]; {
	case c == '#' && (language.Name == C || language.Name == CPlusPlus):
		s.directive()
		return true
	case c == '/' && language.IsScript() && !s.EndsValue(len(s.Tokens)-1):
		return s.pattern()
	case c == '<' && language.jsx && !s.EndsValue(len(s.Tokens)-1):
		return s.tryElement()
	}
	q, found := quotingOf(language, rest)
	if found {
		s.quoted(q)
	}
	return found
}

func quotingOf(language Language, text string) (quoting, bool) {
	prefix := wordLength(text)
	if prefix > 2 || prefix == len(text) || !strings.ContainsAny(text[prefix:prefix+1], "\"'`#") {
		return quoting{}, false
	}
	letters, quote := strings.ToLower(text[:prefix]), text[prefix:prefix+1]
	if language.Name == Rust && rustRaw().MatchString(text) {
		match := rustRaw().FindStringSubmatch(text)
		return quoting{open: len(match[0]), close: `"` + match[1], raw: true, manyLines: true}, true
	}
	if language.Name == CPlusPlus && cppRaw().MatchString(text) {
		match := cppRaw().FindStringSubmatch(text)
		return quoting{open: len(match[0]), close: ")" + match[1] + `"`, raw: true, manyLines: true}, true
	}
	switch {
	case quote == "#", letters != "" && (language.IsScript() || !Among(letters, "r b u f t l u8 rb br rf fr rt tr")):
		return quoting{}, false
	case quote == "`" && language.IsScript():
		return quoting{open: 1, close: quote, hole: "${", manyLines: true}, true
	case quote == "`":
		return quoting{open: prefix + 1, close: quote, raw: true, manyLines: true}, language.Name == Go
	case quote == "'" && language.Name == Rust && !rustCharacter().MatchString(text[prefix:]):
		return quoting{}, false // a lifetime
	}
	q := quoting{close: quote, manyLines: language.Name == Rust}
	if triple := quote + quote + quote; strings.HasPrefix(text[prefix:], triple) && (language.Name == Python || language.Name == Java) {
		q.close, q.manyLines = triple, true
	}
	if language.Name == Python && strings.ContainsAny(letters, "ft") {
		q.hole = "{"
	}
	q.open = prefix + len(q.close)
	return q, true
}

func (s *scanner) quoted(q quoting) {
	s.emit(Quote, s.at+q.open)
	for i := s.at; ; {
		rest := s.text[min(i, len(s.text)):]
		switch {
		case rest == "", rest[0] == '\n' && !q.manyLines:
			s.emitLines(Text, len(s.text)-len(rest))
			s.open, s.Doubtful = s.open[:len(s.open)-1], true
			return
		case strings.HasPrefix(rest, q.close):
			s.emitLines(Text, i)
			s.emit(Close, i+len(q.close))
			return
		case q.hole == "{" && strings.HasPrefix(rest, `\N{`), !q.raw && strings.HasPrefix(rest, "\\\r\n"):
			i += 3
		case q.hole == "{" && strings.HasPrefix(rest, `\{`):
			i++
		case rest[0] == '\\' && !q.raw, q.hole == "{" && strings.HasPrefix(rest, "{{"):
			i += 2
		case q.hole != "" && strings.HasPrefix(rest, q.hole):
			s.emitLines(Text, i)
			s.hole(len(q.hole))
			i = s.at
		default:
			i++
		}
	}
}

// hole reads code within a string or element, up to its closing brace.
func (s *scanner) hole(opener int) {
	s.emit(Hole, s.at+opener)
	for depth := len(s.open); len(s.open) >= depth && s.at < len(s.text); {
		rest := s.rest()
		if s.Language.Name != Python || len(s.open) > depth || rest[0] != ':' && (rest[0] != '!' || strings.HasPrefix(rest, "!=")) {
			s.step()
			continue
		}
		end := 0
		for nested := 0; end < len(rest) && rest[end] != '\n' && (nested > 0 || rest[end] != '}'); end++ {
			nested += strings.Count(rest[end:end+1], "{") - strings.Count(rest[end:end+1], "}")
		}
		s.emit(Format, s.at+end)
	}
}

// pattern reads a regular expression of JavaScript's.
func (s *scanner) pattern() bool {
	const longest = 4000
	match := scriptPattern().FindStringSubmatch(s.text[s.at:min(s.at+longest, len(s.text))])
	if match == nil {
		return false
	}
	end := s.at + len(match[0])
	s.emit(Quote, s.at+1)
	s.emit(Text, s.at+len(match[1]))
	s.emit(Close, end)
	return true
}

// directive reads a line for C's preprocessor. The value of a plain constant is read as code.
func (s *scanner) directive() {
	end := s.lineEnd()
	for end < len(s.text) && strings.HasSuffix(strings.TrimSuffix(s.text[s.at:end], "\r"), `\`) {
		end = s.upTo(end+1, "\n")
	}
	if match := constant().FindStringSubmatch(s.text[s.at:end]); match != nil {
		end = s.at + len(match[1])
	} else if comment := trailingComment().FindStringIndex(s.text[s.at:end]); comment != nil {
		end = s.at + comment[0]
	}
	s.emitLines(Opaque, end)
}

var (
	constant        = lazy.Regexp(`^(#\s*define\s+\w+)[ \t]+[-\d"(][^\n]*$`)
	trailingComment = lazy.Regexp(`\s/[/*][^\n]*$`)
)
