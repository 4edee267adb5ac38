package scroll

import (
	"cmp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// growing is how many of the last sections may still change, in a view that follows its end.
const growing = 16

// Worded is a Section that can give a chunk's words without drawing it. Any other is drawn to be searched.
type Worded interface {
	// Words returns what Chunk shows, in the same order, without escapes and unwrapped.
	Words(i, width int) string
}

// WordsOf returns the text of a chunk of any section.
func WordsOf(section Section, i, width int) string {
	if worded, ok := section.(Worded); ok {
		return worded.Words(i, width)
	}
	return ansi.Strip(strings.Join(section.Chunk(i, width), "\n"))
}

// Search finds a query in some views, which it reads as one text, and has them mark what it found.
// It counts in the words of chunks, so that it draws only those that come into sight.
type Search struct {
	views   []*View
	query   query
	origin  match // where the window stood at the start
	anchor  place
	held    bool
	hits    []hit // in order
	settled int   // sections of the last view that need not be read again
	current match
}

// match is the nth occurrence within a chunk.
type match struct{ view, section, chunk, nth int }

func (m match) compareChunk(other match) int {
	return cmp.Or(m.view-other.view, m.section-other.section, m.chunk-other.chunk)
}

// hit is a chunk that holds the query.
type hit struct {
	match
	before, count int // matches in earlier chunks, and in this one
}

// NewSearch starts one from the window of the view that is shown.
func NewSearch(views []*View, shown int) *Search {
	v := views[shown]
	s := &Search{views: views, origin: match{shown, v.top.section, v.top.chunk, 0}, anchor: v.top, held: v.scrolled}
	for _, view := range views {
		view.search = s
	}
	return s
}

// Covers reports whether these are still the views that are searched.
func (s *Search) Covers(views []*View) bool {
	return slices.Equal(views, s.views) && !slices.ContainsFunc(views, func(v *View) bool { return v.search != s })
}

// Close takes the marks away, and leaves the windows where they are. One that shows the end follows it again.
func (s *Search) Close() {
	for _, view := range s.views {
		view.search, view.sought = nil, view.scrolled
	}
}

// Mark counts and marks a text, and moves nothing. It ignores case unless the text has a capital.
func (s *Search) Mark(text string) {
	s.query, s.current = newQuery(text), s.origin
	s.recount()
}

// Find marks a text, and goes to the first match from where the search started or else to the nearest before it.
// It returns the view to show.
func (s *Search) Find(text string) (view int) {
	if s.Mark(text); len(s.hits) == 0 {
		v := s.views[s.origin.view]
		v.top, v.anchor, v.scrolled = s.anchor, s.anchor, s.held
		return s.origin.view
	}
	return s.goTo(min(s.aboveOrigin(), s.total()-1))
}

// aboveOrigin counts the matches that come before the window in which the search started.
func (s *Search) aboveOrigin() int {
	i, within := s.hitFrom(s.origin)
	if i == len(s.hits) {
		return s.total()
	}
	above := s.hits[i].before
	if within {
		for _, spans := range s.spans(s.views[s.origin.view], s.anchor) {
			if len(spans) > 0 && spans[0].line < s.anchor.line {
				above++
			}
		}
	}
	return above
}

// Step goes to a later or an earlier match, counting round. It returns the view to show.
func (s *Search) Step(by int) (view int) {
	current, total := s.Count()
	if total == 0 {
		return s.current.view
	}
	return s.goTo(((current-1+by)%total + total) % total)
}

// Count gives the number of the current match, from 1, and how many there are, also in text that has just arrived.
func (s *Search) Count() (current, total int) {
	s.read(len(s.views)-1, s.settled)
	switch i, found := s.hitFrom(s.current); {
	case found:
		return s.hits[i].before + min(s.current.nth+1, s.hits[i].count), s.total()
	case i < len(s.hits):
		return s.hits[i].before + 1, s.total()
	}
	return s.total(), s.total()
}

func (s *Search) recount() {
	for view := range s.views {
		s.read(view, 0)
	}
}

func (s *Search) hitFrom(m match) (int, bool) {
	return slices.BinarySearchFunc(s.hits, m, hit.compareChunk)
}

func (s *Search) total() int {
	if len(s.hits) == 0 {
		return 0
	}
	last := s.hits[len(s.hits)-1]
	return last.before + last.count
}

// read replaces the hits from a section on with those in the rest of its view.
func (s *Search) read(view, from int) {
	sections := s.views[view].Sections
	kept, _ := s.hitFrom(match{view: view, section: from})
	if s.hits, s.settled = s.hits[:kept], len(sections); s.views[view].Follows {
		s.settled = max(len(sections)-growing, 0)
	}
	if s.query.text == "" {
		return
	}
	width := max(s.views[s.origin.view].width, 1)
	for n := from; n < len(sections); n++ {
		for chunk := range sections[n].Chunks() {
			if count := s.query.count(WordsOf(sections[n], chunk, width)); count > 0 {
				s.hits = append(s.hits, hit{match{view, n, chunk, 0}, s.total(), count})
			}
		}
	}
}

// goTo makes current the match with a number, from 0, and brings it into sight.
func (s *Search) goTo(number int) (view int) {
	i, _ := slices.BinarySearchFunc(s.hits, number+1, func(h hit, through int) int { return h.before + h.count - through })
	s.current = s.hits[i].match
	s.current.nth = number - s.hits[i].before
	v, shown := s.views[s.current.view], s.views[s.origin.view]
	if v.width == 0 { // it has never been drawn
		v.width, v.height = shown.width, shown.height
	}
	target := place{s.current.section, s.current.chunk, 0}
	if matches := s.spans(v, target); s.current.nth < len(matches) && len(matches[s.current.nth]) > 0 {
		target.line = matches[s.current.nth][0].line
	}
	v.reveal(target)
	return s.current.view
}

func (s *Search) spans(v *View, p place) [][]span {
	return s.query.locate(WordsOf(v.Sections[p.section], p.chunk, v.width), v.chunk(p))
}

// marked returns the lines of a chunk with their marks.
func (s *Search) marked(v *View, p place) []string {
	current := -1
	if s.views[s.current.view] == v && s.current.section == p.section && s.current.chunk == p.chunk {
		current = s.current.nth
	}
	return mark(v.chunk(p), s.spans(v, p), current)
}
