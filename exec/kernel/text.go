package kernel

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"teamtui/exec/display"
	"teamtui/exec/terminal"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
)

const (
	headBytes = 6 << 10
	tailBytes = 10 << 10

	maxVariables = 100
	maxName      = 100
	maxDetail    = 1200

	maxLosses   = 20
	maxExamples = 3
	maxExample  = 40
	maxCode     = 160
)

// excerpt keeps both ends of what is written to it.
type excerpt struct {
	head, tail []byte
	cut        bool
}

func (e *excerpt) Write(p []byte) (int, error) {
	room := min(headBytes-len(e.head), len(p))
	e.head = append(e.head, p[:room]...)
	rest := p[room:]
	if over := len(e.tail) + len(rest) - tailBytes; over > 0 {
		e.cut = true
		e.tail, rest = slices.Delete(e.tail, 0, min(over, len(e.tail))), rest[max(0, len(rest)-tailBytes):]
	}
	e.tail = append(e.tail, rest...)
	return len(p), nil
}

// filter makes the kernel's text plain, and masks the granted values in it.
type filter struct {
	values terminal.Hidden
}

func (f filter) clean(text string) string {
	lines := strings.Split(ansi.Strip(strings.ToValidUTF8(text, "")), "\n")
	for i, line := range lines {
		line = strings.TrimRight(line, "\r")
		lines[i] = line[strings.LastIndexByte(line, '\r')+1:] // a progress bar leaves its last state
	}
	return visible.Text(f.values.Mask(strings.Join(lines, "\n")))
}

func (f filter) excerpt(e *excerpt) string {
	if !e.cut {
		return f.clean(string(e.head) + string(e.tail))
	}
	head, tail := f.withoutOpenValue(f.clean(string(e.head))), f.clean(string(e.tail))
	if len(f.values) > 0 {
		tail = strings.ToValidUTF8(tail[min(len(f.values[0]), len(tail)):], "") // it may start inside a value
	}
	return head + "\n[… the middle is left out …]\n" + tail
}

// withoutOpenValue holds back an ending that could be the start of a value.
func (f filter) withoutOpenValue(text string) string {
	keep := len(text)
	for _, value := range f.values {
		for at := max(0, len(text)-len(value)); at < keep; at++ {
			if strings.HasPrefix(value, text[at:]) {
				keep = at
			}
		}
	}
	return text[:keep]
}

func (f filter) line(text string, limit int) string {
	return phrase.ClipBytes(visible.Line(f.clean(text)), limit)
}

func (f filter) losses(raw []display.Loss) (list []display.Loss) {
	for _, loss := range raw[:min(len(raw), maxLosses)] {
		loss.By, loss.Column, loss.Code = f.line(loss.By, maxName), f.line(loss.Column, maxName), f.line(loss.Code, maxCode)
		loss.Examples = loss.Examples[:min(len(loss.Examples), maxExamples)]
		for i, example := range loss.Examples {
			loss.Examples[i] = f.line(example, maxExample)
		}
		list = append(list, loss)
	}
	return list
}

func (f filter) variables(raw []display.Variable) (list []display.Variable) {
	for _, v := range raw[:min(len(raw), maxVariables)] {
		limit := maxName
		if v.Type == "DataFrame" {
			limit = maxDetail
		}
		list = append(list, display.Variable{Name: f.line(v.Name, maxName), Type: f.line(v.Type, maxName), Detail: f.line(v.Detail, limit)})
	}
	return list
}
