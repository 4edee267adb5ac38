package themes

import (
	"fmt"
	"image/color"
	"slices"
	"strconv"
	"strings"

	"charm.land/lipgloss/v2"
	"github.com/charmbracelet/x/ansi"

	"teamtui/internal/locale"
)

// noColour leaves the terminal's own.
const noColour = "default"

var basicColours = []string{"black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"}

// parseStyle reads a colour, attributes or both, as in "#82aaff bold".
func parseStyle(text string) (lipgloss.Style, error) {
	style := lipgloss.NewStyle()
	var rest []string
	for word := range strings.FieldsSeq(strings.ToLower(strings.ReplaceAll(text, ",", " "))) {
		switch word {
		case "bold":
			style = style.Bold(true)
		case "faint":
			style = style.Faint(true)
		case "italic":
			style = style.Italic(true)
		case "underline":
			style = style.Underline(true)
		default:
			rest = append(rest, word)
		}
	}
	if len(rest) == 0 && text != "" {
		return style, nil
	}
	colour, err := parseColour(strings.Join(rest, " "))
	if colour != nil {
		style = style.Foreground(colour)
	}
	return style, err
}

// parseColour returns nil for the terminal's own.
func parseColour(text string) (color.Color, error) {
	word := tidy(text)
	name, bright := strings.CutPrefix(word, "bright-")
	basic := slices.Index(basicColours, name)
	number, notNumber := strconv.ParseUint(word, 10, 8)
	switch {
	case word == "":
		return nil, locale.Errorf("a colour is missing: put it in quotes, as in \"#82aaff\", since # starts a comment")
	case word == noColour:
		return nil, nil
	case basic >= 0 && bright:
		return ansi.BasicColor(basic + len(basicColours)), nil
	case basic >= 0:
		return ansi.BasicColor(basic), nil
	case isHex(word):
		return lipgloss.Color("#" + strings.TrimPrefix(word, "#")), nil
	case notNumber == nil:
		return lipgloss.Color(fmt.Sprint(number)), nil
	}
	return nil, locale.Errorf("%q is not a colour: write \"#82aaff\", a number up to 255, default, or one of %s, which may start with bright-; "+
		"a style may add bold, faint, italic and underline", text, strings.Join(basicColours, ", "))
}

// isHex accepts #rgb, #rrggbb and rrggbb.
func isHex(text string) bool {
	digits, marked := strings.CutPrefix(text, "#")
	_, err := strconv.ParseUint(digits, 16, 32)
	return err == nil && (len(digits) == 6 || marked && len(digits) == 3)
}

// areBasic reports whether styles need no more than a terminal's sixteen colours.
func areBasic(styles ...lipgloss.Style) bool {
	for _, style := range styles {
		for _, colour := range []color.Color{style.GetForeground(), style.GetBackground()} {
			switch colour.(type) {
			case lipgloss.NoColor, ansi.BasicColor:
			default:
				return false
			}
		}
	}
	return true
}
