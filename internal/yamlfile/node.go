package yamlfile

import (
	"slices"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
)

// Shape is the kind of a value.
type Shape int

// The shapes.
const (
	Blank Shape = iota
	Scalar
	List
	Mapping
)

// Node is a value that knows where it was written, so that a mistake keeps its file
// and line through merging. Aliases share nodes, so callers make new ones instead of changing them.
type Node struct {
	File    string
	Line    int
	Shape   Shape
	Key     string  // in the mapping that holds it
	Text    string  // of a scalar as it was written, so that 000080 keeps its zeros
	Comment string  // that follows a scalar on its line, from the #
	Items   []*Node // of a list or a mapping

	syntax    ast.Node
	keySyntax *ast.StringNode
}

// Decode fills target by its yaml tags, from a node that Parse returned. File.Explain words its error.
func (n *Node) Decode(target any, options ...yaml.DecodeOption) error {
	if n.Shape == Blank {
		return nil
	}
	return yaml.NodeToValue(n.syntax, target, options...)
}

// DecodeAs makes Decode take a mapping's field for one with another key.
func (n *Node) DecodeAs(key string) {
	if n.keySyntax != nil {
		n.keySyntax.Value = key
	}
}

// Get returns a blank at n's own place for a key that is absent.
func (n *Node) Get(key string) *Node {
	if i := n.index(key); i >= 0 {
		return n.Items[i]
	}
	return &Node{File: n.File, Line: n.Line, Key: key}
}

func (n *Node) index(key string) int {
	return slices.IndexFunc(n.Items, func(item *Node) bool { return item.Key == key })
}

// Has reports whether a key is written, even without a value.
func (n *Node) Has(key string) bool { return n.index(key) >= 0 }

// Elements reads a lone text as a list of one.
func (n *Node) Elements() []*Node {
	if n.Shape == Scalar {
		return []*Node{n}
	}
	return n.Items
}

// Element is the place of a text in a list, or else of the list.
func (n *Node) Element(text string) *Node {
	if i := slices.IndexFunc(n.Items, func(item *Node) bool { return item.Text == text }); i >= 0 {
		return n.Items[i]
	}
	return n
}

// Holding returns another value at n's place.
func (n *Node) Holding(shape Shape, items []*Node) *Node {
	return &Node{File: n.File, Line: n.Line, Key: n.Key, Shape: shape, Items: items}
}

// With returns a mapping in which the fields replace those of the same key.
func (n *Node) With(fields ...*Node) *Node {
	merged := n.Holding(Mapping, slices.Clone(n.Items))
	for _, field := range fields {
		if i := merged.index(field.Key); i >= 0 {
			merged.Items[i] = field
		} else {
			merged.Items = append(merged.Items, field)
		}
	}
	return merged
}

// Without returns a mapping that lacks the keys.
func (n *Node) Without(keys ...string) *Node {
	return n.Holding(Mapping, slices.DeleteFunc(slices.Clone(n.Items), func(item *Node) bool { return slices.Contains(keys, item.Key) }))
}
