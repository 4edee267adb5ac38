// Package yamlfile reads every YAML file that people write for teamtui. It bounds nesting and
// aliases, takes curly quotes for quotes, and gives each value and each error its line.
// An error never quotes a line or a long word, since either may hold a key.
package yamlfile

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
)

const (
	maxNesting   = 16
	maxKeyLength = 256 // bytes
)

// File is a YAML file, as typed.ReadFile gives its text.
type File struct {
	Name, Text string
	// Advice ends the message of a syntax error, and says how this kind of file is written.
	Advice error
}

// Parse returns the file's one document, which is Blank in an empty file. Any error is an *Error.
func (f File) Parse() (*Node, error) {
	tokens := f.tokens()
	comments := trailingComments(tokens) // the parser unlinks them
	parsed, err := f.parse(tokens, 0)
	if err != nil {
		return nil, err
	}
	documents := slices.DeleteFunc(parsed.Docs, isEmpty)
	if len(documents) == 0 {
		return &Node{File: f.Name, Line: 1}, nil
	}
	if len(documents) > 1 {
		return nil, &Error{f.Name, lineOf(documents[1].Body),
			locale.Errorf("a line of --- above this divides the file, and the rest would not count; remove the line, or the rest")}
	}
	tree := tree{file: f, comments: comments, anchors: map[string]anchor{}}
	root := tree.read(documents[0].Body)
	return root, tree.err
}

// Syntax is the file with its comments, for a caller that changes it and writes it back.
func (f File) Syntax() (*ast.File, error) { return f.parse(f.tokens(), parser.ParseComments) }

var emptyDocument = lazy.Regexp(`(?m)^---((?:[ \t]*(?:#.*)?\n)+---)`)

// tokens leaves out empty documents, at which the parser would stop in silence. Lines keep their numbers.
func (f File) tokens() token.Tokens {
	text := f.Text
	for strings.Contains(text, "---") && emptyDocument().MatchString(text) {
		text = emptyDocument().ReplaceAllString(text, "$1")
	}
	return lexer.Tokenize(text)
}

func (f File) parse(tokens token.Tokens, mode parser.Mode) (*ast.File, error) {
	if line := f.firstUnreadableLine(tokens); line > 0 {
		return nil, &Error{f.Name, line, locale.Errorf("this is not UTF-8 text; save the file as UTF-8")}
	}
	if deep := oversized(tokens); deep != nil {
		return nil, f.ErrorAt(deep.Position.Line,
			locale.Errorf("this is longer or nested deeper than any key can be; put quotes around text that holds `: `"))
	}
	parsed, err := parser.Parse(tokens, mode)
	return parsed, f.Explain(err)
}

// firstUnreadableLine returns 0 if there is none. A comment may be in any encoding.
func (f File) firstUnreadableLine(tokens token.Tokens) int {
	number := 0
	for line := range strings.SplitSeq(f.Text, "\n") {
		number++
		if utf8.ValidString(line) && !strings.Contains(line, "\x00") {
			continue
		}
		line = string([]rune(line)) // as the lexer sees it
		if i := slices.IndexFunc(tokens, isCommentOn(number)); i >= 0 {
			line = strings.TrimSuffix(line, tokens[i].Value)
		}
		if strings.ContainsAny(line, "\x00"+string(utf8.RuneError)) {
			return number
		}
	}
	return 0
}

func isCommentOn(line int) func(*token.Token) bool {
	return func(t *token.Token) bool { return t.Type == token.CommentType && t.Position.Line == line }
}

// oversized runs before the parser, which gives every value a copy of the path of keys above it.
func oversized(tokens token.Tokens) *token.Token {
	brackets, dashes := 0, 0
	var columns []int // of the keys that are open
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.SequenceEntryType, token.MappingKeyType:
			dashes++
		default:
			dashes = 0
		}
		isKey := t.NextType() == token.MappingValueType
		if isKey && brackets == 0 {
			columns = append(slices.DeleteFunc(columns, func(column int) bool { return column >= t.Position.Column }), t.Position.Column)
		}
		if brackets+dashes+len(columns) > maxNesting || isKey && len(t.Value) > maxKeyLength {
			return t
		}
	}
	return nil
}

// trailingComments gives each token the comment that follows it on its line.
func trailingComments(tokens token.Tokens) map[*token.Token]string {
	comments := map[*token.Token]string{}
	for _, t := range tokens {
		if t.NextType() == token.CommentType && t.Next.Position.Line == t.Position.Line {
			comments[t] = "#" + t.Next.Value
		}
	}
	return comments
}

func isEmpty(document *ast.DocumentNode) bool {
	return document.Body == nil || document.Body.Type() == ast.DirectiveType || document.Body.Type() == ast.NullType
}

func lineOf(source ast.Node) int { return source.GetToken().Position.Line }
