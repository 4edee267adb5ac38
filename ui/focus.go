package ui

import (
	"image"
	"slices"
	"time"

	tea "charm.land/bubbletea/v2"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/ui/pane"
)

const wheelLines = 3

func (m *model) focusInput() { m.focusOn(nil) }

func (m *model) focusOn(p pane.Pane) {
	if p == m.gates && m.gates.Index() < 0 {
		p = nil
	}
	if p == nil {
		m.zoomed = false
	}
	if p == nil && !m.tabbed() { // the room goes back to what is happening
		m.chosenTab = nil
	}
	if _, isRole := p.(*pane.Role); isRole {
		m.showsTranscript = false
	}
	m.focus = p
	m.ignoreKeysUntil = time.Time{}
	m.gates.DiffOnly = false
	m.board.Focused = p == m.board
	m.runs.SetFocus(p == m.runs)
	if p == m.gates {
		m.chosenTab, m.ownCommandIsLatest = nil, false
		if m.gates.Gate().Kind == engine.AcceptanceGate {
			m.refresh()
		}
	}
}

// choose focuses a pane, and keeps its tab in front after the focus has left.
func (m *model) choose(p pane.Pane) {
	m.chosenTab = p
	m.focusOn(p)
}

// chooseNumber goes to the pane that an action such as "pane_3" names.
func (m *model) chooseNumber(action string) {
	if n := int(action[len(action)-1] - '0'); n == 0 {
		m.choose(m.runs)
	} else if n <= len(m.roles) && m.roles[n-1].Task == nil {
		m.choose(m.roles[n-1])
	}
}

// focusOrder lists the panes that Tab goes through: the input, what waits for the human, and then the rest.
func (m *model) focusOrder() []pane.Pane {
	order := []pane.Pane{nil}
	if len(m.state.Gates) > 0 {
		order = append(order, m.gates)
	}
	if m.runs.Running != nil {
		order = append(order, m.runs)
	}
	order = append(order, m.teamPanes()...)
	if hasTasks(m) {
		order = append(order, m.board)
	}
	if m.runs.Running == nil && m.runs.Used() {
		order = append(order, m.runs)
	}
	if m.showsVariables() {
		order = append(order, m.variables)
	}
	return order
}

func (m *model) moveFocus(by int) {
	if next := m.gates.Beyond(by); m.focus == m.gates {
		if next >= 0 {
			m.showGate(next)
			return
		}
		m.gates.ShowOldest()
	}
	order := m.focusOrder()
	m.chosenTab = nil
	m.focusOn(order[(max(slices.Index(order, m.focus), 0)+by+len(order))%len(order)])
}

func (m *model) showGate(index int) {
	m.gates.Show(index)
	m.focusOn(m.gates)
}

// showOtherGate turns from several gates to the first of them, and else to a neighbour.
func (m *model) showOtherGate(by int) {
	if m.gates.Together() {
		by = min(by, 0)
	}
	m.showGate(m.gates.Index() + by)
}

// back undoes one step of going deeper: the diff, the zoom, then the focus.
func (m *model) back() {
	if m.zoomed {
		m.zoomed, m.gates.DiffOnly = false, false
	} else {
		m.focusInput()
	}
}

func (m *model) toggleDiff() {
	m.gates.DiffOnly = !m.gates.ShowsFiles()
	m.zoomed = m.gates.DiffOnly
}

func (m *model) focusedRole() *pane.Role {
	role, _ := m.focus.(*pane.Role)
	return role
}

func (m *model) typesIntoCommand() bool {
	return m.focus == m.runs && m.runs.Typing() && m.overlays.cover() == nil
}

// picked is the pane that the human has gone to, or nil.
func (m *model) picked() pane.Pane {
	if m.focus != nil {
		return m.focus
	}
	return m.chosenTab
}

// mainPane is the one that the human is most likely to look at: in focus, chosen, or else where most is happening.
func (m *model) mainPane() pane.Pane {
	switch cover := m.overlays.cover(); {
	case cover != nil:
		return cover
	case m.picked() != nil:
		return m.picked()
	case m.ownCommandIsLatest:
		return m.runs
	case len(m.state.Gates) > 0 && !m.gates.Small():
		return m.gates
	case m.commandNeedsRoom():
		return m.runs
	}
	return m.teamPane()
}

// commandNeedsRoom reports whether a running command is worth the room. A role's many short ones would make the screen flicker.
func (m *model) commandNeedsRoom() bool {
	return slices.ContainsFunc(m.runs.Live, func(run *record.Run) bool {
		return run.Kind != record.ToolRun && run.Kind != record.FormatRun || m.waits.isLong(run.ID)
	})
}

// rolesByRelevance puts the role whose gate is shown first, then the active ones, then those that spoke last.
func (m *model) rolesByRelevance() []*pane.Role {
	asker := m.gates.Gate().Role
	rank := func(role *pane.Role) int {
		switch {
		case role.Role.Name == asker:
			return len(m.state.Entries) + 2
		case role.Active():
			return len(m.state.Entries) + 1
		case role.Task != nil:
			return -1
		}
		return role.Spoke
	}
	return slices.SortedStableFunc(slices.Values(m.roles), func(a, b *pane.Role) int { return rank(b) - rank(a) })
}

func (m *model) scroll(lines int) { m.paneBeingRead().Scroll(lines) }

// pageLines is a little less than the height of the main pane.
func (m *model) pageLines() int {
	return max(m.layout.inside(m.mainPane()).Dy()-1, 1)
}

func (m *model) wheel(mouse tea.Mouse) {
	p := m.layout.at(image.Pt(mouse.X, mouse.Y))
	switch {
	case p == nil:
	case mouse.Button == tea.MouseWheelUp:
		p.Scroll(-wheelLines)
	case mouse.Button == tea.MouseWheelDown:
		p.Scroll(wheelLines)
	}
}

func (m *model) click(mouse tea.Mouse) {
	if mouse.Button != tea.MouseLeft || m.overlays.cover() != nil || m.scope().ignoresClicks {
		return
	}
	m.overlays.close(m.overlays.top())
	p := m.layout.at(image.Pt(mouse.X, mouse.Y))
	if _, isWelcome := p.(welcome); isWelcome || p == nil && mouse.Y >= m.layout.body.Max.Y {
		m.focusInput()
	} else if p != nil && p != m.focus {
		m.choose(p)
	}
}

// paneBeingRead is the main pane, or the role's pane that a small gate points to.
func (m *model) paneBeingRead() pane.Pane {
	if m.mainPane() == m.gates && m.gates.Small() && !m.zoomed {
		return m.teamPane()
	}
	return m.mainPane()
}
