package ui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/memory"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

var (
	inLessons         = &scope{name: "In /memory", takesText: true}
	whenAskedToForget = &scope{name: "When asked to forget"}
)

func lessonBindings() []binding {
	hasLesson := func(m *model) bool {
		_, found := latest[*lessonList](m.overlays).Chosen()
		return found
	}
	return slices.Concat([]binding{
		{scope: inLessons, on: "up down", hint: "choose", help: "Choose a lesson; letters search", do: scrollLine},
		{scope: inLessons, on: "page_up page_down", help: "Move by a page", do: scrollPage},
		{scope: inLessons, on: "take", hint: "edit", help: "Edit its text", when: hasLesson, do: onOverlay((*lessonList).edit)},
		{scope: inLessons, on: "forget", hint: "forget", help: "Forget it, after a question", when: hasLesson, do: onOverlay((*lessonList).askToForget)},
		{scope: inLessons, on: "close", hint: "close", help: "Close the list", do: closeOverlay},
	}, confirmationBindings(binding{scope: whenAskedToForget, on: "confirm", hint: "forget it", help: "Forget the lesson"}, "keep it"))
}

// lessonList is the overlay that lists, searches, edits and forgets lessons.
type lessonList struct {
	overlayDefaults
	*pane.Lessons
	m     *model
	store *memory.Store
}

func openLessons(m *model) {
	s := m.Session.Settings()
	l := &lessonList{Lessons: pane.NewLessons(m.look, workspace.RealPath(s.Workspace)), m: m, store: memory.Open(s.Dirs)}
	l.load(func() { m.overlays.open(l) })
}

func (l *lessonList) scope() *scope { return inLessons }

func (l *lessonList) press(key tea.KeyPressMsg) {
	l.Search.Press(key)
	l.Filter()
}

func (l *lessonList) paste(text string) bool {
	l.Search.PasteLine(text)
	l.Filter()
	return true
}

// load reads the lessons, and calls loaded if it could.
func (l *lessonList) load(loaded func()) {
	var all []memory.Lesson
	l.m.queueHoldingKeys(func() (err error) {
		all, err = l.store.List()
		return err
	}, func(err error) {
		if err == nil {
			l.Set(all)
			loaded()
		}
	})
}

// reload follows each change, since another teamtui may have made changes of its own.
func (l *lessonList) reload() { l.load(func() {}) }

func (l *lessonList) edit() {
	chosen, _ := l.Chosen()
	ed := newEditor(l.m, editable{name: locale.T("a lesson"), original: chosen.Text, save: func(text string) error {
		lesson, err := l.store.Get(chosen.ID)
		if err != nil {
			return err
		}
		lesson.Text = text
		return l.store.Update(lesson)
	}}, "")
	ed.SetText(chosen.Text) // which puts the caret at the end
	ed.saved = l.reload
	l.m.overlays.open(ed)
}

func (l *lessonList) askToForget() {
	chosen, _ := l.Chosen()
	l.m.overlays.open(yesOrNo(l.m, whenAskedToForget, locale.T("Forget this lesson for good?"), func() {
		l.m.queue(func() error { return l.store.Forget(chosen.ID) }, nil)
		l.reload()
	}))
}
