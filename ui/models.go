package ui

import (
	"cmp"
	"strings"

	"teamtui/agents/app"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

// nameModels gives the header the model that most roles have, and the other roles their own.
func (m *model) nameModels() {
	uses := map[string]int{}
	for _, role := range m.roles {
		role.Model = pane.ModelOf(m.Session, m.state, role.Role.Name)
		uses[role.Model]++
		if uses[role.Model] > uses[m.modelName] {
			m.modelName = role.Model
		}
	}
	for _, role := range m.roles {
		if role.Model == m.modelName {
			role.Model = ""
		}
	}
}

func (m *model) setModel(argument string) {
	typed, words := "/model "+argument, strings.Fields(argument)
	role := ""
	if len(words) > 0 {
		if first := strings.ToLower(strings.TrimPrefix(words[0], "@")); len(words) == 2 || m.state.Roles[first] != nil {
			role, words = first, words[1:]
		}
	}
	if len(words) != 1 {
		m.refuse(typed, locale.T(`Name a model, or a role and a model; "default" switches back. /usage shows who has which.`))
		return
	}
	name := words[0]
	if strings.EqualFold(name, "default") {
		name = ""
	}
	m.inBackground(func() followUp { // it may ask the provider, and Esc must not wait for that
		err := m.Session.Decide(m.ctx, app.SetModel{Role: role, Model: name})
		return func() {
			m.sync()
			if err != nil {
				m.refuse(typed, locale.Explain(err))
			} else {
				m.tell(locale.F("From its next call on, %s uses %s.", cmp.Or(role, locale.T("every role")), cmp.Or(name, locale.T("its default model"))))
			}
		}
	})
}
