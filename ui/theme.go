package ui

import (
	"slices"
	"strings"

	"teamtui/themes"
)

func (m *model) setTheme(name string) {
	names := []string{themes.Dark().Name, themes.Light().Name}
	if name = strings.ToLower(name); name == "" {
		name = names[1-slices.Index(names, m.look.Theme.Name)]
	}
	if !slices.Contains(names, name) {
		m.refuse("/theme "+name, "Name a theme: "+strings.Join(names, " or ")+".")
		return
	}
	m.look.Choose(name)
	m.restyle()
}
