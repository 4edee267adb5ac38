package team

import (
	"errors"
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"

	"teamtui/internal/locale"
)

const (
	maxExpanded = 1 << 20 // bytes, once every alias is written out
	maxNesting  = 16
	maxKey      = 256 // bytes
)

// reader turns one file's YAML into nodes.
type reader struct {
	file     string
	anchors  map[string]anchor
	expanded int
	mistakes Mistakes
}

type anchor struct {
	value *node
	size  int
}

func readYAML(file, text string) (*node, error) {
	tokens := lexer.Tokenize(text)
	if deep := oversized(tokens); deep != nil {
		return nil, Mistakes{{file, deep.Position.Line, locale.Errorf("this is longer or nested deeper than any key of a team file; put quotes around text that holds `: `")}}
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, Mistakes{syntaxMistake(file, err)}
	}
	documents := slices.DeleteFunc(parsed.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	if len(documents) == 0 {
		return nil, Mistakes{{file, 1, locale.Errorf("the file is empty; a team has `roles` and `steps`, or `extends`")}}
	}
	r := reader{file: file, anchors: map[string]anchor{}}
	if len(documents) > 1 {
		r.mistakes.add(r.place(documents[1].Body), locale.Errorf("a file holds one team; move what follows `---` to a file of its own"))
	}
	root := r.read(documents[0].Body)
	return root, r.mistakes.err()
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
		if brackets+dashes+len(columns) > maxNesting || isKey && len(t.Value) > maxKey {
			return t
		}
	}
	return nil
}

func syntaxMistake(file string, err error) Mistake {
	syntax, located := errors.AsType[yaml.Error](err)
	if !located || syntax.GetToken() == nil {
		return Mistake{file, 1, err}
	}
	return Mistake{file, syntax.GetToken().Position.Line, locale.Errorf("%s; check the indentation, and put quotes around text that holds `: `", syntax.GetMessage())}
}

func (r *reader) place(source ast.Node) *node {
	return &node{file: r.file, line: source.GetToken().Position.Line}
}

func (r *reader) read(source ast.Node) *node {
	n := r.place(source)
	switch source := source.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		before := r.expanded
		n = r.read(source.Value)
		r.anchors[source.Name.GetToken().Value] = anchor{n, r.expanded - before}
	case *ast.AliasNode:
		return r.alias(n, source.Value.GetToken().Value)
	case *ast.TagNode:
		r.mistakes.add(n, locale.Errorf("a team file has no YAML tags; put quotes around text that starts with `!`"))
	case *ast.SequenceNode:
		n.shape = list
		for _, value := range source.Values {
			n.items = append(n.items, r.read(value))
		}
	case *ast.MappingNode:
		n = r.mapping(n, source.Values)
	case *ast.LiteralNode:
		n.shape, n.text = scalar, source.Value.Value
	default:
		n.shape, n.text = scalar, source.GetToken().Value
	}
	r.expanded += 1 + len(n.text)
	return n
}

func (r *reader) alias(at *node, name string) *node {
	target, known := r.anchors[name]
	switch {
	case !known:
		r.mistakes.add(at, locale.Errorf("no anchor &%s stands above this alias; put quotes around text that starts with `*`", name))
	case r.expanded+target.size > maxExpanded:
		r.mistakes.add(at, locale.Errorf("aliases expand the file to more than %d MB; use `like` or `extends`", maxExpanded>>20))
	default:
		r.expanded += target.size
		return target.value
	}
	return at
}

func (r *reader) mapping(n *node, pairs []*ast.MappingValueNode) *node {
	if len(pairs) > maxItems {
		r.mistakes.add(n, locale.Errorf("this has more than %d keys", maxItems))
		return n
	}
	var own []*node
	for _, pair := range pairs {
		field := *r.read(pair.Value)
		switch {
		case !pair.Key.IsMergeKey():
			key := r.read(pair.Key)
			field.key, field.line = key.text, key.line
			own = append(own, &field)
		case field.shape == mapping:
			n = n.with(field.items...)
		default:
			r.mistakes.add(r.place(pair.Key), locale.Errorf("`<<` takes one alias of a mapping"))
		}
	}
	return n.with(own...)
}
