package ui

import (
	"slices"

	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/themes"
	"teamtui/ui/paint"
)

// setTheme keeps the named theme or, given "", lists them all.
func (m *model) setTheme(name string) {
	if name == "" {
		m.listThemes()
		return
	}
	family, err := themes.Load(name)
	if err != nil {
		m.refuse("/theme "+name, locale.Explain(err))
		return
	}
	m.keepTheme(family)
}

func (m *model) keepTheme(family *themes.Family) {
	if m.look.Choose(family) {
		m.restyle()
	}
	if err := settings.Save(m.Session.Settings().Dirs, "theme", family.Name); err != nil {
		m.warn(locale.Explain(err))
	}
}

// listThemes puts the always-dark and always-light variants last, so that each step down shows a different theme.
func (m *model) listThemes() {
	var options []option
	families := map[int]*themes.Family{} // by option; nil shows the kept theme again
	names := themes.Names()
	for i := 0; i < len(names); i++ {
		family, err := themes.Load(names[i])
		o := option{name: names[i], take: func() { m.keepTheme(family) }}
		if err != nil {
			o.detail, o.take = "✗ "+locale.T("has a mistake; Enter shows it"), func() { m.warn(locale.Explain(err)) }
		} else {
			o.detail = m.describeTheme(family)
			names = append(names, slices.DeleteFunc(family.Pinned(), func(name string) bool { return slices.Contains(names, name) })...)
		}
		options, families[i] = append(options, o), family
	}
	list := m.ask("", locale.T("Which theme?"), options...)
	list.Selected = max(slices.Index(names, m.look.Family.Name), 0)
	list.preview = func(selected int) {
		if m.look.Preview(families[selected]) {
			m.restyle()
		}
	}
}

func (m *model) describeTheme(family *themes.Family) string {
	kind, use := locale.T("always light"), ""
	if family.Follows() {
		kind = locale.T("dark or light, as the terminal is")
	} else if family.For(true, false).Dark {
		kind = locale.T("always dark")
	}
	if family.Name == m.look.Family.Name {
		use = locale.T("in use")
	}
	return paint.Join(" · ", kind, use)
}
