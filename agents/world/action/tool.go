package action

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// Widen gives the tool's parameters, so that they fit this move and all that they fitted before.
// Tools stand first in a prompt, so any change to them costs the provider's cache. This way they soon stop changing.
func (r Rules) Widen(before json.RawMessage) json.RawMessage {
	move := r.Schema()
	tool := jsonschema.Schema{
		Type: "object", Required: move.Required, Defs: move.Defs, Definitions: move.Definitions, PropertyOrder: []string{notesField},
		Properties: map[string]*jsonschema.Schema{notesField: {Type: "string"}},
	}
	if before != nil {
		earlier := Must(before).Schema()
		maps.Copy(tool.Properties, earlier.Properties)
		tool.Required = slices.DeleteFunc(slices.Clone(earlier.Required), func(name string) bool { return !slices.Contains(move.Required, name) })
		tool.Defs, tool.Definitions = joined(earlier.Defs, move.Defs), joined(earlier.Definitions, move.Definitions)
	}
	for name, property := range move.Properties {
		tool.Properties[name] = widened(tool.Properties[name], property)
	}
	data, _ := json.Marshal(tool) // all of it was read from JSON
	return data
}

func joined(earlier, now map[string]*jsonschema.Schema) map[string]*jsonschema.Schema {
	if len(earlier) == 0 {
		return now
	}
	all := maps.Clone(earlier)
	maps.Copy(all, now)
	return all
}

func widened(earlier, now *jsonschema.Schema) *jsonschema.Schema {
	if now == nil {
		return &jsonschema.Schema{}
	}
	wide := *now
	wide.MaxLength = nil // local servers make a rule of grammar for each character, and a long text is cut anyway
	switch {
	case earlier == nil || earlier.Type != wide.Type || reflect.DeepEqual(*earlier, wide):
		return &wide
	case wide.Type == "object" || wide.Type == "array" || wide.Type == "" && wide.Enum == nil:
		return &wide
	}
	wide = jsonschema.Schema{Type: wide.Type, Description: earlier.Description}
	if earlier.Enum != nil && now.Enum != nil {
		wide.Enum = slices.Clone(earlier.Enum)
		for _, choice := range now.Enum {
			if !slices.ContainsFunc(wide.Enum, func(other any) bool { return reflect.DeepEqual(other, choice) }) {
				wide.Enum = append(wide.Enum, choice)
			}
		}
	}
	return &wide
}
