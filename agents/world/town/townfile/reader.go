package townfile

import (
	"slices"
	"strings"
	"unicode/utf8"

	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/yamlfile"
)

// reader takes values from a file's nodes. It keeps the first mistake, and gives zero values after one.
type reader struct {
	locate func(line int, what error) error
	err    error
}

func (r *reader) refuse(n *yamlfile.Node, what error) {
	if r.err == nil {
		r.err = r.locate(n.Line, what)
	}
}

func keyed(n *yamlfile.Node, key string) *yamlfile.Node {
	field := *n
	field.Key = key
	return &field
}

// fields returns a mapping with its keys in small letters.
func (r *reader) fields(n *yamlfile.Node, known ...string) *yamlfile.Node {
	fields := n.Holding(yamlfile.Mapping, nil)
	if n.Shape == yamlfile.Scalar || n.Shape == yamlfile.List {
		r.refuse(n, locale.Errorf("this should be lines of `key: value`; the keys are %s", strings.Join(known, ", ")))
		return fields
	}
	for _, item := range n.Items {
		key := strings.ToLower(item.Key)
		if !slices.Contains(known, key) {
			r.refuse(item, locale.Errorf("%q is not a key here; use one of %s, or put quotes around text that holds `: `", phrase.Clip(item.Key, 20), strings.Join(known, ", ")))
		} else if fields.Has(key) {
			r.refuse(item, locale.Errorf("%q is here twice; remove or rename one", key))
		}
		fields.Items = append(fields.Items, keyed(item, key))
	}
	return fields
}

func (r *reader) required(n *yamlfile.Node, key string) *yamlfile.Node {
	value := n.Get(key)
	if strings.TrimSpace(value.Text) == "" && len(value.Items) == 0 {
		r.refuse(value, locale.Errorf("`%s` is missing or empty here; add it", key))
	}
	return value
}

// text is one line, so that it cannot pass for more of a prompt.
func (r *reader) text(n *yamlfile.Node, longest int) string {
	text := phrase.OneLine(n.Text)
	if n.Shape == yamlfile.List || n.Shape == yamlfile.Mapping {
		r.refuse(n, locale.Errorf("this should be plain text; put quotes around it"))
	} else if utf8.RuneCountInString(text) > longest {
		r.refuse(n, locale.Errorf("this has more than %d characters; shorten it", longest))
		return ""
	}
	return text
}

func (r *reader) atMost(n *yamlfile.Node, items []*yamlfile.Node, most int) []*yamlfile.Node {
	if len(items) > most {
		r.refuse(n, locale.Errorf("`%s` has more than %d entries; remove some", n.Key, most))
		return nil
	}
	return items
}

// named reads things with distinct names, as mappings of "name" and the keys. Each may be written
// as a bare name, as `NAME: text` for the first key, as `NAME:` above its keys, or with a `name` of its own.
func (r *reader) named(n *yamlfile.Node, most int, keys ...string) (entries []*yamlfile.Node) {
	known := append([]string{"name"}, keys...)
	var names []string
	for _, item := range r.atMost(n, commaList(n).Items, most) {
		switch {
		case n.Shape == yamlfile.Mapping:
			item = underItsName(item, keys[0])
		case item.Shape == yamlfile.Scalar:
			item = item.Holding(yamlfile.Mapping, []*yamlfile.Node{keyed(item, "name")})
		case item.Shape == yamlfile.Mapping && len(item.Items) == 1 && !slices.Contains(known, strings.ToLower(item.Items[0].Key)):
			item = underItsName(item.Items[0], keys[0])
		}
		entry := r.fields(item, known...)
		name := r.text(r.required(entry, "name"), longestName)
		if slices.Contains(names, strings.ToLower(name)) {
			r.refuse(entry, locale.Errorf("%q is here twice; remove or rename one", name))
		}
		entries, names = append(entries, entry), append(names, strings.ToLower(name))
	}
	return entries
}

func underItsName(field *yamlfile.Node, firstKey string) *yamlfile.Node {
	name := &yamlfile.Node{Line: field.Line, Shape: yamlfile.Scalar, Key: "name", Text: field.Key}
	if field.Shape == yamlfile.Mapping {
		return field.With(name)
	}
	return field.Holding(yamlfile.Mapping, []*yamlfile.Node{name, keyed(field, firstKey)})
}

// commaList reads `a, b` as a list, and parts a list's items at Chinese commas, which YAML takes for text.
func commaList(n *yamlfile.Node) *yamlfile.Node {
	if n.Shape == yamlfile.Mapping {
		return n
	}
	list := n.Holding(yamlfile.List, nil)
	for _, item := range n.Elements() {
		if item.Shape != yamlfile.Scalar {
			list.Items = append(list.Items, item)
			continue
		}
		for part := range strings.FieldsFuncSeq(item.Text, func(r rune) bool { return r == '，' || r == '、' || r == ',' && item == n }) {
			list.Items = append(list.Items, &yamlfile.Node{Line: item.Line, Shape: yamlfile.Scalar, Text: part})
		}
	}
	return list
}
