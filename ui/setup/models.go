package setup

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// modelList is the server's models under a filter, whose text can also stand as a name.
type modelList struct {
	// usual is the provider's default, and chosen the one in use or last tried. Either may be "".
	usual, chosen string
	// listed says that names came from the server.
	listed bool
	names  []string
	filter *field.Field
	rows   []string
	// typed says that the last row is the filter's text.
	typed bool
	menu  scroll.Menu
}

func newModelList(look *paint.Look, usual string) modelList {
	return modelList{usual: usual, filter: field.New(look, "")}
}

// fill sorts the server's names, with the default first. Without any, the known ones are offered.
func (l *modelList) fill(names []string) {
	if l.listed = len(names) > 0; !l.listed {
		names = []string{l.usual, l.chosen}
	}
	l.names = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(names))), func(name string) bool { return name == "" })
	toFront(l.names, l.usual)
	l.match()
	l.menu.Selected = max(slices.Index(l.rows, cmp.Or(l.chosen, l.usual)), 0)
}

func toFront(names []string, name string) {
	if i := slices.Index(names, name); i > 0 {
		copy(names[1:], names[:i])
		names[0] = name
	}
}

// match keeps the names that hold every word of the filter, an exact one first.
func (l *modelList) match() {
	text := strings.TrimSpace(l.filter.Text())
	words := strings.Fields(strings.ToLower(text))
	l.rows = slices.DeleteFunc(slices.Clone(l.names), func(name string) bool {
		name = strings.ToLower(name)
		return slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(name, word) })
	})
	toFront(l.rows, text)
	if l.typed = text != "" && !slices.Contains(l.rows, text); l.typed {
		l.rows = append(l.rows, text)
	}
	l.menu = scroll.Menu{Count: len(l.rows)}
}

func (l *modelList) selected() string {
	if len(l.rows) == 0 {
		return ""
	}
	return l.rows[l.menu.Selected]
}
