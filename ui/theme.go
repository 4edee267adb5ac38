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

// listThemes puts the names that pin a family last, so that each step down shows a new one.
func (m *model) listThemes() {
	var options []option
	var previews []*themes.Family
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
		options, previews = append(options, o), append(previews, family)
	}
	m.ask("", locale.T("Which theme?"), options...)
	m.choice.previews, m.choice.Selected = previews, max(slices.Index(names, m.look.Family.Name), 0)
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

// previewTheme shows the theme that is selected in the list, and the kept one again however the list closes.
func (m *model) previewTheme() {
	var family *themes.Family
	if c := m.choice; c != nil && c.previews != nil {
		family = c.previews[c.Selected]
	}
	if m.look.Preview(family) {
		m.restyle()
	}
}
