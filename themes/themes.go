// Package themes owns every colour on the screen, as data: the files in builtin/, and the user's
// own in the same form. A file is read only when its theme is asked for. Themes are shared, so
// callers must not change them.
package themes

import (
	"image/color"
	"strings"
	"sync"

	"charm.land/lipgloss/v2"
)

// Theme is a set of styles for one kind of background.
type Theme struct {
	Dark bool
	// Background and Foreground replace the terminal's own, unless they are nil.
	Background, Foreground color.Color
	// Transparent keeps the terminal's own if they are of the same kind, dark or light.
	Transparent bool

	Muted, Accent            lipgloss.Style
	Success, Warning, Danger lipgloss.Style
	Border, Focus            lipgloss.Style
	Added, Removed           lipgloss.Style
	// Roles has at least one style, by role index.
	Roles []lipgloss.Style

	// Markdown. Title is a first-level heading, and Code is code within prose.
	Title, Heading, Code, Link lipgloss.Style
	// The backgrounds of a diff's lines.
	AddedLine, RemovedLine lipgloss.Style
	// Syntax.
	Keyword, Type, Function, String, Number, Comment lipgloss.Style
}

type namedStyle struct {
	name  string
	style *lipgloss.Style
}

// styles gives each style the name that it has in a file.
func (t *Theme) styles() []namedStyle {
	return []namedStyle{
		{"muted", &t.Muted}, {"accent", &t.Accent}, {"success", &t.Success}, {"warning", &t.Warning}, {"danger", &t.Danger},
		{"border", &t.Border}, {"focus", &t.Focus}, {"added", &t.Added}, {"removed", &t.Removed},
		{"added-line", &t.AddedLine}, {"removed-line", &t.RemovedLine},
		{"title", &t.Title}, {"heading", &t.Heading}, {"code", &t.Code}, {"link", &t.Link},
		{"keyword", &t.Keyword}, {"type", &t.Type}, {"function", &t.Function},
		{"string", &t.String}, {"number", &t.Number}, {"comment", &t.Comment},
	}
}

// Family is what a name stands for: a theme for dark terminals and one for light ones, which may be the same.
type Family struct {
	Name string

	dark, light *Theme
	basic       sync.Map // a theme's form in sixteen colours
}

// For returns the theme for a terminal. Given only sixteen colours, or none, each style that
// has another is replaced by that of the theme "terminal", since the nearest is often unreadable.
func (f *Family) For(darkBackground, fewColours bool) *Theme {
	t := f.light
	if darkBackground {
		t = f.dark
	}
	if !fewColours {
		return t
	}
	known, found := f.basic.Load(darkBackground)
	if !found {
		known, _ = f.basic.LoadOrStore(darkBackground, t.within(builtIn(terminalTheme).For(darkBackground, false)))
	}
	return known.(*Theme)
}

func (t *Theme) within(plain *Theme) *Theme {
	mixed, own := *plain, t.styles()
	for i, s := range mixed.styles() {
		if areBasic(*own[i].style) {
			*s.style = *own[i].style
		}
	}
	if areBasic(t.Roles...) {
		mixed.Roles = t.Roles
	}
	return &mixed
}

// pinned returns the family that a name's ending, such as "-dark", makes of this one.
func (f *Family) pinned(name string) *Family {
	t := f.For(strings.HasSuffix(name, darkKind), false)
	return &Family{Name: name, dark: t, light: t}
}

// Follows reports whether the terminal's background decides which theme is used.
func (f *Family) Follows() bool { return f.dark.Dark != f.light.Dark }
