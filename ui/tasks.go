package ui

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

func (m *model) editCell(outside bool) {
	task := m.board.Chosen()
	if status := m.state.RoleStatus(task.Role); status == engine.StatusWorking || status == engine.StatusWaiting {
		m.warn(locale.F("%s is at work. A finished cell can be edited once the tasks are through.", m.roleTitle(task.Role)))
		return
	}
	m.editOneOf([]editable{{locale.F("the cell of %s", task.Task.ID), cellFile, engine.View[record.StepCells](m.state)[task.Name].Code, func(code string) error {
		return m.Session.Decide(m.ctx, app.Order(orders.EditCell{Step: task.Name, Code: code}))
	}}}, "", outside)
}

func (m *model) editPlan(outside bool) {
	plan, err := orders.Document(m.state, m.state.Team.Step(m.board.Chosen().Task.Of).ForEach.Step)
	if err != nil {
		m.warn(locale.Explain(err))
		return
	}
	m.editDocuments([]record.Handoff{plan}, outside)
}

func (m *model) openBoard() {
	if hasTasks(m) {
		m.choose(m.board)
	} else {
		m.tell(locale.T("There are no tasks. They appear when a design or a plan lists two or more."))
	}
}

// goToTask also turns to the task's gate, if it waits at one.
func (m *model) goToTask() {
	task := m.board.Chosen()
	if i := slices.IndexFunc(m.state.Gates, func(gate engine.Gate) bool { return gate.Step == task.Name }); i >= 0 {
		m.gates.Show(i)
	}
	role := m.roles[slices.IndexFunc(m.roles, func(role *pane.Role) bool { return role.Role.Name == task.Role })]
	role.ShowTask(task.Name)
	m.choose(role)
}
