package source

import (
	"slices"
	"strings"
	"unicode/utf8"

	"teamtui/exec/patch"
)

// scanner cuts a text into tokens, and pairs their brackets.
type scanner struct {
	*File
	text  string // as far as it may read
	at    int
	fresh bool
	open  []int // the tokens that are still to be closed

	notElements map[int]bool // where JSX was tried in vain
}

func tokenise(language Language, text string) *File {
	f := &File{Text: text, Language: language, lineStarts: []int{0}}
	s := scanner{File: f, text: text, fresh: true, notElements: map[int]bool{}}
	if strings.HasPrefix(text, patch.ByteOrderMark) {
		s.at, f.lineStarts[0] = len(patch.ByteOrderMark), len(patch.ByteOrderMark)
	}
	for i := range len(text) {
		if text[i] == '\n' {
			f.lineStarts = append(f.lineStarts, i+1)
		}
	}
	if strings.HasPrefix(s.rest(), "#!") && !strings.HasPrefix(s.rest(), "#![") { // the latter is Rust's
		s.at = s.lineEnd()
	}
	switch {
	case language.lexer != nil:
		s.followLexer()
	case language.Name == "":
		s.emitLines(Opaque, len(text))
	default:
		for s.at < len(text) {
			s.step()
		}
	}
	f.Doubtful = f.Doubtful || len(s.open) > 0
	if language.Name == Python {
		f.dropDocstrings()
	}
	return f
}

func (s *scanner) rest() string { return s.text[s.at:] }

// upTo is where the next such text starts, or else the end.
func (s *scanner) upTo(from int, text string) int {
	if i := strings.Index(s.text[from:], text); i >= 0 {
		return from + i
	}
	return len(s.text)
}

func (s *scanner) lineEnd() int { return s.upTo(s.at, "\n") }

func (s *scanner) emit(class Class, end int) {
	line, _ := slices.BinarySearch(s.lineStarts, s.at+1)
	index := len(s.Tokens)
	s.Tokens = append(s.Tokens, Token{Text: s.text[s.at:end], Start: s.at, Line: line, Pair: index, Class: class, Fresh: s.fresh})
	s.at, s.fresh = end, false
	switch class {
	case Bracket, Quote, Hole:
		s.open = append(s.open, index)
	case Close:
		opener := s.open[len(s.open)-1]
		s.open = s.open[:len(s.open)-1]
		s.Tokens[opener].Pair, s.Tokens[index].Pair = index, opener
	}
}

// emitLines makes a token of each line's part that is not empty.
func (s *scanner) emitLines(class Class, end int) {
	for line := range strings.Lines(s.text[s.at:end]) {
		next := s.at + len(line)
		content := strings.TrimRight(line, "\r\n")
		if class != Text {
			content = strings.TrimRight(content, " \t")
		}
		if content != "" {
			s.emit(class, s.at+len(content))
		}
		s.at = next
	}
}

// step reads one token, string or comment.
func (s *scanner) step() {
	if !s.comment() && !s.literal() {
		s.plain()
	}
}

func (s *scanner) comment() bool {
	rest, python := s.rest(), s.Language.Name == Python
	switch {
	case python && rest[0] == '#', !python && strings.HasPrefix(rest, "//"):
		s.at = s.lineEnd()
	case !python && strings.HasPrefix(rest, "/*"):
		end := min(s.upTo(s.at+2, "*/")+2, len(s.text))
		s.fresh = s.fresh || strings.Contains(s.text[s.at:end], "\n")
		s.at = end
	default:
		return false
	}
	return true
}

const longSymbols = ">>>= === !== **= //= <<= >>= >>> &&= ||= ??= &^= ... ..= <=> " +
	"== != <= >= && || ?? ++ -- += -= *= /= %= &= |= ^= := => -> ** // << >> :: ?. .."

// plain reads a space, word, number or symbol.
func (s *scanner) plain() {
	rest := s.rest()
	switch c := rest[0]; {
	case c == '\n':
		s.at, s.fresh = s.at+1, true
	case c <= ' ':
		s.at++
	case strings.HasPrefix(rest, "\\\n"), strings.HasPrefix(rest, "\\\r\n"):
		s.at = s.lineEnd() + 1
	case isDigit(c), c == '.' && len(rest) > 1 && isDigit(rest[1]) && !s.EndsValue(len(s.Tokens)-1):
		s.emit(Number, s.at+numberLength(rest))
	case isLetter(c):
		s.emit(Word, s.at+wordLength(rest))
	case c == '(', c == '[', c == '{':
		s.emit(Bracket, s.at+1)
	case c == ')', c == ']', c == '}':
		s.closeBracket("([{"[strings.IndexByte(")]}", c)])
	default:
		s.emit(Symbol, s.at+s.symbolLength(rest))
	}
}

func (s *scanner) closeBracket(opener byte) {
	if len(s.open) > 0 {
		if last := s.Tokens[s.open[len(s.open)-1]]; last.Class != Quote && last.Text[len(last.Text)-1] == opener {
			s.emit(Close, s.at+1)
			return
		}
	}
	s.Doubtful = true
	s.emit(Opaque, s.at+1)
}

func (s *scanner) symbolLength(text string) int {
	if strings.HasPrefix(text, "<-") && (s.Language.Name == Go || s.Language.lexer != nil) ||
		s.Language.lexer != nil && (strings.HasPrefix(text, "<>") || strings.HasPrefix(text, "~=")) {
		return 2
	}
	for length := min(4, len(text)); length > 1; length-- {
		if !strings.Contains(text[:length], " ") && Among(text[:length], longSymbols) {
			return length
		}
	}
	return 1
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isLetter(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

func wordLength(text string) int {
	i := 0
	for i < len(text) && (isLetter(text[i]) || isDigit(text[i])) {
		i++
	}
	return i
}

func numberLength(text string) int {
	i := wordLength(text)
	if rest := text[i:]; strings.HasPrefix(rest, ".") && (len(rest) == 1 || rest[1] != '.' && !isLetter(rest[1])) {
		i += 1 + wordLength(rest[1:])
	}
	if i+1 < len(text) && text[i-1]|0x20 == 'e' && (text[i] == '-' || text[i] == '+') && !strings.HasPrefix(text, "0x") {
		i += 1 + wordLength(text[i+1:])
	}
	return i
}
