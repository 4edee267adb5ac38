package action

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"golang.org/x/text/width"
)

// fitted makes a move of fields as a model or a person gives them, and says why if it is not legal.
func (r Rules) fitted(fields map[string]any) (json.RawMessage, error) {
	var move bytes.Buffer
	encoder := json.NewEncoder(&move)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(fit(fields, r.Schema())); err != nil {
		return nil, err
	}
	return bytes.TrimSpace(move.Bytes()), r.Check(move.Bytes())
}

// fit mends what has only one reading: letter case, a number in quotes, a text that is too long, a field that nobody asked for.
func fit(value any, schema *jsonschema.Schema) any {
	if schema == nil {
		return value
	}
	switch value := value.(type) {
	case map[string]any:
		return fitObject(value, schema)
	case []any:
		for i, item := range value {
			value[i] = fit(item, schema.Items)
		}
	case string:
		return fitText(value, schema)
	case json.Number:
		if schema.Type == "string" {
			return fitText(value.String(), schema)
		}
	}
	return value
}

func fitObject(fields map[string]any, schema *jsonschema.Schema) map[string]any {
	if schema.Properties == nil {
		return fields
	}
	known := map[string]any{}
	for name, property := range schema.Properties {
		value, isGiven := fields[name]
		for written, other := range fields {
			if !isGiven && strings.EqualFold(written, name) {
				value = other
			}
		}
		if value != nil || isGiven && property != nil && property.Type == "" {
			known[name] = fit(value, property)
		}
	}
	for name, value := range fields {
		if _, isKnown := schema.Properties[name]; !isKnown && schema.AdditionalProperties != nil && schema.AdditionalProperties.Not == nil {
			known[name] = value
		}
	}
	return known
}

func fitText(text string, schema *jsonschema.Schema) any {
	word := strings.TrimSpace(width.Narrow.String(text))
	var near []any
	for _, choice := range schema.Enum {
		if written := fmt.Sprint(choice); written == text {
			return choice
		} else if strings.EqualFold(width.Narrow.String(written), word) {
			near = append(near, choice)
		}
	}
	if len(near) == 1 {
		return near[0]
	}
	if schema.Type == "string" || schema.Type == "" {
		if letters := []rune(text); schema.MaxLength != nil && len(letters) > *schema.MaxLength {
			return string(letters[:max(*schema.MaxLength, 0)])
		}
		return text
	}
	if yes, isWord := truthOf(word); isWord && schema.Type == "boolean" {
		return yes
	}
	for _, written := range []string{text, word} {
		if value, rest := decodeFirst(written); value != nil && strings.TrimSpace(rest) == "" {
			if _, isText := value.(string); !isText {
				return fit(value, schema)
			}
		}
	}
	if schema.Type == "array" {
		return fit(itemsOf(text), schema)
	}
	return text
}

func truthOf(word string) (yes, isWord bool) {
	switch strings.ToLower(word) {
	case "true", "yes", "y", "是":
		return true, true
	case "false", "no", "n", "否", "不":
		return false, true
	}
	return false, false
}

// itemsOf takes a line for an item or, in one line, what stands between commas.
func itemsOf(text string) []any {
	separators, items := ",，、;；", []any{}
	if strings.Contains(strings.TrimSpace(text), "\n") {
		separators = "\n"
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return strings.ContainsRune(separators, r) }) {
		if item = strings.TrimPrefix(strings.TrimSpace(item), "- "); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// decodeFirst reads the JSON value with which a text starts, or gives nil. Numbers keep their digits.
func decodeFirst(text string) (value any, rest string) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil {
		return nil, text
	}
	return value, text[decoder.InputOffset():]
}
