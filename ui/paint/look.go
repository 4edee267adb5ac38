// Package paint colours text, fits it to cells and frames it. Wrap and Verbatim
// take any text; everything else takes text that is already safe to print.
package paint

import (
	"strings"

	tea "charm.land/bubbletea/v2"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/themes"
	"teamtui/ui/markdown/styled"
)

// Ink is the escape that starts a style. The zero Ink is the terminal's default.
type Ink string

// Inks that need no theme.
const (
	Plain    Ink = ""
	Bold     Ink = "\x1b[1m"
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

	Muted, Accent, Success, Warning, Danger Ink
	Border, Focus, Added, Removed           Ink
	Heading, Code                           Ink

	chosen bool // by the human, so the terminal's background has no say
	method ansi.Method
}

// NewLook starts with the named theme or, given "", with the dark one until Adapt learns better.
func NewLook(theme string) *Look {
	l := &Look{}
	l.measureBy(ansi.WcWidth)
	l.Choose(theme)
	return l
}

func (l *Look) measureBy(method ansi.Method) {
	l.method = method
	styled.MeasureBy(method)
}

// Choose sets the theme by name.
func (l *Look) Choose(theme string) {
	l.chosen = theme != ""
	l.use(theme != themes.Light().Name)
}

func (l *Look) use(dark bool) {
	t := themes.Light()
	if dark {
		t = themes.Dark()
	}
	l.Theme = t
	l.Muted, l.Accent, l.Success = inkOf(t.Muted), inkOf(t.Accent), inkOf(t.Success)
	l.Warning, l.Danger, l.Border, l.Focus = inkOf(t.Warning), inkOf(t.Danger), inkOf(t.Border), inkOf(t.Focus)
	l.Added, l.Removed, l.Heading, l.Code = inkOf(t.Added), inkOf(t.Removed), inkOf(t.Heading), inkOf(t.Code)
}

// Role is the ink of the role at an index.
func (l *Look) Role(index int) Ink { return inkOf(l.Theme.Roles[index%len(l.Theme.Roles)]) }

// Ask has the terminal report its background, unless a theme was chosen.
func (l *Look) Ask() tea.Cmd {
	if l.chosen {
		return nil
	}
	return tea.RequestBackgroundColor
}

// Adapt takes in what the terminal reports of itself, and says whether what was drawn must be drawn again.
func (l *Look) Adapt(msg tea.Msg) bool {
	theme, method := l.Theme, l.method
	switch msg := msg.(type) {
	case tea.BackgroundColorMsg:
		if !l.chosen {
			l.use(msg.IsDark())
		}
	case tea.ModeReportMsg:
		// Borders stay straight beside emoji only if text is measured as Bubble Tea measures it.
		if msg.Mode == ansi.ModeUnicodeCore && (msg.Value.IsSet() || msg.Value == ansi.ModeReset) {
			l.measureBy(ansi.GraphemeWidth)
		}
	}
	return l.Theme != theme || l.method != method
}
