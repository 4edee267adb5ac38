package paint

import (
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Beside sets plain text after a lead and indents its other lines as far, for output outside the screen.
// It wraps at width unless that leaves too little room, as does the 0 of a pipe.
func Beside(lead, text string, width int) string {
	const narrowest = 20
	indent := ansi.StringWidth(lead)
	if room := width - indent; room >= narrowest {
		text = strings.Join(Plain.Wrap(text, room), "\n")
	}
	return lead + strings.ReplaceAll(text, "\n", "\n"+Spaces(indent))
}
