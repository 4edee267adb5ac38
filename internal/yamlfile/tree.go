package yamlfile

import (
	"slices"
	"strconv"

	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/token"

	"teamtui/internal/locale"
	"teamtui/internal/typed"
)

const (
	maxExpanded = 1 << 20 // bytes, once every alias is written out
	maxKeys     = 1000    // in one mapping
)

// plainTags say no more than a value's spelling can. Any other tag is most likely text that lacks its quotes.
var plainTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!map", "!!seq"}

// tree turns a document's syntax into nodes.
type tree struct {
	file     File
	comments map[*token.Token]string
	anchors  map[string]anchor
	expanded int
	err      error // the first
}

type anchor struct {
	value *Node
	size  int
}

func (t *tree) refuse(line int, what error) {
	if t.err == nil {
		t.err = t.file.ErrorAt(line, what)
	}
}

func (t *tree) read(source ast.Node) *Node {
	n := &Node{File: t.file.Name, Line: lineOf(source), Comment: t.comments[source.GetToken()], syntax: source}
	switch source := source.(type) {
	case *ast.NullNode:
	case *ast.AnchorNode:
		before := t.expanded
		n = t.read(source.Value)
		t.anchors[source.Name.GetToken().Value] = anchor{n, t.expanded - before}
	case *ast.AliasNode:
		return t.alias(n, source.Value.GetToken().Value)
	case *ast.TagNode:
		if slices.Contains(plainTags, source.Start.Value) && source.Value != nil {
			return t.read(source.Value)
		}
		t.refuse(n.Line, locale.Errorf("this file has no YAML tags; put quotes around text that starts with `!`"))
	case *ast.MappingKeyNode:
		return t.read(source.Value)
	case *ast.SequenceNode:
		n.Shape = List
		for _, value := range source.Values {
			n.Items = append(n.Items, t.read(value))
		}
	case *ast.MappingNode:
		t.fillMapping(n, source.Values)
	case *ast.LiteralNode:
		n.Shape, n.Text = Scalar, source.Value.Value
	case *ast.StringNode:
		if source.Token.Type == token.StringType { // inside real quotes, curly ones are meant
			source.Value = typed.Uncurl(source.Value)
		}
		n.Shape, n.Text = Scalar, source.Value
	default:
		n.Shape, n.Text = Scalar, source.GetToken().Value
	}
	t.expanded += 1 + len(n.Text)
	return n
}

func (t *tree) alias(at *Node, name string) *Node {
	target, known := t.anchors[name]
	switch {
	case !known:
		t.refuse(at.Line, locale.Errorf("no anchor %s stands above this alias; put quotes around text that starts with `*`", withoutKeys(strconv.Quote("&"+name))))
	case t.expanded+target.size > maxExpanded:
		t.refuse(at.Line, locale.Errorf("aliases expand the file to more than %d MB; use fewer of them", maxExpanded>>20))
	default:
		t.expanded += target.size
		return target.value
	}
	return at
}

// fillMapping lays a mapping's own keys over those that `<<` brings in.
func (t *tree) fillMapping(n *Node, pairs []*ast.MappingValueNode) {
	var merged, own []*Node
	for _, pair := range pairs {
		field := *t.read(pair.Value)
		if pair.Key.IsMergeKey() {
			merged = append(merged, t.mergedFields(lineOf(pair.Key), &field)...)
			continue
		}
		key := t.read(pair.Key)
		field.Key, field.Line = key.Text, key.Line
		field.keySyntax, _ = key.syntax.(*ast.StringNode)
		own = append(own, &field)
	}
	if len(merged)+len(own) > maxKeys {
		t.refuse(n.Line, locale.Errorf("this has more than %d keys", maxKeys))
		return
	}
	n.Shape, n.Items = Mapping, n.With(append(merged, own...)...).Items
}

// mergedFields lists the weakest first: of several mappings after `<<`, an earlier one wins.
func (t *tree) mergedFields(line int, value *Node) (fields []*Node) {
	mappings := []*Node{value}
	if value.Shape == List {
		mappings = value.Items
	}
	for _, mapping := range slices.Backward(mappings) {
		if mapping.Shape != Mapping {
			t.refuse(line, locale.Errorf("`<<` takes an alias of a mapping, or a list of those"))
		}
		fields = append(fields, mapping.Items...)
	}
	return fields
}
