package ui

import (
	"fmt"
	"image"

	tea "charm.land/bubbletea/v2"

	"teamtui/internal/locale"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
	"teamtui/ui/scroll"
)

var (
	inQuery  = &scope{name: "While typing a search", takesText: true}
	inSearch = &scope{name: "In a search"} // over each scope that is searchable
)

func searchBindings() []binding {
	step, end := moveOverlay((*search).step, 1), onOverlay((*search).end)
	isOpen := func(m *model) bool { return latest[*search](m.overlays) != nil }
	return []binding{
		{scope: inQuery, on: "take", hint: "done", help: "End the typing, and keep the matches", do: onOverlay((*search).endTyping)},
		{scope: inQuery, on: "up down", hint: "match", help: "Go to the previous or next match", do: step},
		{scope: inQuery, on: "close", hint: "cancel", help: "Cancel", do: end},

		{scope: inSearch, on: "next_match", hint: "next", help: "Go to the next match", when: isOpen, do: step},
		{scope: inSearch, on: "previous_match", hint: "previous", help: "Go to the previous match", when: isOpen, do: step},
		{scope: inSearch, on: "end_search", hint: "end the search", help: "End the search", when: isOpen, do: end},
	}
}

// search is the overlay that finds text in the pane being read. While the query is typed it has the keys, and moves
// to a match at each of them. After that the pane has its keys back, and the marks stay until the search closes.
type search struct {
	*scroll.Search
	m      *model
	within pane.Pane
	query  *field.Field
	typing bool
}

// searchedViews lists the views of the pane being read.
func searchedViews(m *model) (views []*scroll.View, shown int) {
	if p, ok := m.paneBeingRead().(pane.Searchable); ok {
		return p.Views()
	}
	return nil, 0
}

func canSearch(m *model) bool {
	views, _ := searchedViews(m)
	return len(views) > 0
}

func openSearch(m *model) {
	if earlier := latest[*search](m.overlays); earlier != nil {
		earlier.end()
	}
	m.overlays.open(&search{Search: scroll.NewSearch(searchedViews(m)), m: m, within: m.mainPane(), query: field.New(m.look, ""), typing: true})
}

func (s *search) scope() *scope {
	if s.typing {
		return inQuery
	}
	return nil
}

func (s *search) press(key tea.KeyPressMsg) {
	before := s.query.Text()
	s.query.Press(key)
	if s.query.Text() != before {
		s.showMatch(s.Find(s.query.Text()))
	}
}

func (s *search) paste(text string) bool {
	s.query.PasteLine(text)
	s.showMatch(s.Find(s.query.Text()))
	return true
}

// sync ends the search once its pane is left, and starts it again over whatever has replaced its text.
// A query that is being typed keeps the keys even if a command has covered that text.
func (s *search) sync() bool {
	m := s.m
	inputHasFocus := m.focus == nil && m.overlays.cover() == nil
	if inputHasFocus || m.mainPane() != s.within {
		return false
	}
	views, shown := searchedViews(m)
	if len(views) == 0 {
		return s.typing
	}
	if !s.Covers(views) {
		s.Close()
		s.Search = scroll.NewSearch(views, shown)
		s.Mark(s.query.Text())
	}
	return true
}

func (s *search) closed() { s.Close() }

func (s *search) changeFooter(f *footer) { f.prompt = s.line }

func (s *search) end() { s.m.overlays.close(s) }

func (s *search) endTyping() {
	s.typing = false
	if s.query.Text() == "" {
		s.end()
	}
}

func (s *search) step(by int) { s.showMatch(s.Step(by)) }

// showMatch turns to the file that has the match. Only the diff view has more than one view.
func (s *search) showMatch(view int) {
	if views, shown := searchedViews(s.m); len(views) > 1 {
		s.m.gates.MoveInFiles(view - shown)
	}
}

// line stands in place of the input, and has the caret while the query is typed.
func (s *search) line(int) ([]string, *image.Point) {
	look := s.m.look
	prompt, count := (paint.Bold + look.Accent).Of(" / "), ""
	if current, total := s.Count(); total > 0 {
		count = paint.Bold.Of(fmt.Sprintf("%d/%d ", current, total))
	} else if s.query.Text() != "" {
		count = look.Warning.Of(locale.T("no match") + " ")
	}
	lines, caret := s.query.Prompt(prompt, "", s.m.size.X-look.Width(count)-1, 1)
	line := []string{look.Spread(lines[0], count, s.m.size.X)}
	if !s.typing {
		return line, nil
	}
	return line, &caret
}
