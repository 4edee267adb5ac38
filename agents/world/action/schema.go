// Package action deals in a seat's moves: their schemas, whether one is legal, and one at random.
package action

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
)

// Field is one part of a move, for a built-in world's schemas.
type Field struct {
	Name       string
	Schema     *jsonschema.Schema
	IsOptional bool
}

// Choice is one of some words.
func Choice(name string, words ...string) Field {
	schema := &jsonschema.Schema{Type: "string"}
	for _, word := range words {
		schema.Enum = append(schema.Enum, word)
	}
	return Field{Name: name, Schema: schema}
}

// Text is free text of at most so many characters.
func Text(name string, longest int) Field {
	return Field{Name: name, Schema: &jsonschema.Schema{Type: "string", MaxLength: &longest}}
}

// Number is a whole one.
func Number(name string, least, most int) Field {
	return Field{Name: name, Schema: &jsonschema.Schema{Type: "integer", Minimum: new(float64(least)), Maximum: new(float64(most))}}
}

// YesOrNo is true or false.
func YesOrNo(name string) Field {
	return Field{Name: name, Schema: &jsonschema.Schema{Type: "boolean"}}
}

// List holds items like one field, whose name it takes.
func List(item Field, least, most int) Field {
	return Field{Name: item.Name, Schema: &jsonschema.Schema{Type: "array", Items: item.Schema, MinItems: &least, MaxItems: &most}}
}

// Group is an object.
func Group(name string, fields ...Field) Field {
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, field := range fields {
		schema.Properties[field.Name], schema.PropertyOrder = field.Schema, append(schema.PropertyOrder, field.Name)
		if !field.IsOptional {
			schema.Required = append(schema.Required, field.Name)
		}
	}
	return Field{Name: name, Schema: schema}
}

// Optional is the field as one that a move may leave out.
func (f Field) Optional() Field {
	f.IsOptional = true
	return f
}

// Of is the schema of a move with these fields.
func Of(fields ...Field) json.RawMessage {
	data, _ := json.Marshal(Group("", fields...).Schema) // it holds only what the functions above put there
	return data
}
