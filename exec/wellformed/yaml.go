package wellformed

import (
	"errors"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"teamtui/internal/lazy"
)

// The parser's memory grows with the square of the nesting, so a deeper file is let be.
const maxNesting = 200

// The parser stops in silence at an empty document.
var emptyDocument = lazy.Regexp(`(?m)^---((?:[ \t]*(?:#.*)?\r?\n)+---)`)

func parseYAML(text string) *fault { return parseYAMLWith(text) }

// parseYAMLWithRepeats allows a key twice, as some readers do.
func parseYAMLWithRepeats(text string) *fault {
	return parseYAMLWith(text, parser.AllowDuplicateMapKey())
}

func parseYAMLWith(text string, options ...parser.Option) (found *fault) {
	defer func() { _ = recover() }() // a fault of the library's is none of the file's
	for strings.Contains(text, "---") && emptyDocument().MatchString(text) {
		text = emptyDocument().ReplaceAllString(text, "$1")
	}
	tokens := lexer.Tokenize(strings.ReplaceAll(text, "\r\n", "\n"))
	if isBeyondParser(tokens) {
		return nil
	}
	_, err := parser.Parse(tokens, 0, options...)
	if syntax, isSyntax := errors.AsType[yaml.Error](err); isSyntax && syntax.GetToken() != nil {
		return &fault{syntax.GetToken().Position.Line, syntax.GetMessage()}
	}
	return nil
}

// isBeyondParser is also true of explicit keys, many of which the parser refuses wrongly.
func isBeyondParser(tokens token.Tokens) bool {
	brackets := 0
	for _, t := range tokens {
		switch t.Type {
		case token.SequenceStartType, token.MappingStartType:
			brackets++
		case token.SequenceEndType, token.MappingEndType:
			brackets--
		case token.MappingKeyType:
			return true
		case token.SequenceEntryType, token.MappingValueType:
			if brackets == 0 && t.Position.Column > 2*maxNesting {
				return true
			}
		}
		if brackets > maxNesting {
			return true
		}
	}
	return false
}
