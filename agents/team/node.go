package team

import (
	"slices"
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
