package action

import (
	"encoding/json"

	"github.com/google/jsonschema-go/jsonschema"
)

// Rules say which moves are legal.
type Rules struct{ resolved *jsonschema.Resolved }

// Parse reads a JSON Schema. It follows no reference out of it.
func Parse(schema json.RawMessage) (Rules, error) {
	var parsed jsonschema.Schema
	if err := json.Unmarshal(schema, &parsed); err != nil {
		return Rules{}, err
	}
	resolved, err := parsed.Resolve(nil)
	return Rules{resolved}, err
}

// Schema must not be changed.
func (r Rules) Schema() *jsonschema.Schema { return r.resolved.Schema() }

// Check says why a move is not legal, if it is not.
func (r Rules) Check(move json.RawMessage) error {
	var value any
	if err := json.Unmarshal(move, &value); err != nil {
		return err
	}
	return r.resolved.Validate(value)
}
