package themes

import (
	"fmt"

	glamour "charm.land/glamour/v2/ansi"
	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"
)

// QuoteBar stands before each line of a quote.
const QuoteBar = '▎'

// Glamour returns the styles in which Glamour draws markdown. They have no
// margins, since a pane has little room. Glamour ignores Faint, so faint text
// is given as blinking, for the caller to change back.
func (t *Theme) Glamour() glamour.StyleConfig {
	bold := glamour.StylePrimitive{Bold: new(true)}
	return glamour.StyleConfig{
		H1: block(t.Title), H2: block(t.Heading),
		H3: glamour.StyleBlock{StylePrimitive: bold}, H4: glamour.StyleBlock{StylePrimitive: bold},
		H5: glamour.StyleBlock{StylePrimitive: bold}, H6: glamour.StyleBlock{StylePrimitive: bold},

		Strong:        bold,
		Emph:          glamour.StylePrimitive{Italic: new(true)},
		Strikethrough: glamour.StylePrimitive{CrossedOut: new(true)},
		Code:          block(t.Code),
		LinkText:      primitive(t.Link),

		BlockQuote:  glamour.StyleBlock{Indent: new(uint(1)), IndentToken: new(string(QuoteBar) + " ")},
		Item:        glamour.StylePrimitive{BlockPrefix: "• "},
		Enumeration: glamour.StylePrimitive{BlockPrefix: ". "},
		Task:        glamour.StyleTask{Ticked: t.Success.Render("[✓]") + " ", Unticked: t.Muted.Render("[ ]") + " "},
		Table: glamour.StyleTable{
			RowSeparator:    new("─"),
			CenterSeparator: new("┼"),
			ColumnSeparator: new(t.Border.Render("│")),
		},
	}
}

func block(s lipgloss.Style) glamour.StyleBlock {
	return glamour.StyleBlock{StylePrimitive: primitive(s)}
}

// primitive leaves out what s does not set, so that the style around it shows through.
func primitive(s lipgloss.Style) glamour.StylePrimitive {
	ifSet := func(set bool) *bool {
		if set {
			return &set
		}
		return nil
	}
	p := glamour.StylePrimitive{
		Bold: ifSet(s.GetBold()), Italic: ifSet(s.GetItalic()), Underline: ifSet(s.GetUnderline()), Blink: ifSet(s.GetFaint()),
	}
	switch colour := s.GetForeground().(type) {
	case lipgloss.NoColor:
	case ansi.BasicColor:
		p.Color = new(fmt.Sprint(int(colour)))
	default:
		r, g, b, _ := colour.RGBA()
		p.Color = new(fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8))
	}
	return p
}
