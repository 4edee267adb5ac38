// Package styled lays out coloured text for the markdown and diff views. Text
// is wrapped before any escape is added, so that widths are exact and no style
// outlives its line. Callers pass their text through Clean first.
package styled

import (
	"cmp"
	"fmt"
	"image/color"
	"sync"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/themes"
)

// Style is a look for text. The zero Style is the terminal's default.
type Style struct {
	Bold, Faint, Italic, Underline, Strike bool

	foreground, background string // SGR parameters
}

// With returns s with top laid over it.
func (s Style) With(top Style) Style {
	return Style{
		Bold:       s.Bold || top.Bold,
		Faint:      s.Faint || top.Faint,
		Italic:     s.Italic || top.Italic,
		Underline:  s.Underline || top.Underline,
		Strike:     s.Strike || top.Strike,
		foreground: cmp.Or(top.foreground, s.foreground),
		background: cmp.Or(top.background, s.background),
	}
}

// after returns a short escape that changes the style from previous to s.
func (s Style) after(previous Style) string {
	if s == (Style{}) {
		return "\x1b[m"
	}
	recoloured := previous
	recoloured.foreground = s.foreground
	if recoloured == s {
		return "\x1b[" + cmp.Or(s.foreground, "39") + "m"
	}
	parameters := ""
	add := func(on bool, parameter string) {
		if on {
			parameters += ";" + parameter
		}
	}
	add(previous != Style{}, "0")
	add(s.Bold, "1")
	add(s.Faint, "2")
	add(s.Italic, "3")
	add(s.Underline, "4")
	add(s.Strike, "9")
	add(s.foreground != "", s.foreground)
	add(s.background != "", s.background)
	return "\x1b[" + parameters[1:] + "m"
}

// Palette holds a theme's styles under the same names. Lip Gloss takes
// microseconds to render each piece of text, which is too slow for code.
type Palette struct {
	Muted, Accent, Success, Warning, Border          Style
	Heading                                          Style
	Added, Removed, AddedLine, RemovedLine           Style
	Keyword, Type, Function, String, Number, Comment Style

	Glamour glamour.StyleConfig
}

var palettes sync.Map

// For returns the shared palette of a theme.
func For(t *themes.Theme) *Palette {
	if known, ok := palettes.Load(t); ok {
		return known.(*Palette)
	}
	p := &Palette{
		Muted: from(t.Muted), Accent: from(t.Accent), Success: from(t.Success),
		Warning: from(t.Warning), Border: from(t.Border),
		Heading: from(t.Heading), Glamour: t.Glamour(),
		Added: from(t.Added), Removed: from(t.Removed),
		AddedLine: from(t.AddedLine), RemovedLine: from(t.RemovedLine),
		Keyword: from(t.Keyword), Type: from(t.Type), Function: from(t.Function),
		String: from(t.String), Number: from(t.Number), Comment: from(t.Comment),
	}
	palettes.Store(t, p)
	return p
}

func from(s lipgloss.Style) Style {
	return Style{
		Bold: s.GetBold(), Faint: s.GetFaint(), Italic: s.GetItalic(), Underline: s.GetUnderline(),
		foreground: colorParameter("38", s.GetForeground()),
		background: colorParameter("48", s.GetBackground()),
	}
}

func colorParameter(layer string, c color.Color) string {
	if _, unset := c.(lipgloss.NoColor); unset || c == nil {
		return ""
	}
	if basic, is := c.(ansi.BasicColor); is { // the terminal decides how these look
		return fmt.Sprintf("%s;5;%d", layer, basic)
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("%s;2;%d;%d;%d", layer, r>>8, g>>8, b>>8)
}
