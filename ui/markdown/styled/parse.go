package styled

import (
	"strings"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// Parse reads Glamour's output back into lines. It keeps styles and drops any other escape.
func Parse(text string) (lines []Line) {
	parser := ansi.GetParser()
	defer ansi.PutParser(parser)
	var pen uv.Style
	for text != "" {
		length := strings.IndexByte(text, ansi.ESC)
		if length < 0 {
			length = len(text)
		}
		if length > 0 {
			lines = Append(lines, text[:length], fromPen(pen))
		} else {
			_, _, length, _ = ansi.DecodeSequence(text, ansi.NormalState, parser)
			if parser.Command() == 'm' {
				uv.ReadStyle(parser.Params(), &pen)
			}
		}
		text = text[length:]
	}
	return lines
}

func fromPen(pen uv.Style) Style {
	has := func(attributes uint8) bool { return pen.Attrs&attributes != 0 }
	return Style{
		Bold:       has(uv.AttrBold),
		Faint:      has(uv.AttrFaint | uv.AttrBlink), // see themes.Theme.Glamour
		Italic:     has(uv.AttrItalic),
		Strike:     has(uv.AttrStrikethrough),
		Underline:  pen.Underline != uv.UnderlineNone,
		foreground: colorParameter("38", pen.Fg),
	}
}
