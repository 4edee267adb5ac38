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

// search is a search within the pane in focus. While the query is typed it takes the keys and moves to a match
// at each of them. After that the pane has its keys back, and the marks stay until the search is closed.
// The zero search is closed.
type search struct {
	*scroll.Search
	focus  pane.Pane // with whose loss it closes
	query  *field.Field
	typing bool
}

// searched lists the views of the pane that the human reads.
func (m *model) searched() (views []*scroll.View, shown int) {
	if p, ok := m.reading().(pane.Searchable); ok {
		return p.Views()
	}
	return nil, 0
}

func canSearch(m *model) bool {
	views, _ := m.searched()
	return len(views) > 0
}

func (s *search) isOpen() bool { return s.Search != nil }

func (s *search) open(m *model) {
	s.close()
	*s = search{Search: scroll.NewSearch(m.searched()), focus: m.lead(), query: field.New(m.look, ""), typing: true}
}

func (s *search) close() {
	if s.isOpen() {
		s.Close()
	}
	*s = search{}
}

func (s *search) press(m *model, key tea.KeyPressMsg) {
	before := s.query.Text()
	if s.query.Press(key); s.query.Text() != before {
		m.showMatch(s.Find(s.query.Text()))
	}
}

func (s *search) paste(m *model, text string) {
	s.query.PasteLine(text)
	m.showMatch(s.Find(s.query.Text()))
}

// confirm ends the typing.
func (s *search) confirm() {
	if s.typing = false; s.query.Text() == "" {
		s.close()
	}
}

func (s *search) next(m *model, by int) { m.showMatch(s.Step(by)) }

// showMatch turns to the file that has the match. Only the diff view has more than one view.
func (m *model) showMatch(view int) {
	if views, shown := m.searched(); len(views) > 1 {
		m.gates.MoveInFiles(view - shown)
	}
}

// sync closes the search once its pane is left, and starts it again over what has replaced its text.
// A query that is being typed keeps the keys even if a command has covered that text.
func (s *search) sync(m *model) {
	if !s.isOpen() {
		return
	}
	switch views, shown := m.searched(); {
	case m.lead() != s.focus, m.focus == nil && m.overlay() == nil, len(views) == 0 && !s.typing:
		s.close()
	case len(views) > 0 && !s.Covers(views):
		s.Close()
		s.Search = scroll.NewSearch(views, shown)
		s.Mark(s.query.Text())
	}
}

// line stands in place of the input, and has the caret while the query is typed.
func (s *search) line(m *model) ([]string, *image.Point) {
	look := m.look
	prompt, count := (paint.Bold + look.Accent).Of(" / "), ""
	if current, total := s.Count(); total > 0 {
		count = paint.Bold.Of(fmt.Sprintf("%d/%d ", current, total))
	} else if s.query.Text() != "" {
		count = look.Warning.Of(locale.T("no match") + " ")
	}
	lines, caret := s.query.Prompt(prompt, "", m.size.X-look.Width(count)-1, 1)
	line := []string{look.Spread(lines[0], count, m.size.X)}
	if !s.typing {
		return line, nil
	}
	return line, &caret
}
