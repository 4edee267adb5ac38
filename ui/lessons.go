package ui

import (
	"teamtui/agents/memory"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

// lessonList is the open list of lessons.
type lessonList struct {
	*pane.Lessons
	asked bool // whether to forget the chosen one
}

func hasLesson(m *model) bool {
	_, found := m.lessons.Chosen()
	return found
}

func (m *model) openLessons() { m.changeLessons(func(*memory.Store) error { return nil }) }

// changeLessons reads the list again after a change, since another teamtui may have made its own.
func (m *model) changeLessons(change func(*memory.Store) error) {
	var all []memory.Lesson
	var project string
	var refusal error
	m.queueHoldingKeys(func() (err error) {
		refusal, project = change(memory.Open(m.Session.Settings().Dirs)), workspace.RealPath(m.Session.Settings().Workspace)
		all, err = memory.Open(m.Session.Settings().Dirs).List()
		return err
	}, func(err error) {
		if refusal != nil {
			m.warn(locale.Explain(refusal))
		}
		if err != nil {
			return
		}
		if m.lessons == nil {
			m.lessons = &lessonList{Lessons: pane.NewLessons(m.look, project)}
		}
		m.lessons.Set(all)
	})
}

func (m *model) editLesson() {
	chosen, _ := m.lessons.Chosen()
	m.editor = m.newEditor(editable{name: locale.T("a lesson"), original: chosen.Text, save: func(text string) error {
		lesson, err := memory.Open(m.Session.Settings().Dirs).Get(chosen.ID)
		if err != nil {
			return err
		}
		lesson.Text = text
		return memory.Open(m.Session.Settings().Dirs).Update(lesson)
	}}, "")
	m.editor.SetText(chosen.Text)
}

func (m *model) forgetLesson() {
	chosen, _ := m.lessons.Chosen()
	m.lessons.asked = false
	m.changeLessons(func(store *memory.Store) error { return store.Forget(chosen.ID) })
}
