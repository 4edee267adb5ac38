package ui

import (
	"errors"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/toolbox"
	"teamtui/agents/wording"
	"teamtui/internal/locale"
)

func canPromote(m *model) bool { return len(m.promotable) > 0 }

// choosePromotion asks even about a single piece of code, since the toolbox outlasts the session.
func (m *model) choosePromotion() {
	var options []option
	for _, name := range m.promotable {
		o := option{name: name, take: func() { m.promoteAs(name, "") }}
		if task := m.state.Team.Step(name).Task; task != nil {
			o.detail = wording.Reply(task.Text)
		}
		options = append(options, o)
	}
	m.ask("", locale.T("Put which code into the toolbox, for every project?"), options...)
}

// promote takes a task by its ID too.
func (m *model) promote(argument string) {
	switch {
	case !canPromote(m):
		m.refuse("/promote "+argument, locale.T("There is nothing to promote. It takes a Python file or a cell with a function or class, at acceptance or after it, with every check passed."))
		return
	case argument == "":
		m.choosePromotion()
		return
	}
	word, rest, _ := strings.Cut(argument, " ")
	for _, name := range m.promotable {
		if description, named := strings.CutPrefix(argument+" ", name+" "); named {
			m.promoteAs(name, description)
			return
		} else if task := m.state.Team.Step(name).Task; task != nil && strings.EqualFold(task.ID, word) {
			m.promoteAs(name, rest)
			return
		}
	}
	m.refuse("/promote "+argument, locale.F("Name one of these first: %s.", strings.Join(m.promotable, ", ")))
}

func (m *model) promoteAs(name, description string) {
	description = strings.TrimSpace(description)
	m.decide(app.Promote{Name: name, Description: description}, func(err error) {
		_, undescribed := errors.AsType[toolbox.UndescribedError](err)
		switch typed := "/promote " + name + " " + description; {
		case err == nil:
			m.tell(locale.F("%s is in the toolbox. `teamtui tools` lists it.", name))
		case description == "" && undescribed:
			m.input.prefill(typed)
			m.tell(locale.T("What does it do? It has no docstring, so add a description."))
		case description != "":
			m.input.putBack(typed)
		}
	})
}
