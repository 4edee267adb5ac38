package ui

import (
	"image"
	"slices"

	"teamtui/agents/engine"
	"teamtui/ui/accordion"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// The weights of a pane in its column.
const (
	folded  = 0
	resting = 1
	working = 2
	leading = 3
)

// slot is a pane's place in a column. The order of slots never changes; only their weights do.
type slot struct {
	pane pane.Pane
	accordion.Claim
}

func slotOf(p pane.Pane, weight int) slot { return slot{p, accordion.Claim{Weight: weight}} }

// fitted is a slot that takes no more rows than its lines need.
func fitted(p pane.Pane, weight, lines int) slot {
	return slot{p, accordion.Claim{Weight: weight, Most: lines + paint.FrameHeight}}
}

// stack gives each slot its part of a column.
func stack(slots []slot, column image.Rectangle) (tiles []tile) {
	claims := make([]accordion.Claim, len(slots))
	for i, s := range slots {
		claims[i] = s.Claim
	}
	for i, height := range accordion.Heights(claims, column.Dy()) {
		if height > 0 {
			column.Max.Y = column.Min.Y + height
			tiles, column.Min.Y = append(tiles, tile{slots[i].pane, column}), column.Max.Y
		}
	}
	return tiles
}

// teamSlots gives the room to the role that the human has gone to, else to those at work, else to the one that spoke last.
func (m *model) teamSlots() (slots []slot) {
	if m.showsTranscript {
		return []slot{slotOf(m.transcript, working)}
	}
	picked, _ := m.picked().(*pane.Role)
	atPick := isPick(m)
	isAtWork := func(role *pane.Role) bool {
		return role.Active() || role.Answered() || role.Task != nil || atPick && role.Votes()
	}
	roles, weight := m.listedRoles(), working
	switch {
	case m.showsWorld() && !m.hasTwoColumns():
		slots, isAtWork = m.worldSlots(), func(role *pane.Role) bool { return m.state.IsAtWork(role.Role.Name) }
	case m.showsWorld(): // its roles take turns too quickly for the room to follow them
		isAtWork = func(*pane.Role) bool { return true }
	case picked == nil && !slices.ContainsFunc(roles, isAtWork):
		ranked := m.rolesByRelevance()
		picked, weight = ranked[slices.IndexFunc(ranked, func(role *pane.Role) bool { return role.Task == nil })], resting
	}
	for _, role := range roles {
		if role == picked || picked == nil && isAtWork(role) {
			slots = append(slots, slotOf(role, weight))
		} else {
			slots = append(slots, slotOf(role, folded))
		}
	}
	return slots
}

func (m *model) variableSlots() []slot {
	switch {
	case m.focus == m.variables:
		return []slot{slotOf(m.variables, leading)}
	case m.showsVariables():
		return []slot{fitted(m.variables, resting, m.variables.Count())}
	}
	return nil
}

func (m *model) showsVariables() bool {
	return m.focus == m.variables || m.variables.Count() > 0 && m.hasTwoColumns()
}

// workSlots are those of the gate, the board and the run pane. The gate leads, unless the human has gone to one of the others.
func (m *model) workSlots() (slots []slot) {
	front, gated := m.mainPane(), len(m.state.Gates) > 0
	if gated {
		slots = append(slots, m.gateSlot(front != m.runs && front != m.board))
	}
	if _, tasks := m.board.Progress(""); front == m.board {
		slots = append(slots, slotOf(m.board, leading))
	} else if m.board.Unfinished() && !m.programStarted {
		slots = append(slots, fitted(m.board, resting, tasks))
	} else if tasks > 0 {
		slots = append(slots, slotOf(m.board, folded))
	}
	switch {
	case m.runsLead():
		return append(slots, slotOf(m.runs, leading))
	case m.runs.ShowsCell() && (!gated || m.gates.HoldsCell()):
		return append(slots, slotOf(m.runs, leading))
	case m.showsWorld() && m.runs.Running == nil && len(m.state.Halts()) == 0:
	case m.runs.Used() || m.hasTwoColumns() && (!gated || m.gates.Small() || m.gates.HoldsCell()):
		return append(slots, slotOf(m.runs, resting))
	}
	return append(slots, slotOf(m.runs, folded))
}

func (m *model) gateSlot(leads bool) slot {
	weight := resting
	if leads {
		weight = leading
	}
	switch {
	case m.programStarted && m.mainPane() != m.gates:
		return slotOf(m.gates, folded)
	case m.gates.Small() || m.gates.HoldsCell(): // each is judged by what another pane shows
		return fitted(m.gates, weight, m.gates.Height(m.workWidth()-paint.FrameWidth, m.size.Y))
	}
	return slotOf(m.gates, weight)
}

// runsLead reports whether the human has turned to the run pane. A command of the team's does that only among tabs, where it would not show.
func (m *model) runsLead() bool {
	return m.mainPane() == m.runs && (m.picked() != nil || m.ownCommandIsLatest || m.tabbed())
}

// allSlots puts the team above its work, with the gate next to the input. Where panes are tabs, the folded ones are left to those.
func (m *model) allSlots() []slot {
	work := m.workSlots()
	if work[0].pane == m.gates {
		work = append(work[1:], work[0])
	}
	slots, read := slices.Concat(m.teamSlots(), m.variableSlots(), work), m.paneBeingRead()
	asker := m.teamPane()
	isShared := m.picked() == nil && !m.runsLead() && len(m.state.Gates) == 0
	for i, s := range slots {
		_, isOfTeam := s.pane.(pane.History)
		switch {
		case isShared && (isOfTeam || !m.tabbed()):
		case s.pane == read:
			slots[i].Weight = leading
		case m.gates.Small() && (s.pane == m.gates || s.pane == asker && !m.tabbed()):
			slots[i].Weight = working
		case s.pane == m.gates && m.picked() == nil && !m.tabbed(): // it stays open below the human's own command
		case s.pane == m.runs && read == m.gates && m.gates.HoldsCell() && m.runs.ShowsCell():
			slots[i].Weight = resting
		default:
			slots[i].Weight = folded
		}
	}
	if m.tabbed() {
		return slices.DeleteFunc(slots, func(s slot) bool { return s.Weight == folded })
	}
	return slots
}

// seatTasks gives each task that needs a pane a seat. It keeps that, also when it is done, until another
// task needs it or its step ends, so that the panes of the others stay where they are.
func (m *model) seatTasks() {
	needsSeat := func(role *pane.Role) bool {
		asks := m.gates.Small() && m.gates.Gate().Role == role.Role.Name
		return role.Task != nil && (role.Active() || role.Answered() || asks || m.picked() == role)
	}
	m.seats = slices.DeleteFunc(m.seats, func(role *pane.Role) bool {
		return m.isGone(role) || m.state.Steps[role.Task.Of].Phase != engine.Joining && !needsSeat(role)
	})
	for _, role := range m.roles {
		if !needsSeat(role) || slices.Contains(m.seats, role) {
			continue
		}
		if free := slices.IndexFunc(m.seats, func(seated *pane.Role) bool { return !needsSeat(seated) }); free >= 0 {
			m.seats[free] = role
		} else {
			m.seats = append(m.seats, role)
		}
	}
}
