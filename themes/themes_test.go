package themes

import (
	"image/color"
	"math"
	"reflect"
	"testing"

	"charm.land/lipgloss/v2"
)

// contrast is the WCAG ratio, of which text needs 4.5.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(v uint32) float64 { return math.Pow((float64(v)/0xffff+0.055)/1.055, 2.4) }
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

func TestEveryColourIsSetAndReadable(t *testing.T) {
	for theme, terminal := range map[*Theme]string{Dark(): "#282c34", Light(): "#f5f5f5"} {
		styles := map[string]lipgloss.Style{}
		for field, value := range reflect.ValueOf(*theme).Fields() {
			if style, ok := value.Interface().(lipgloss.Style); ok {
				styles[field.Name] = style
			}
		}
		for _, name := range []string{"Text", "Border", "AddedLine", "RemovedLine"} {
			delete(styles, name)
		}
		for _, role := range theme.Roles {
			styles[role.Render("role")] = role
		}
		for name, style := range styles {
			if style.GetForeground() == (lipgloss.NoColor{}) || style.GetBackground() != (lipgloss.NoColor{}) {
				t.Errorf("%s %s must set a foreground and no background", theme.Name, name)
			}
			for _, background := range []color.Color{
				lipgloss.Color(terminal), theme.AddedLine.GetBackground(), theme.RemovedLine.GetBackground(),
			} {
				if ratio := contrast(style.GetForeground(), background); ratio < 4.5 {
					t.Errorf("%s %s has contrast %.1f on %v", theme.Name, name, ratio, background)
				}
			}
		}
	}
}

func TestRolesDifferAndTextIsTheTerminals(t *testing.T) {
	for _, theme := range []*Theme{Dark(), Light()} {
		looks := map[string]bool{}
		for _, role := range theme.Roles {
			looks[role.Render("x")] = true
		}
		if text := theme.Text.Render("x"); len(looks) != 6 || text != "x" {
			t.Errorf("%s has %d role colours, and draws text as %q", theme.Name, len(looks), text)
		}
	}
}

func BenchmarkParse(b *testing.B) {
	for b.Loop() {
		parse(darkFile)
	}
}
