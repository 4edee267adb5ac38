package terminal

import (
	"encoding/binary"
	"slices"
	"strings"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
	"github.com/clipperhouse/displaywidth"
)

// filler is in the cells that a wide letter or a tab covers after its first.
const filler = 0

// cell is a seventh the size of the emulator's. A nil style is the default one.
type cell struct {
	r     rune
	style *uv.Style
}

// line is a line of output, or a piece of a very long one.
type line struct {
	cells     []cell
	continues bool
}

// wide tests ranges first, in a form that answers alike for ASCII and the replacement character:
// binary output mixes the two at random, and a branch between them halves its speed.
func wide(r rune) bool {
	const firstWide = 0x1100
	return (uint32(r-firstWide) < utf8.RuneError-firstWide || r > utf8.RuneError) && isListedWide(r)
}

// isListedWide stays out of line, so that wide is small enough to go in line.
//
//go:noinline
func isListedWide(r rune) bool {
	const firstHan, lastHan = 0x4e00, 0x9fff
	return r >= firstHan && r <= lastHan || displaywidth.Rune(r) == 2
}

// appendPlain keeps tabs, which mean something to those who read the text.
func appendPlain(text []byte, cells []cell) []byte {
	const encodedError = 0xbdbfef
	end := len(text)
	text = slices.Grow(text, utf8.UTFMax*len(cells))[:end+utf8.UTFMax*len(cells)]
	var covering rune
	for _, c := range cells {
		switch r := c.r; {
		case r == filler:
			if covering != '\t' && !wide(covering) {
				text[end] = ' '
				end++
			}
			continue
		case uint32(r-utf8.RuneSelf) < utf8.RuneError-utf8.RuneSelf || r > utf8.RuneError:
			end += utf8.EncodeRune(text[end:], r)
		default: // as in wide, no branch tells ASCII from the replacement character
			isError := uint32(r) >> 15
			binary.LittleEndian.PutUint32(text[end:], uint32(r)+isError*(encodedError-utf8.RuneError))
			end += int(1 + 2*isError)
		}
		covering = c.r
	}
	return text[:end]
}

// eachRun calls f with each stretch of text in one style. Tabs become spaces.
func eachRun(cells []cell, f func(style *uv.Style, text string)) {
	var text []byte
	for i, c := range cells {
		switch {
		case c.r != filler && c.r != '\t':
			text = utf8.AppendRune(text, c.r)
		case c.r == '\t' || i == 0 || !wide(cells[i-1].r):
			text = append(text, ' ')
		}
		if i == len(cells)-1 || cells[i+1].style != c.style {
			f(c.style, string(text))
			text = text[:0]
		}
	}
}

func render(cells []cell) string {
	var out strings.Builder
	eachRun(cells, func(style *uv.Style, text string) {
		if style != nil {
			text = style.String() + text + ansi.ResetStyle
		}
		out.WriteString(text)
	})
	return out.String()
}

// wrap cuts cells into at least one row of at most cols cells, never inside a wide letter.
func wrap(cells []cell, cols int) [][]cell {
	var rows [][]cell
	for len(cells) > cols {
		n := cols
		if wide(cells[n-1].r) {
			n--
		}
		rows, cells = append(rows, cells[:n]), cells[n:]
	}
	return append(rows, cells)
}
