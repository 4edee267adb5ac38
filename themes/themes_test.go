package themes

import (
	"fmt"
	"image/color"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// contrast is the WCAG ratio.
func contrast(a, b color.Color) float64 {
	luminance := func(c color.Color) float64 {
		linear := func(v uint32) float64 {
			if share := float64(v) / 0xffff; share > 0.04045 {
				return math.Pow((share+0.055)/1.055, 2.4)
			}
			return float64(v) / 0xffff / 12.92
		}
		r, g, b, _ := c.RGBA()
		return 0.2126*linear(r) + 0.7152*linear(g) + 0.0722*linear(b) + 0.05
	}
	return max(luminance(a)/luminance(b), luminance(b)/luminance(a))
}

// own gives the user these files in themes/, as names and contents.
func own(t *testing.T, files ...string) {
	t.Helper()
	home := t.TempDir()
	t.Setenv("TEAMTUI_HOME", home)
	if err := os.Mkdir(filepath.Join(home, "themes"), 0o700); err != nil {
		t.Fatal(err)
	}
	for file := range slices.Chunk(files, 2) {
		if err := os.WriteFile(filepath.Join(home, "themes", file[0]), []byte(file[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, name string) *Family {
	t.Helper()
	family, err := Load(name)
	if err != nil {
		t.Fatal(err)
	}
	return family
}

func inks(theme *Theme) map[string]color.Color {
	all := map[string]color.Color{"text": theme.Foreground}
	for _, s := range theme.styles() {
		if s.name != "border" && !strings.HasSuffix(s.name, "-line") {
			all[s.name] = s.style.GetForeground()
		}
	}
	for i, role := range theme.Roles {
		all[fmt.Sprint("role ", i)] = role.GetForeground()
	}
	return all
}

func TestEveryBuiltInColourIsReadable(t *testing.T) {
	own(t)
	for _, name := range slices.DeleteFunc(Names(), func(name string) bool { return name == terminalTheme }) {
		for _, dark := range []bool{true, false} {
			theme, least, leastInDiffs, leastBorder := load(t, name).For(dark, false), 4.5, 3.0, 1.5
			if name == "high-contrast" {
				least, leastInDiffs, leastBorder = 7, 6, 7
			}
			check := func(what string, ink, paper color.Color, least float64) {
				if ratio := contrast(ink, paper); ratio < least || ink == (lipgloss.NoColor{}) {
					t.Errorf("%s, %s: %s has a contrast of %.2f on %v", name, kindOf(theme), what, ratio, paper)
				}
			}
			check("the border", theme.Border.GetForeground(), theme.Background, leastBorder)
			for what, ink := range inks(theme) {
				rounded := color.Color(ansi.Convert256(ink))
				if what == "text" { // the terminal is given it exactly
					rounded = ink
				}
				check(what, ink, theme.Background, least)
				check(what+" in 256 colours", rounded, theme.Background, least-0.5)
				for _, tint := range []color.Color{theme.AddedLine.GetBackground(), theme.RemovedLine.GetBackground()} {
					check(what, ink, tint, least)
					check(what+" in 256 colours", rounded, ansi.Convert256(tint), leastInDiffs)
				}
			}
		}
	}
}

func TestANameFollowsTheTerminalUnlessItIsPinned(t *testing.T) {
	own(t, "Paper.YML", "background: '#fffff0'", "mine.yaml", "extends: gruvbox")
	for name, want := range map[string]string{
		"": "dark light", "auto": "dark light", "dark": "dark dark", "Light": "light light", "nord": "dark dark",
		"Tokyo Night": "dark light", "high_contrast-light": "light light", "mine-dark": "dark dark", "paper": "light light",
	} {
		if family := load(t, name); kindOf(family.For(true, false))+" "+kindOf(family.For(false, false)) != want {
			t.Errorf("%q is not %s", name, want)
		}
	}
	if _, err := Load("../drakula"); err == nil || !strings.Contains(err.Error(), "mine, paper, auto, dark, light, catppuccin, dracula") {
		t.Errorf("an unknown name gives %v", err)
	}
}

func TestAFileSetsOnlyWhatItNames(t *testing.T) {
	const clean = "extends: gruvbox\naccent: \"#ff8800 bold\"\nlight:\n  added-line: 194\n  code: \"#000080\"\n"
	own(t, "gruvbox.yaml", clean, "empty.yaml", "# later\n",
		"curly.yaml", strings.NewReplacer(`"#`, "“#", "\"\n", "”\r").Replace(clean),
		"saved.yaml", "\uFEFF---\r\n\r\nLight:\r\n    Added_Line: '194' \r\n    code: 000080\r\nAccent: Bold, FF8800 #83a598\r\nextends: Gruvbox # warm\r\n")
	for _, dark := range []bool{true, false} {
		want := *builtIn("gruvbox").For(dark, false)
		if want.Accent = lipgloss.NewStyle().Bold(true).Foreground(lipgloss.Color("#ff8800")); !dark {
			want.AddedLine = lipgloss.NewStyle().Background(lipgloss.Color("194"))
			want.Code = lipgloss.NewStyle().Foreground(lipgloss.Color("#000080"))
		}
		for name, want := range map[string]*Theme{"gruvbox": &want, "saved": &want, "curly": &want, "empty": Default().For(dark, false)} {
			if got := load(t, name).For(dark, false); !reflect.DeepEqual(got, want) {
				t.Errorf("%s, %s: accent is %q", name, kindOf(got), got.Accent.Render("x"))
			}
		}
	}
}

func TestAMistakeIsNamedWithItsLine(t *testing.T) {
	for content, want := range map[string]string{
		"muted: red\naccent: #ff8800":     "line 2: a colour is missing: put it in quotes",
		"dark:\n  acent: red":             `line 2: there is no setting "acent"`,
		"\n\nlight:\n  code: '#12345'":    `line 4: "#12345" is not a colour`,
		"code: red blinking":              `line 1: "red blinking" is not a colour`,
		"code: 256":                       `line 1: "256" is not a colour`,
		"code: bold #ff8800":              "line 1: a colour is missing: put it in quotes",
		"code: {color: red}":              "line 1: a colour is missing",
		"extends: mine":                   `line 1: there is no theme "mine"`,
		"roles: []":                       "line 1: roles is a list",
		"transparent: maybe":              "line 1: transparent is true or false",
		"dark: true":                      "line 1: settings belong here",
		"code: red\ncode: blue":           `line 2: mapping key "code" already defined`,
		"dark:\n\tcode: red":              "line 2: YAML is indented with spaces",
		"extends: nord\nlight:\n  a: red": `line 3: there is no setting "a"`,
		strings.Repeat("#", 1<<17):        "larger than 64 KB",
	} {
		own(t, "mine.yaml", content)
		if _, err := Load("mine"); err == nil || !strings.Contains(err.Error(), "mine.yaml") || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q gives %v", content, err)
		}
	}
}

func TestSixteenColoursGiveTheTerminalsOwn(t *testing.T) {
	own(t, "mine.yaml", "extends: dracula\naccent: bright-yellow")
	for _, name := range Names() {
		theme := load(t, name).For(true, true)
		for _, s := range theme.styles() {
			if !areBasic(*s.style) || !areBasic(theme.Roles...) || theme.Background != nil {
				t.Errorf("%s draws %s as %q", name, s.name, s.style.Render("x"))
			}
		}
	}
	if accent := load(t, "mine").For(true, true).Accent.GetForeground(); accent != ansi.BrightYellow {
		t.Errorf("the user's accent became %v", accent)
	}
}

func TestTheManualsExampleIsATheme(t *testing.T) {
	manual, err := os.ReadFile("../docs/themes.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(manual), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	own(t, "mine.yaml", example)
	theme := load(t, "mine").For(true, false)
	if !theme.Transparent || !theme.Accent.GetBold() {
		t.Errorf("the example has no effect:\n%s", example)
	}
	names := Names()[1:]
	for _, s := range theme.styles() {
		names = append(names, s.name)
	}
	for _, name := range names {
		if !strings.Contains(string(manual), "`"+name+"`") {
			t.Errorf("the manual lacks %s", name)
		}
	}
}

func BenchmarkDefault(b *testing.B) {
	for b.Loop() {
		parsed.Clear()
		Default()
	}
}
