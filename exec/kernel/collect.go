package kernel

import (
	"bytes"
	"cmp"
	"fmt"
	"image/png"
	"slices"
	"strings"

	"teamtui/exec/display"
	"teamtui/internal/phrase"
)

// What is kept of one cell.
const (
	maxOutputs    = 60
	maxImages     = 20
	maxImageBytes = 16 << 20
	maxPixels     = 16 << 20 // of one image, which the screen must decode
	maxCaption    = 2 << 10
	maxHTML       = 128 << 10
)

// A cell that goes beyond these is taken to have no end.
const (
	floodBytes  = 8 << 20
	floodImages = 100
	messageCost = 100
)

type piece struct {
	display.Output
	raw     excerpt
	cleaned bool // Text is up to date with raw
}

// collector keeps a cell's first images, and its first and last other outputs.
type collector struct {
	filter    filter
	pieces    []*piece
	exception string

	printed, dropped             int
	drawn, images, bytesOfImages int
}

// add reports whether the message was an output.
func (c *collector) add(kind string, m content) bool {
	var out display.Output
	text := m.Data.Text
	switch kind {
	case "stream":
		out, text = display.Output{Kind: display.Stream, Name: "stdout"}, m.Text
		if m.Name == "stderr" {
			out.Name = m.Name
		}
	case "execute_result":
		out.Kind = display.Value
	case "display_data":
		out.Kind = display.Shown
	case "error":
		c.exception = cmp.Or(phrase.ClipBytes(c.filter.clean(m.Ename), maxName), "Exception")
		out, text = display.Output{Kind: display.Error, Name: c.exception}, cmp.Or(strings.Join(m.Traceback, "\n"), m.Ename+": "+m.Evalue)
		text = strings.TrimLeft(c.filter.clean(text), "-\n")
	default:
		return false
	}
	c.printed += len(text) + len(m.Data.HTML) + messageCost
	if len(m.Data.HTML) <= maxHTML {
		out.HTML = c.filter.clean(m.Data.HTML)
	}
	if image := m.Data.PNG; len(image) > 0 {
		size, err := png.DecodeConfig(bytes.NewReader(image))
		switch c.drawn++; {
		case err != nil:
			text = "[An image is not a valid PNG.]"
		case int64(size.Width)*int64(size.Height) > maxPixels:
			text = fmt.Sprintf("[An image is too large to show, at %dx%d pixels; lower its size or dpi.]", size.Width, size.Height)
		case c.images == maxImages || c.bytesOfImages+len(image) > maxImageBytes:
			return true
		default:
			out.PNG, c.images, c.bytesOfImages = image, c.images+1, c.bytesOfImages+len(image)
			out.Caption = phrase.ClipBytes(c.filter.clean(m.Data.Caption), maxCaption)
		}
	}
	p := c.pieceFor(out)
	_, _ = p.raw.Write([]byte(text))
	p.cleaned = false
	return true
}

// pieceFor joins a stream to the one before it.
func (c *collector) pieceFor(out display.Output) *piece {
	if n := len(c.pieces); n > 0 && out.Kind == display.Stream && c.pieces[n-1].Kind == display.Stream && c.pieces[n-1].Name == out.Name {
		return c.pieces[n-1]
	}
	if len(c.pieces) == maxOutputs {
		const middle = maxOutputs / 2 // more than maxImages follow it
		at := middle + slices.IndexFunc(c.pieces[middle:], func(p *piece) bool { return p.PNG == nil })
		c.pieces, c.dropped = slices.Delete(c.pieces, at, at+1), c.dropped+1
	}
	p := &piece{Output: out}
	c.pieces = append(c.pieces, p)
	return p
}

func (c *collector) list() (outputs []display.Output) {
	for _, p := range c.pieces {
		if !p.cleaned {
			p.Text, p.cleaned = c.filter.excerpt(&p.raw), true
		}
		outputs = append(outputs, p.Output)
	}
	return outputs
}

// excess says why the cell must stop, if it must.
func (c *collector) excess() string {
	switch {
	case c.printed > floodBytes:
		return fmt.Sprintf("The cell was interrupted because it printed more than %d MB. Print a summary instead.", floodBytes>>20)
	case c.drawn > floodImages:
		return fmt.Sprintf("The cell was interrupted because it drew more than %d figures. Draw fewer, or use subplots.", floodImages)
	}
	return ""
}

func (c *collector) omissions() string {
	var notes []string
	if c.dropped > 0 {
		notes = append(notes, fmt.Sprintf("[%d outputs in the middle are left out.]", c.dropped))
	}
	if c.drawn > c.images {
		notes = append(notes, fmt.Sprintf("[%d of %d figures are kept.]", c.images, c.drawn))
	}
	return strings.Join(notes, "\n")
}

func textOf(outputs []display.Output) string {
	var text excerpt
	for i, out := range outputs {
		_, _ = text.Write([]byte(out.Text))
		if i < len(outputs)-1 && !strings.HasSuffix(out.Text, "\n") {
			_, _ = text.Write([]byte("\n"))
		}
	}
	return filter{}.excerpt(&text)
}
