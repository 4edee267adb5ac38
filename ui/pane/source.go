package pane

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/markdown/styled"
	"teamtui/ui/markdown/syntax"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

const (
	sourceChunk = 32 // lines that are coloured at a time
	linesAbove  = 2  // the line in question, such as a test's decorator or comment
)

// Source is where an item of the evidence can be read: in a file, or else in a check's script.
type Source struct {
	Path   string
	Line   int    // from 1, or 0 if it is not known
	Name   string // of a test, by which its line is then sought
	Script string
}

// NewSource returns a page of numbered code that opens at the source's line.
func NewSource(look *paint.Look, source Source, text string) *Page {
	palette, lines := styled.For(look.Theme), slices.Collect(strings.Lines(strings.ReplaceAll(text, "\r\n", "\n")))
	page, highlighter := &Page{Look: look, Title: visible.Line(source.Path)}, syntax.New(palette, "", source.Path)
	if source.Path == "" {
		page.Title, highlighter = locale.T("The check's script"), syntax.New(palette, "sh", "")
	}
	marked := source.lineIn(lines)
	if marked > 0 {
		page.Title += ":" + strconv.Itoa(marked)
	}
	top, digits := min(max(marked-1-linesAbove, 0), len(lines)), len(strconv.Itoa(len(lines)))
	for start, end := 0, 0; start < len(lines); start = end {
		if end = min(start+sourceChunk, len(lines)); start < top {
			end = min(end, top)
		} else if start == top {
			page.ScrollTo(len(page.Sections))
		}
		code, colours, first := strings.Join(lines[start:end], ""), highlighter, start+1
		page.Add(scroll.BlockOf(code, func(code string, width int) []string {
			var drawn []styled.Line
			for i, line := range colours.Lines(styled.Clean(code)) {
				number := palette.Muted.Text(fmt.Sprintf("  %*d ", digits, first+i))
				if first+i == marked {
					number = palette.Warning.Text(fmt.Sprintf("▸ %*d ", digits, marked))
				}
				drawn = append(drawn, styled.Hang(number, styled.Spaces(digits+3), width, line.WrapVerbatim)...)
			}
			return styled.Render(drawn)
		}))
		highlighter = highlighter.After(code)
	}
	return page
}

// lineIn falls back on the first line that has the last part of the test's name.
func (s Source) lineIn(lines []string) int {
	name, _, _ := strings.Cut(s.Name, "[")
	name = strings.TrimSpace(name[strings.LastIndexAny(name, ":./>")+1:])
	if s.Line > 0 || name == "" {
		return s.Line
	}
	return slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, name) }) + 1
}
