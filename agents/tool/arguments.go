package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Models carry over the argument names of the harness that they were trained in. A field's tag `also` lists those.
// Letter case, underscores and hyphens in a name do not matter.

// remarks are arguments in which a model only says why it calls.
var remarks = []string{"description", "explanation", "justification", "reason", "instruction", "instructions"}

// onPath is the argument that most tools have.
type onPath struct {
	Path string `json:"path" also:"filepath file filename targetfile absolutepath relativepath directory dir dirpath folder targetdirectory source from oldpath"`
}

// decode fills a struct from a call's arguments. One that it has no field for is an error, since the model counts on its effect.
func decode(written []byte, arguments any) error {
	var given map[string]json.RawMessage
	if err := json.Unmarshal(written, &given); err != nil {
		return fmt.Errorf("the arguments are not the JSON object that the tool takes: %w", err)
	}
	target := reflect.ValueOf(arguments).Elem()
	fields := slices.DeleteFunc(reflect.VisibleFields(target.Type()), func(field reflect.StructField) bool { return field.Anonymous })
	setBy := map[string]string{}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		i := slices.IndexFunc(fields, func(field reflect.StructField) bool { return isCalled(field, name) })
		if string(given[name]) == "null" || i < 0 && slices.Contains(remarks, plain(name)) {
			continue
		} else if i < 0 {
			return fmt.Errorf("the tool has no argument %.80q, so nothing was done; it takes: %s", name, strings.Join(namesOf(fields), ", "))
		}
		if other, isSet := setBy[fields[i].Name]; isSet && !bytes.Equal(given[other], given[name]) {
			return fmt.Errorf("the arguments %s and %s mean the same and differ; give only one", other, name)
		}
		setBy[fields[i].Name] = name
		if err := decodeValue(given[name], target.FieldByIndex(fields[i].Index)); err != nil {
			return fmt.Errorf("the arguments are not the JSON object that the tool takes: %s: %w", name, err)
		}
	}
	return nil
}

// decodeValue also takes a number, a truth value or a list that stands in quotes.
func decodeValue(value json.RawMessage, field reflect.Value) error {
	err := json.Unmarshal(value, field.Addr().Interface())
	if text, unquoteErr := strconv.Unquote(string(value)); err != nil && unquoteErr == nil {
		if json.Unmarshal([]byte(strings.ToLower(text)), field.Addr().Interface()) == nil {
			return nil
		}
	}
	return err
}

func plain(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(name))
}

func isCalled(field reflect.StructField, name string) bool {
	return plain(name) == plain(field.Tag.Get("json")) || slices.Contains(strings.Fields(field.Tag.Get("also")), plain(name))
}

func namesOf(fields []reflect.StructField) (names []string) {
	for _, field := range fields {
		names = append(names, field.Tag.Get("json"))
	}
	return names
}
