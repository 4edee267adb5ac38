// Package paint colours text, fits it to cells and frames it. Wrap and Verbatim
// take any text; everything else takes text that is already safe to print.
package paint

import (
	"cmp"
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/colorprofile"
	"github.com/charmbracelet/x/ansi"

	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

// Ink is the escape that starts a style. The zero Ink is the terminal's default.
type Ink string

// Inks that need no theme.
const (
	Plain    Ink = ""
	Bold     Ink = "\x1b[22;1m" // also within faint text
	Reversed Ink = "\x1b[7m"
)

// Of returns text in this ink.
func (i Ink) Of(text string) string {
	if i == Plain || text == "" {
		return text
	}
	return string(i) + text + ansi.ResetStyle
}

func inkOf(style lipgloss.Style) Ink {
	escape, _, _ := strings.Cut(style.Render("x"), "x")
	return Ink(escape)
}

// Look is a theme's inks, and the way this terminal measures text.
type Look struct {
	Theme *themes.Theme
	// Family is the human's choice, whatever is being previewed.
	Family *themes.Family

	Muted, Accent, Success, Warning, Danger Ink
	Border, Focus, Added, Removed           Ink
	Heading, Code                           Ink

	preview *themes.Family // or nil
	method  ansi.Method

	// What the terminal has said of itself.
	answered, light, fewColours bool
}

// NewLook starts with the named theme, in its dark form until Adapt learns better.
// A name that themes.Load refuses gives the default, so the caller checks it first.
func NewLook(theme string) *Look {
	family, err := themes.Load(theme)
	if err != nil {
		family = themes.Default()
	}
	l := &Look{}
	l.measureBy(ansi.WcWidth)
	l.Choose(family)
	return l
}

func (l *Look) measureBy(method ansi.Method) {
	l.method = method
	styled.MeasureBy(method)
}

// Choose sets the theme, and says whether what was drawn must be drawn again.
func (l *Look) Choose(family *themes.Family) bool {
	l.Family = family
	return l.Preview(nil)
}

// Preview is Choose until it is given nil.
func (l *Look) Preview(family *themes.Family) bool {
	l.preview = family
	return l.ink()
}

func (l *Look) ink() (changed bool) {
	family, dark := cmp.Or(l.preview, l.Family), !l.light
	if !l.answered { // whoever names a light theme says that the terminal is light
		dark = family.For(true, false).Dark
	}
	t := family.For(dark, l.fewColours)
	if t == l.Theme {
		return false
	}
	l.Theme = t
	l.Muted, l.Accent, l.Success = inkOf(t.Muted), inkOf(t.Accent), inkOf(t.Success)
	l.Warning, l.Danger, l.Border, l.Focus = inkOf(t.Warning), inkOf(t.Danger), inkOf(t.Border), inkOf(t.Focus)
	l.Added, l.Removed, l.Heading, l.Code = inkOf(t.Added), inkOf(t.Removed), inkOf(t.Heading), inkOf(t.Code)
	return true
}

// Role is the ink of the role at an index.
func (l *Look) Role(index int) Ink { return inkOf(l.Theme.Roles[index%len(l.Theme.Roles)]) }

// Ask has the terminal report its background.
func (l *Look) Ask() tea.Cmd { return tea.RequestBackgroundColor }

// Tint gives a view the theme's background and text colour, which Bubble Tea takes back when it leaves
// the screen. It waits for the terminal's answer, which would otherwise be the theme's own background.
func (l *Look) Tint(view tea.View) tea.View {
	if t := l.Theme; l.answered && (!t.Transparent || t.Dark == l.light) {
		view.BackgroundColor, view.ForegroundColor = t.Background, t.Foreground
	}
	return view
}

// Adapt takes in what the terminal reports of itself, and says whether what was drawn must be drawn again.
func (l *Look) Adapt(msg tea.Msg) bool {
	method := l.method
	switch msg := msg.(type) {
	case tea.BackgroundColorMsg:
		l.answered, l.light = true, !msg.IsDark()
	case tea.ColorProfileMsg:
		l.fewColours = msg.Profile < colorprofile.ANSI256
	case tea.ModeReportMsg:
		// Borders stay straight beside emoji only if text is measured as Bubble Tea measures it.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			l.measureBy(ansi.GraphemeWidth)
		}
	}
	return l.ink() || l.method != method
}
