package team

import (
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"

	"teamtui/internal/locale"
	"teamtui/internal/yamlfile"
)

const maxItems = 200 // in any list

// file is what a team file may hold. Its own keys are used up in loading.
type file struct {
	Extends string   `json:"extends"`
	Remove  []string `json:"remove"`
	Team
	Steps []fileStep `json:"steps"`
}

type fileStep struct {
	Step
	Before   []string `json:"before"`
	Speakers []string `json:"speakers"`
}

// keyTable lists the keys of a struct in order, with the field for each.
type keyTable struct {
	names  []string
	fields map[string]reflect.StructField
}

var keyTables sync.Map

func keysOf(t reflect.Type) keyTable {
	if cached, ok := keyTables.Load(t); ok {
		return cached.(keyTable)
	}
	table := keyTable{fields: map[string]reflect.StructField{}}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("json"), ","); key != "" && key != "-" && key != "task" {
			table.names, table.fields[key] = append(table.names, key), field
		}
	}
	keyTables.Store(t, table)
	return table
}

// reserved holds what only the user decides, and where. Keys are in lower case, without _ and -.
var reserved = map[string]error{
	"gates":        locale.Errorf("choose it with --gates"),
	"network":      locale.Errorf("allow it with --network or `teamtui grants add network`"),
	"sandbox":      locale.Errorf("widen it with `teamtui grants add`"),
	"allowexposed": locale.Errorf("allow it with --allow-exposed"),
	"grants":       locale.Errorf("give them with --grant or `teamtui grants add`"),
	"baseurl":      locale.Errorf("set it in your config.yaml or in OPENAI_BASE_URL"),
	"apikey":       locale.Errorf("set it in your config.yaml or in a variable such as OPENAI_API_KEY"),
	"mcpservers":   locale.Errorf("list them in your mcp.json, with the roles that may use them"),
	"command":      locale.Errorf("a server's command goes in your mcp.json"),
	"env":          locale.Errorf("pass a variable with `teamtui grants add variable NAME`"),
}

// decode fills target from n. A blank leaves the zero value, which is how a file clears an inherited key.
func (m *Mistakes) decode(n *yamlfile.Node, what error, target reflect.Value) {
	if n.Shape == yamlfile.Blank {
		return
	}
	if wanted := m.fill(n, what, target); wanted != nil {
		m.add(n, locale.Errorf("%w takes %w", what, wanted))
	}
}

// fill returns what was wanted if n is of another type.
func (m *Mistakes) fill(n *yamlfile.Node, what error, target reflect.Value) (wanted error) {
	if own, hasOwnForm := target.Addr().Interface().(ownForm); hasOwnForm {
		return own.read(n)
	}
	switch target.Kind() {
	case reflect.Pointer:
		target.Set(reflect.New(target.Type().Elem()))
		return m.fill(n, what, target.Elem())
	case reflect.String:
		if n.Shape != yamlfile.Scalar {
			return locale.Errorf("one text; put quotes around text that holds `: ` or starts with a bracket")
		}
		target.SetString(n.Text)
	case reflect.Bool:
		if !strings.EqualFold(n.Text, "true") && !strings.EqualFold(n.Text, "false") {
			return locale.Errorf("true or false")
		}
		target.SetBool(strings.EqualFold(n.Text, "true"))
	case reflect.Int:
		number, err := strconv.Atoi(n.Text)
		if err != nil || number < 0 {
			return locale.Errorf("a whole number, 0 or more")
		}
		target.SetInt(int64(number))
	case reflect.Slice:
		return m.fillList(n, what, target)
	case reflect.Map:
		if n.Shape != yamlfile.Mapping {
			return locale.Errorf("names, each with a list, such as {Size: [small, large]}")
		}
		target.Set(reflect.MakeMap(target.Type()))
		for _, item := range n.Items {
			value := reflect.New(target.Type().Elem()).Elem()
			m.decode(item, errors.New("`"+item.Key+"`"), value)
			target.SetMapIndex(reflect.ValueOf(item.Key), value)
		}
	default:
		return m.fillStruct(n, target)
	}
	return nil
}

func (m *Mistakes) fillList(n *yamlfile.Node, what error, target reflect.Value) (wanted error) {
	items := n.Elements()
	if n.Shape == yamlfile.Mapping || n.Shape == yamlfile.Scalar && target.Type().Elem().Kind() != reflect.String {
		return locale.Errorf("a list; start each entry with `- `")
	} else if len(items) > maxItems {
		return locale.Errorf("at most %d entries", maxItems)
	}
	target.Set(reflect.MakeSlice(target.Type(), len(items), len(items))) // an empty list is not a missing one
	for i, item := range items {
		if item.Shape == yamlfile.Blank {
			m.add(item, locale.Errorf("%w has an empty entry", what))
		}
		m.decode(item, locale.Errorf("an entry of %w", what), target.Index(i))
	}
	return nil
}

func (m *Mistakes) fillStruct(n *yamlfile.Node, target reflect.Value) (wanted error) {
	keys := keysOf(target.Type())
	if n.Shape != yamlfile.Mapping {
		return locale.Errorf("keys with values, such as `%s: …`", keys.names[0])
	}
	for _, item := range n.Items {
		if field, known := keys.fields[item.Key]; known {
			m.decode(item, errors.New("`"+item.Key+"`"), target.FieldByIndex(field.Index))
		} else {
			m.unknownKey(item, keys.names)
		}
	}
	return nil
}

func (m *Mistakes) unknownKey(item *yamlfile.Node, known []string) {
	where, isReserved := reserved[strings.ToLower(strings.NewReplacer("_", "", "-", "").Replace(item.Key))]
	switch {
	case isReserved:
		m.add(item, locale.Errorf("a team file cannot set `%s`; %w", item.Key, where))
	case item.Key == "task":
		m.add(item, locale.Errorf("a team file cannot set `task`; use `prompt` for the work, or `for_each` to share out tasks"))
	case item.Shape == yamlfile.Blank && strings.Contains(item.Key, " ") && closest(item.Key, known) == "":
		m.add(item, locale.Errorf("unknown key %q; inside { }, put quotes around text that holds a comma", item.Key))
	default:
		m.oneOf(item, errUnknownKey, item.Key, known)
	}
}

// decodeFile also insists on the names by which roles and steps are merged.
func decodeFile(root *yamlfile.Node) (*file, error) {
	var mistakes Mistakes
	decoded := &file{}
	mistakes.decode(root, locale.Errorf("a team file"), reflect.ValueOf(decoded).Elem())
	if len(mistakes) > 0 {
		return nil, mistakes.err()
	}
	for _, what := range []string{"role", "step"} {
		entries := root.Get(what + "s").Items
		for i, entry := range entries {
			if entry.Get("name").Text == "" {
				mistakes.add(entry, locale.Errorf("this %s needs a `name`", what))
			} else if first := slices.IndexFunc(entries, func(other *yamlfile.Node) bool {
				return strings.EqualFold(other.Get("name").Text, entry.Get("name").Text)
			}); first < i {
				mistakes.add(entry.Get("name"), locale.Errorf("there is already a %s %q, at %s:%d", what, entries[first].Get("name").Text, entries[first].File, entries[first].Line))
			}
		}
	}
	return decoded, mistakes.err()
}
