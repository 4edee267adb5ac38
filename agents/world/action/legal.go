package action

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"teamtui/internal/lazy"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

const longestFault = 300 // bytes; the library quotes the whole value

// Rules say which moves are legal.
type Rules struct{ resolved *jsonschema.Resolved }

type parsed struct {
	rules Rules
	err   error
}

// A world asks for the same few moves again and again.
var parse = lazy.Memo(1000, func(text string) (p parsed) {
	whole, err := withoutRefs(text)
	if err != nil {
		return parsed{err: err}
	}
	var schema jsonschema.Schema
	if p.err = json.Unmarshal(whole, &schema); p.err != nil {
		return p
	}
	if schema.Type != "object" && (schema.Type != "" || schema.Properties == nil) {
		return parsed{err: locale.Errorf(`a move is an object, so write {"type": "object", "properties": {…}}`)}
	}
	p.rules.resolved, p.err = schema.Resolve(nil)
	return p
})

// Parse reads the JSON Schema of an object. It follows no reference out of it.
func Parse(schema json.RawMessage) (Rules, error) {
	p := parse(string(schema))
	return p.rules, p.err
}

// Must is Parse for a schema of a frame that has been checked.
func Must(schema json.RawMessage) Rules { return parse(string(schema)).rules }

// Schema must not be changed.
func (r Rules) Schema() *jsonschema.Schema { return r.resolved.Schema() }

// Check says why a move is not legal, if it is not.
func (r Rules) Check(move json.RawMessage) error {
	var fields map[string]any
	if json.Unmarshal(move, &fields) != nil || fields == nil {
		return locale.Errorf("the move is no JSON object")
	}
	err := r.resolved.Validate(fields)
	if err == nil {
		return nil
	}
	for _, name := range r.Fields() { // the usual faults, in plainer words than the library's
		value, isGiven := fields[name]
		if !isGiven && slices.Contains(r.Schema().Required, name) {
			return locale.Errorf("the move lacks `%s`", name)
		}
		if choices := r.Choices(name); isGiven && len(choices) > 0 && !slices.Contains(choices, fmt.Sprint(value)) {
			return locale.Errorf("`%s` must be one of %s", name, strings.Join(choices, ", "))
		}
		if field := r.Field(name); isGiven && field != nil && (field.Type == "integer" || field.Type == "number") {
			if err := checkNumber(name, value, field); err != nil {
				return err
			}
		}
	}
	text := err.Error()
	if at := strings.LastIndex(text, "validating "); at >= 0 {
		text = strings.TrimPrefix(strings.TrimPrefix(text[at+len("validating "):], "/properties/"), "root: ")
	}
	return locale.Errorf("the move is not legal: %s", phrase.ClipBytes(text, longestFault))
}

func checkNumber(name string, value any, field *jsonschema.Schema) error {
	switch number, isNumber := value.(float64); {
	case !isNumber && value != nil:
		return locale.Errorf("`%s` must be a number", name)
	case isNumber && field.Minimum != nil && number < *field.Minimum:
		return locale.Errorf("`%s` is below its minimum of %s", name, strconv.FormatFloat(*field.Minimum, 'f', -1, 64))
	case isNumber && field.Maximum != nil && number > *field.Maximum:
		return locale.Errorf("`%s` is above its maximum of %s", name, strconv.FormatFloat(*field.Maximum, 'f', -1, 64))
	}
	return nil
}

// Fields names those of a move, the required ones first.
func (r Rules) Fields() []string {
	names := slices.Clone(r.Schema().Required)
	for _, name := range slices.Sorted(maps.Keys(r.Schema().Properties)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// MainField names the one field that a move needs, or is "".
func (r Rules) MainField() string {
	if fields := r.Fields(); len(fields) == 1 || len(r.Schema().Required) == 1 {
		return fields[0]
	}
	return ""
}

// Field is the schema of one, or nil. It must not be changed.
func (r Rules) Field(name string) *jsonschema.Schema { return withoutNull(r.Schema().Properties[name]) }

// Choices lists the values that a field can have, if they are few.
func (r Rules) Choices(field string) (choices []string) {
	if schema := r.Field(field); schema != nil {
		for _, value := range schema.Enum {
			choices = append(choices, fmt.Sprint(value))
		}
	}
	return choices
}
