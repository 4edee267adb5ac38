package mcp

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// References can recur, or double at each level.
const (
	maxReferenceUses = 2
	maxSchemaNodes   = 2000
)

type object = map[string]any

// plainSchema rewrites a JSON Schema with only the keywords that every provider takes.
// It may allow more than the original; the server still checks each call.
func plainSchema(schema any) json.RawMessage {
	root, _ := schema.(object)
	f := flattener{root: root, open: map[string]int{}}
	plain := f.flatten(root)
	// Providers want one object at the top, so the properties of its alternatives are pooled.
	properties := object{}
	alternatives, _ := plain["anyOf"].([]any)
	for _, each := range append(alternatives, plain) {
		maps.Copy(properties, as[object](as[object](each)["properties"]))
	}
	top := object{"type": "object", "properties": properties}
	if required, has := plain["required"]; has {
		top["required"] = required
	}
	data, _ := json.Marshal(top) // It was read from JSON.
	return data
}

// as returns a value if it has that type, and otherwise the zero value.
func as[T any](value any) T {
	typed, _ := value.(T)
	return typed
}

type flattener struct {
	root object
	// open counts the uses of each reference on the way down to the node in hand.
	open  map[string]int
	nodes int
}

func (f *flattener) flatten(node object) object {
	plain := object{}
	if f.nodes++; f.nodes > maxSchemaNodes {
		return plain
	}
	if reference, has := node["$ref"].(string); has {
		plain = f.follow(reference)
	}
	for _, part := range as[[]any](node["allOf"]) {
		merge(plain, f.flatten(as[object](part)))
	}
	merge(plain, f.alternatives(node))
	merge(plain, f.own(node))

	if plain["type"] == "array" && plain["items"] == nil {
		plain["items"] = object{}
	}
	properties := as[object](plain["properties"])
	required := slices.DeleteFunc(as[[]any](plain["required"]), func(name any) bool { return properties[as[string](name)] == nil })
	if plain["required"] = required; len(required) == 0 {
		delete(plain, "required")
	}
	return plain
}

func (f *flattener) follow(reference string) object {
	if f.open[reference] == maxReferenceUses || !strings.HasPrefix(reference, "#") {
		return object{"type": "object"}
	}
	f.open[reference]++
	defer func() { f.open[reference]-- }()
	target := f.root
	for _, step := range strings.Split(reference, "/")[1:] {
		target = as[object](target[strings.NewReplacer("~1", "/", "~0", "~").Replace(step)])
	}
	return f.flatten(target)
}

// alternatives joins anyOf, oneOf and a list of types. Null is dropped: a model leaves the value out.
func (f *flattener) alternatives(node object) object {
	written := slices.Concat(as[[]any](node["anyOf"]), as[[]any](node["oneOf"]))
	for _, kind := range as[[]any](node["type"]) {
		written = append(written, object{"type": kind})
	}
	var options []any
	for _, each := range written {
		if option := f.flatten(as[object](each)); option["type"] != "null" && len(option) > 0 {
			options = append(options, option)
		}
	}
	switch len(options) {
	case 0:
		return nil
	case 1:
		return as[object](options[0])
	}
	return object{"anyOf": options}
}

// own returns what a node says by itself.
func (f *flattener) own(node object) object {
	plain := object{}
	for _, keyword := range []string{"description", "default", "required", "minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength"} {
		if value := node[keyword]; value != nil {
			plain[keyword] = value
		}
	}
	if kind, has := node["type"].(string); has {
		plain["type"] = kind
	}
	if items, has := node["items"].(object); has {
		plain["items"] = f.flatten(items)
	}
	if written, has := node["properties"].(object); has {
		properties := object{}
		for _, name := range slices.Sorted(maps.Keys(written)) { // so that the node limit always falls in one place
			properties[name] = f.flatten(as[object](written[name]))
		}
		plain["properties"] = properties
	}
	values := slices.DeleteFunc(slices.Concat(as[[]any](node["enum"]), []any{node["const"]}), func(value any) bool { return value == nil })
	// Gemini takes only lists of text, so other values move to the description.
	if slices.ContainsFunc(values, func(value any) bool { return as[string](value) == "" }) {
		list, _ := json.Marshal(values)
		plain["description"] = strings.TrimSpace(as[string](node["description"]) + " One of " + string(list) + ".")
	} else if len(values) > 0 {
		plain["type"], plain["enum"] = "string", values
	}
	return plain
}

// merge adds one flat schema to another.
func merge(into, from object) {
	for keyword, value := range from {
		switch {
		case keyword == "properties" && into[keyword] != nil:
			maps.Copy(as[object](into[keyword]), as[object](value))
		case keyword == "required":
			names := as[[]any](into[keyword])
			for _, name := range as[[]any](value) {
				if !slices.Contains(names, any(as[string](name))) {
					names = append(names, as[string](name))
				}
			}
			into[keyword] = names
		default:
			into[keyword] = value
		}
	}
}
