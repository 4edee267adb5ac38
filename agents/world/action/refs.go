package action

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"teamtui/internal/locale"
)

// The limits of a schema once its references are written out.
const (
	deepestSchema = 64
	largestSchema = 100_000 // values
)

// withoutRefs writes out each `$ref`, with which libraries such as pydantic give an enum. The validator would follow a circle of them until the stack ends.
func withoutRefs(schema string) ([]byte, error) {
	if !strings.ContainsAny(schema, `$\`) { // an escape can spell one too
		return []byte(schema), nil
	}
	root, _ := decodeFirst(schema)
	whole, err := (&inliner{root: root}).inline(root, 0)
	if err != nil {
		return nil, err
	}
	return json.Marshal(whole)
}

type inliner struct {
	root   any
	values int
}

func (in *inliner) inline(value any, depth int) (_ any, err error) {
	if in.values++; depth > deepestSchema || in.values > largestSchema {
		return nil, locale.Errorf("it refers to itself, or is too large; write a simpler one")
	}
	switch value := value.(type) {
	case []any:
		items := slices.Clone(value)
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = in.inline(items[i], depth+1)
		}
		return items, err
	case map[string]any:
		return in.inlineObject(maps.Clone(value), depth)
	}
	return value, nil
}

func (in *inliner) inlineObject(object map[string]any, depth int) (_ any, err error) {
	for _, key := range []string{"$ref", "$dynamicRef"} {
		if ref, isRef := object[key].(string); isRef {
			target := in.at(ref)
			if target == nil {
				return nil, locale.Errorf("its `$ref` %q names no part of it; write one such as #/$defs/NAME", ref)
			}
			delete(object, key)
			maps.Copy(target, object)
			return in.inline(target, depth+1)
		}
	}
	for key, part := range object {
		if object[key], err = in.inline(part, depth+1); err != nil {
			return nil, err
		}
	}
	return object, nil
}

// at gives a copy of what a reference names, or nil.
func (in *inliner) at(ref string) map[string]any {
	path := strings.Split(ref, "/")
	object, _ := in.root.(map[string]any)
	if path[0] != "#" {
		return nil
	}
	for _, key := range path[1:] {
		object, _ = object[key].(map[string]any)
	}
	return maps.Clone(object)
}

// withoutNull gives the one form of a value that may also be null, as libraries write an optional field.
func withoutNull(schema *jsonschema.Schema) *jsonschema.Schema {
	if schema == nil || schema.Type != "" {
		return schema
	}
	if types := slices.DeleteFunc(slices.Clone(schema.Types), func(name string) bool { return name == "null" }); len(types) == 1 {
		one := *schema
		one.Type, one.Types = types[0], nil
		return &one
	}
	forms := slices.DeleteFunc(slices.Concat(schema.AnyOf, schema.OneOf), func(form *jsonschema.Schema) bool { return form == nil || form.Type == "null" })
	if len(forms) == 1 && schema.Properties == nil {
		return forms[0]
	}
	return schema
}
