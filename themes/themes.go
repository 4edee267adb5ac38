// Package themes owns every colour on the screen, as embedded data. A theme
// keeps the terminal's own background and default foreground. Themes are
// shared, so callers must not change them.
package themes

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"sync"

	"charm.land/lipgloss/v2"
)

// Theme is a set of styles for one kind of background.
type Theme struct {
	Name string

	Text, Muted, Accent      lipgloss.Style
	Success, Warning, Danger lipgloss.Style
	Border, Focus            lipgloss.Style
	Added, Removed           lipgloss.Style
	// Roles has six distinct styles, by role index.
	Roles []lipgloss.Style

	// Markdown. Title is a first-level heading, and Code is code within prose.
	Title, Heading, Code, Link lipgloss.Style
	// The backgrounds of a diff's lines.
	AddedLine, RemovedLine lipgloss.Style
	// Syntax.
	Keyword, Type, Function, String, Number, Comment lipgloss.Style
}

var (
	//go:embed dark.json
	darkFile []byte
	//go:embed light.json
	lightFile []byte

	dark  = sync.OnceValue(func() *Theme { return parse(darkFile) })
	light = sync.OnceValue(func() *Theme { return parse(lightFile) })
)

// Dark returns the theme for a dark background.
func Dark() *Theme { return dark() }

// Light returns the theme for a light background.
func Light() *Theme { return light() }

type entry struct {
	Color, Background       string
	Bold, Italic, Underline bool
}

func (e entry) style() lipgloss.Style {
	style := lipgloss.NewStyle()
	if e.Color != "" {
		style = style.Foreground(lipgloss.Color(e.Color))
	}
	if e.Background != "" {
		style = style.Background(lipgloss.Color(e.Background))
	}
	// An attribute set to false would block one inherited from another style.
	if e.Bold {
		style = style.Bold(true)
	}
	if e.Italic {
		style = style.Italic(true)
	}
	if e.Underline {
		style = style.Underline(true)
	}
	return style
}

func parse(data []byte) *Theme {
	var file struct {
		Name   string
		Roles  []string
		Styles map[string]entry
	}
	if err := json.Unmarshal(data, &file); err != nil {
		panic(fmt.Errorf("embedded theme: %w", err))
	}
	t := &Theme{Name: file.Name}
	for name, style := range map[string]*lipgloss.Style{
		"text": &t.Text, "muted": &t.Muted, "accent": &t.Accent,
		"success": &t.Success, "warning": &t.Warning, "danger": &t.Danger,
		"border": &t.Border, "focus": &t.Focus, "added": &t.Added, "removed": &t.Removed,
		"title": &t.Title, "heading": &t.Heading, "code": &t.Code, "link": &t.Link,
		"added-line": &t.AddedLine, "removed-line": &t.RemovedLine,
		"keyword": &t.Keyword, "type": &t.Type, "function": &t.Function,
		"string": &t.String, "number": &t.Number, "comment": &t.Comment,
	} {
		*style = file.Styles[name].style()
	}
	for _, color := range file.Roles {
		t.Roles = append(t.Roles, entry{Color: color}.style())
	}
	return t
}
