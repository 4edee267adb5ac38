package action

import (
	"encoding/json"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

const (
	tries       = 20
	usualSpread = 10 // of a number, or a list's length, that has no bound
	deepest     = 8
)

// Random gives a legal move, whose free texts are from words. It is nil if it finds none, as for a text with a pattern.
func (r Rules) Random(dice *rand.Rand, words func() string) json.RawMessage {
	for range tries {
		if move, err := json.Marshal(roller{dice, words}.value(r.Schema(), 0)); err == nil && r.Check(move) == nil {
			return move
		}
	}
	return nil
}

type roller struct {
	*rand.Rand
	words func() string
}

func (r roller) value(s *jsonschema.Schema, depth int) any {
	if s == nil || depth > deepest {
		return nil
	}
	kind := s.Type
	if len(s.Types) > 0 {
		kind = s.Types[r.IntN(len(s.Types))]
	}
	switch forms := slices.Concat(s.OneOf, s.AnyOf); {
	case s.Const != nil:
		return *s.Const
	case len(s.Enum) > 0:
		return s.Enum[r.IntN(len(s.Enum))]
	case len(forms) > 0 && s.Properties == nil:
		return r.value(forms[r.IntN(len(forms))], depth+1)
	case kind == "boolean":
		return r.IntN(2) == 0
	case kind == "integer" || kind == "number":
		return r.number(s)
	case kind == "array":
		items := make([]any, r.between(s.MinItems, s.MaxItems))
		for i := range items {
			items[i] = r.value(s.Items, depth+1)
		}
		return items
	case kind == "object" || s.Properties != nil:
		return r.object(s, depth)
	}
	text := []rune(r.words())
	if s.MaxLength != nil {
		text = text[:min(len(text), max(*s.MaxLength, 0))]
	}
	return string(text)
}

func (r roller) object(s *jsonschema.Schema, depth int) map[string]any {
	object := map[string]any{}
	for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
		if slices.Contains(s.Required, name) || r.IntN(2) == 0 {
			object[name] = r.value(s.Properties[name], depth+1)
		}
	}
	return object
}

func (r roller) number(s *jsonschema.Schema) float64 {
	least, most := 0.0, float64(usualSpread)
	switch {
	case s.Minimum != nil && s.Maximum != nil:
		least, most = *s.Minimum, *s.Maximum
	case s.Minimum != nil:
		least, most = *s.Minimum, *s.Minimum+usualSpread
	case s.Maximum != nil:
		least, most = *s.Maximum-usualSpread, *s.Maximum
	}
	return max(least, math.Floor(least+r.Float64()*(most-least+1)))
}

func (r roller) between(least, most *int) int {
	low, spread := 0, usualSpread
	if least != nil {
		low = *least
	}
	if most != nil {
		spread = min(spread, *most-low)
	}
	return low + r.IntN(max(spread, 0)+1)
}
