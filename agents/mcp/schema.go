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
	f.nodes = 0
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		properties[name] = f.typed(as[object](properties[name]))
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
	known, _ := value.(T)
	return known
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
		if node["type"] == nil {
			plain["type"] = typeOf(values[0])
		}
	} else if len(values) > 0 {
		plain["type"], plain["enum"] = "string", values
	}
	return plain
}

// keywordsOf lists the keywords that belong to each type.
var keywordsOf = []struct{ kind, keywords string }{
	{"object", "properties required"}, {"array", "items minItems maxItems"}, {"number", "minimum maximum"}, {"string", "minLength maxLength"},
}

var anyValue = []any{
	object{"type": "string"}, object{"type": "number"}, object{"type": "boolean"}, object{"type": "object"},
	object{"type": "array", "items": object{"type": "string"}},
}

// typed gives every node of a flat schema either a type, with only that type's keywords, or else alternatives
// alone. Gemini and Moonshot refuse a whole request for a node without a type, or for keywords beside anyOf.
func (f *flattener) typed(node object) object {
	if f.nodes++; f.nodes > maxSchemaNodes { // Alternatives multiply what stood beside them.
		return object{"type": "object"}
	}
	if options, has := node["anyOf"].([]any); has {
		return object{"anyOf": f.spread(node, options)}
	}
	node = maps.Clone(node)
	for _, each := range keywordsOf {
		for keyword := range strings.FieldsSeq(each.keywords) {
			if node[keyword] != nil && node["type"] == nil {
				node["type"] = each.kind
			}
			if isNumber := node["type"] == "integer" && each.kind == "number"; node["type"] != each.kind && !isNumber {
				delete(node, keyword)
			}
		}
	}
	if node["type"] == nil && node["default"] != nil {
		node["type"] = typeOf(node["default"])
	}
	switch node["type"] {
	case nil: // Any value will do, and a type would rule most of them out.
		return object{"anyOf": f.spread(node, anyValue)}
	case "array":
		items := object{}
		maps.Copy(items, as[object](node["items"]))
		node["items"] = f.typed(items)
	case "object":
		if properties, has := node["properties"].(object); has {
			properties = maps.Clone(properties)
			for _, name := range slices.Sorted(maps.Keys(properties)) {
				properties[name] = f.typed(as[object](properties[name]))
			}
			node["properties"] = properties
		}
	}
	if node["type"] != "string" {
		delete(node, "enum")
	}
	return node
}

// spread moves what a node says into its alternatives. Only the first gets the description, which may be long.
func (f *flattener) spread(node object, options []any) (all []any) {
	for i, option := range options {
		each := maps.Clone(node)
		delete(each, "anyOf")
		if i > 0 {
			delete(each, "description")
		}
		if properties, has := each["properties"].(object); has {
			each["properties"] = maps.Clone(properties)
		}
		each["required"] = slices.Clone(as[[]any](each["required"]))
		merge(each, as[object](option))
		if len(as[[]any](each["required"])) == 0 {
			delete(each, "required")
		}
		if each = f.typed(each); each["anyOf"] != nil {
			all = append(all, as[[]any](each["anyOf"])...)
		} else {
			all = append(all, each)
		}
	}
	return all
}

func typeOf(value any) string {
	switch value.(type) {
	case bool:
		return "boolean"
	case float64:
		return "number"
	case []any:
		return "array"
	case object:
		return "object"
	}
	return "string"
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
