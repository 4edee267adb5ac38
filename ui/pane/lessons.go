package pane

import (
	"cmp"
	"image"
	"path/filepath"
	"slices"

	"teamtui/agents/memory"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/field"
	"teamtui/ui/paint"
	"teamtui/ui/scroll"
)

// Lessons is the pane of what the team remembers, under a field that searches it.
type Lessons struct {
	Search *field.Field

	look         *paint.Look
	workspace    string
	all, matches []memory.Lesson
	query        string // that matches are for
	menu         scroll.Menu
}

// NewLessons returns a pane with no lesson.
func NewLessons(look *paint.Look, workspace string) *Lessons {
	return &Lessons{Search: field.New(look, ""), look: look, workspace: workspace}
}

// Set replaces the lessons, and keeps to the chosen one.
func (l *Lessons) Set(all []memory.Lesson) {
	chosen, _ := l.Chosen()
	l.all = all
	l.match()
	if i := slices.IndexFunc(l.matches, func(lesson memory.Lesson) bool { return lesson.ID == chosen.ID }); i >= 0 {
		l.menu.Selected = i
	}
}

// Filter takes in a change to Search.
func (l *Lessons) Filter() {
	if l.Search.Text() != l.query {
		l.query, l.menu.Selected = l.Search.Text(), 0
		l.match()
	}
}

func (l *Lessons) match() {
	l.matches = slices.DeleteFunc(slices.Clone(l.all), func(lesson memory.Lesson) bool { return !lesson.Matches(l.query) })
	l.menu.Count = len(l.matches)
	l.menu.Move(0)
}

// Chosen reports false if no lesson matches.
func (l *Lessons) Chosen() (memory.Lesson, bool) {
	if len(l.matches) == 0 {
		return memory.Lesson{}, false
	}
	return l.matches[l.menu.Selected], true
}

// Scroll chooses another lesson.
func (l *Lessons) Scroll(lines int) { l.menu.Move(lines) }

// Draw shows the search, the list, and all of the chosen lesson.
func (l *Lessons) Draw(width, height int) paint.Box {
	look := l.look
	typed, caret := l.Search.Lines(width-2, 1)
	if l.query == "" {
		typed[0] = look.Muted.Of(locale.T("type to search"))
	}
	box := paint.Box{
		Title: paint.Bold.Of(locale.T("Lessons")), Status: look.Muted.Of(locale.F("%d of %d", len(l.matches), len(l.all))),
		Lines: []string{look.Accent.Of("› ") + typed[0], ""}, Cursor: &image.Point{X: caret.X + 2},
	}
	chosen, found := l.Chosen()
	if !found {
		why := locale.T("No lesson matches.")
		if len(l.all) == 0 {
			why = locale.T("There are no lessons yet. The team proposes some after you accept work that needed correcting.")
		}
		box.Lines = append(box.Lines, look.Muted.Wrap(why, width)...)
		return box
	}
	facts := locale.F("Importance %d of 3 · %s", chosen.Importance, chosen.Updated.Local().Format(locale.T("Jan 2, 2006")))
	details := slices.Concat([]string{divider(look, look.Muted.Of(facts), width)}, paint.Plain.Wrap(chosen.Text, width))
	if chosen.Topic != "" {
		details = append(details, look.Muted.Wrap(locale.F("From: %s", chosen.Topic), width)...)
	}
	details = details[:min(len(details), height/2)]
	room := max(height-len(box.Lines)-len(details), 1)
	rows := l.menu.Lines(look, room, func(i int) string { return l.row(l.matches[i]) })
	box.Lines = slices.Concat(box.Lines, rows, make([]string, room-len(rows)), details)
	box.More = moreIf(look, l.menu.Below())
	return box
}

func (l *Lessons) row(lesson memory.Lesson) string {
	const columnWidth = 12
	look, scope := l.look, filepath.Base(lesson.Project)
	switch lesson.Project {
	case "":
		scope = locale.T("everywhere")
	case l.workspace:
		scope = locale.T("this project")
	}
	return look.Fit(look.Accent.Of(visible.Line(cmp.Or(locale.Name(lesson.Role), locale.T("all roles")))), columnWidth) + " " +
		look.Fit(look.Muted.Of(visible.Line(scope)), columnWidth) + "  " + visible.Line(lesson.Text)
}
