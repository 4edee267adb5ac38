package ui

import (
	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
)

// cellFile is the name under which an editor gets a cell.
const cellFile = "cell.py"

func (m *model) editCell(outside bool) {
	task := m.board.Chosen()
	if status := m.state.RoleStatus(task.Role); status == engine.StatusWorking || status == engine.StatusWaiting {
		m.warn(m.state.Team.Role(task.Role).Title + " is at work. A finished cell can be edited once the tasks are through.")
		return
	}
	m.editOneOf([]editable{{"the cell of " + task.Task.ID, cellFile, m.state.CodeOf(task.Name), func(runner *agents.Runner, code string) error {
		return runner.Send(engine.EditCell{Step: task.Name, Code: code})
	}}}, "", outside)
}

func (m *model) editPlan(outside bool) {
	plan, err := m.state.Document(m.state.Team.Step(m.board.Chosen().Task.Of).ForEach.Step)
	if err != nil {
		m.warn(locale.Explain(err))
		return
	}
	m.editDocuments([]engine.Handoff{plan}, outside)
}

func (m *model) openVariables() {
	if m.variables.Count() == 0 {
		m.tell("There are no variables. They appear when a cell has run in the kernel.")
		return
	}
	m.help = m.variables.InFull()
}
