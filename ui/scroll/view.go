// Package scroll shows a window on content that may be long and still growing.
// It draws only the chunks in that window, and remembers its place by chunk
// rather than by line, so that neither new text nor a new width moves it.
package scroll

import (
	"cmp"
	"math"
	"slices"
	"unicode"

	"github.com/charmbracelet/x/ansi"
)

// Given to Scroll, these jump without drawing what lies between.
const (
	ToStart = math.MinInt
	ToEnd   = math.MaxInt
)

// Section is content in chunks that draw independently, such as a markdown document.
type Section interface {
	Chunks() int
	Chunk(i, width int) []string
}

type place struct{ section, chunk, line int }

func (p place) before(other place) bool {
	return cmp.Or(p.section-other.section, p.chunk-other.chunk, p.line-other.line) < 0
}

// View is a window on sections. Sections may be added at the end, and may grow.
type View struct {
	Sections []Section
	Follows  bool // it shows the end unless scrolled away from it

	scrolled      bool
	sought        bool // by ScrollTo, and not drawn since
	anchor        place
	top, next     place // the first line in sight, and the one after the last
	width, height int
	below         bool
	search        *Search // nil unless its matches are marked
}

// Add appends sections.
func (v *View) Add(sections ...Section) { v.Sections = append(v.Sections, sections...) }

// Rewrite drops the sections from an index on, and calls add to put others there.
// If the window starts in one that comes back, it stays on it.
func (v *View) Rewrite(from int, add func()) {
	dropped := slices.Clone(v.Sections[from:])
	v.Sections = v.Sections[:from]
	add()
	for _, p := range []*place{&v.anchor, &v.top} {
		if i := p.section - from; i >= 0 && i < len(dropped) && dropped[i] != Gap {
			if now := slices.Index(v.Sections[from:], dropped[i]); now >= 0 {
				p.section = from + now
			}
		}
		if p.section >= len(v.Sections) {
			*p = v.end()
		}
	}
	if v.search != nil {
		v.search.settled = min(v.search.settled, from)
	}
}

// Replace puts another drawing of the same content in place of the sections. The window stays as far into its section as it was.
func (v *View) Replace(sections []Section) {
	old, at := v.Sections, v.top
	v.Sections = sections
	switch {
	case at.section >= min(len(old), len(sections)):
		v.top = place{}
	case old[at.section].Chunks() == 1 || old[at.section].Chunks() != sections[at.section].Chunks():
		above := at.line + v.linesIn(old[at.section], at.chunk)
		was, is := v.linesIn(old[at.section], math.MaxInt), v.linesIn(sections[at.section], math.MaxInt)
		_, v.top = v.forward(place{section: at.section}, above*is/max(was, 1))
	}
	v.anchor = v.top
	v.Changed()
}

// linesIn counts those of a section's first chunks.
func (v *View) linesIn(section Section, chunks int) (n int) {
	for i := range min(chunks, section.Chunks()) {
		n += len(section.Chunk(i, max(v.width, 1)))
	}
	return n
}

// Lines returns at most height lines.
func (v *View) Lines(width, height int) []string {
	v.setWidth(max(width, 1))
	v.top, v.height = v.anchor, max(height, 0)
	if v.Follows && !v.scrolled {
		v.top = v.end()
	}
	lines, next := v.forward(v.top, v.height)
	if len(lines) < v.height {
		v.top = v.back(v.end(), v.height)
		lines, next = v.forward(v.top, v.height)
	}
	v.next, v.below = next, next != v.end()
	if v.sought {
		v.sought, v.scrolled = false, v.below
	}
	return lines
}

// setWidth keeps the anchor on the same words. Wrapping moves spaces and margins, but adds no letter.
func (v *View) setWidth(width int) {
	if width == v.width || v.anchor.line == 0 {
		v.width = width
		return
	}
	above, lines := 0, v.chunk(v.anchor)
	for _, line := range lines[:min(v.anchor.line, len(lines))] {
		above += letters(line)
	}
	v.width = width
	for i, line := range v.chunk(v.anchor) {
		v.anchor.line = i
		if above -= letters(line); above < 0 {
			return
		}
	}
}

func letters(line string) int {
	n := 0
	for _, r := range ansi.Strip(line) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			n++
		}
	}
	return n
}

// Below reports whether the last call of Lines left anything out at the end.
func (v *View) Below() bool { return v.below }

// Scrolled reports whether the view is held away from the end.
func (v *View) Scrolled() bool { return v.scrolled }

// Scroll moves the window down, or up if lines is negative.
func (v *View) Scroll(lines int) {
	switch {
	case v.width == 0:
		return
	case lines == ToStart:
		v.top = place{}
	case lines == ToEnd:
		v.top = v.back(v.end(), v.height)
	case lines < 0:
		v.top = v.back(v.top, -lines)
	default:
		_, v.top = v.forward(v.top, lines)
	}
	_, next := v.forward(v.top, v.height)
	v.anchor, v.scrolled = v.top, next != v.end()
}

// ScrollTo holds the window at the start of a section, unless the end is in sight from there.
func (v *View) ScrollTo(section int) {
	v.anchor, v.scrolled, v.sought = place{section: section}, true, true
}

// reveal holds the window still with a line in sight, and moves it only if it must.
func (v *View) reveal(line place) {
	if _, next := v.forward(v.top, v.height); line.before(v.top) || !line.before(next) {
		v.top = v.back(line, v.height/3)
	}
	v.anchor, v.scrolled = v.top, true
}

// Sight gives the range of sections that the last call of Lines showed.
func (v *View) Sight() (start, end int) {
	return v.top.section, min(v.next.section+min(v.next.chunk+v.next.line, 1), len(v.Sections))
}

// Changed tells the view that sections other than its last few show something else now.
func (v *View) Changed() {
	if v.search != nil {
		v.search.recount()
	}
}

func (v *View) end() place { return place{section: len(v.Sections)} }

func (v *View) chunk(p place) []string {
	if p.section >= len(v.Sections) || p.chunk >= v.Sections[p.section].Chunks() {
		return nil
	}
	return v.Sections[p.section].Chunk(p.chunk, v.width)
}

// forward returns up to n lines from p on, and the place of the line after them.
func (v *View) forward(p place, n int) ([]string, place) {
	var lines []string
	for p.section < len(v.Sections) {
		chunk := v.chunk(p)
		switch {
		case p.chunk >= v.Sections[p.section].Chunks():
			p = place{section: p.section + 1}
		case p.line >= len(chunk):
			p.chunk, p.line = p.chunk+1, 0
		case len(lines) == n:
			return lines, p
		default:
			if v.search != nil {
				chunk = v.search.marked(v, p)
			}
			taken := min(n-len(lines), len(chunk)-p.line)
			lines = append(lines, chunk[p.line:p.line+taken]...)
			p.line += taken
		}
	}
	return lines, v.end()
}

// back returns the place n lines before p, or the start.
func (v *View) back(p place, n int) place {
	for n > p.line {
		n -= p.line
		for p.chunk == 0 {
			if p.section == 0 {
				return place{}
			}
			p.section--
			p.chunk = v.Sections[p.section].Chunks()
		}
		p.chunk--
		p.line = len(v.chunk(p))
	}
	p.line -= n
	return p
}
