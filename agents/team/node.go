package team

import (
	"errors"
	"slices"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"
	"github.com/goccy/go-yaml/token"
)

const (
	maxExpanded = 1 << 20 // bytes, once every alias is written out
	maxNesting  = 16
	maxKey      = 256 // bytes
)

type shape int

const (
	blank shape = iota
	scalar
	list
	mapping
)

// node is a YAML value that knows where it was written, so that a mistake
// keeps its file and line through merging. Nodes are shared and never changed.
type node struct {
	file  string
	line  int
	shape shape
	key   string // in the mapping that holds it
	text  string
	items []*node // of a list or a mapping
}

// get returns a blank at n's own place for a key that is absent.
func (n *node) get(key string) *node {
	if i := n.index(key); i >= 0 {
		return n.items[i]
	}
	return &node{file: n.file, line: n.line, key: key}
}

func (n *node) index(key string) int {
	return slices.IndexFunc(n.items, func(item *node) bool { return item.key == key })
}

func (n *node) has(key string) bool { return n.index(key) >= 0 }

func (n *node) name() string { return n.get("name").text }

// elements reads a lone text as a list of one.
func (n *node) elements() []*node {
	if n.shape == scalar {
		return []*node{n}
	}
	return n.items
}

// element is the place of a text in a list, or else of the list.
func (n *node) element(text string) *node {
	if found := find(n.items, func(item *node) bool { return item.text == text }); found != nil {
		return found
	}
	return n
}

func (n *node) holding(shape shape, items []*node) *node {
	return &node{file: n.file, line: n.line, key: n.key, shape: shape, items: items}
}

// with returns a mapping in which the fields replace those of the same key.
func (n *node) with(fields ...*node) *node {
	merged := n.holding(mapping, slices.Clone(n.items))
	for _, field := range fields {
		if i := merged.index(field.key); i >= 0 {
			merged.items[i] = field
		} else {
			merged.items = append(merged.items, field)
		}
	}
	return merged
}

func (n *node) without(keys ...string) *node {
	return n.holding(mapping, slices.DeleteFunc(slices.Clone(n.items), func(item *node) bool { return slices.Contains(keys, item.key) }))
}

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
		return nil, Mistakes{{file, deep.Position.Line, "this is longer or nested deeper than any key of a team file; put quotes around text that holds `: `"}}
	}
	parsed, err := parser.Parse(tokens, 0)
	if err != nil {
		return nil, Mistakes{syntaxMistake(file, text, err)}
	}
	documents := slices.DeleteFunc(parsed.Docs, func(d *ast.DocumentNode) bool { return d.Body == nil || d.Body.Type() == ast.DirectiveType })
	if len(documents) == 0 {
		return nil, Mistakes{{file, 1, "the file is empty; a team has `roles` and `steps`, or `extends`"}}
	}
	r := reader{file: file, anchors: map[string]anchor{}}
	if len(documents) > 1 {
		r.mistakes.add(r.place(documents[1].Body), "a file holds one team; move what follows `---` to a file of its own")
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

func syntaxMistake(file, text string, err error) Mistake {
	mistake := Mistake{file, 1, err.Error()}
	if syntax, ok := errors.AsType[yaml.Error](err); ok && syntax.GetToken() != nil {
		mistake.Line, mistake.What = syntax.GetToken().Position.Line, syntax.GetMessage()
	}
	lines := strings.Split(text, "\n")
	switch line := lines[min(max(mistake.Line, 1), len(lines))-1]; {
	case strings.HasPrefix(strings.TrimLeft(line, " "), "\t"):
		mistake.What = "YAML is indented with spaces; replace the tab"
	case !strings.Contains(line, ": ") && strings.ContainsAny(line, ":："):
		mistake.What += "; a key ends with a plain colon and a plain space"
	case strings.Contains(mistake.What, "not allowed in this context"):
		mistake.What += "; check the indentation, and put quotes around text that holds `: `"
	}
	return mistake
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
		r.mistakes.add(n, "a team file has no YAML tags; put quotes around text that starts with `!`")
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
		r.mistakes.add(at, "no anchor &%s stands above this alias; put quotes around text that starts with `*`", name)
	case r.expanded+target.size > maxExpanded:
		r.mistakes.add(at, "aliases expand the file to more than %d MB; use `like` or `extends`", maxExpanded>>20)
	default:
		r.expanded += target.size
		return target.value
	}
	return at
}

func (r *reader) mapping(n *node, pairs []*ast.MappingValueNode) *node {
	if len(pairs) > maxItems {
		r.mistakes.add(n, "this has more than %d keys", maxItems)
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
			r.mistakes.add(r.place(pair.Key), "`<<` takes one alias of a mapping")
		}
	}
	return n.with(own...)
}
