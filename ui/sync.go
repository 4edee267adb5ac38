package ui

import (
	"slices"
	"time"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/ui/pane"
)

// sync updates the panes from the session's state, and moves the focus off any that has gone.
func (m *model) sync() {
	if m.Session.Err() != nil {
		m.quit()
	}
	before := m.state
	m.state = m.Session.State()
	if m.state.Branch != before.Branch {
		m.resetPanes()
		m.focusInput()
		m.chosenTab, m.ownCommandIsLatest = nil, false
	}
	m.world.Sync(m.Session, m.state)
	m.syncRoles()
	if m.state != before || m.modelName == "" {
		m.nameModels()
	}
	m.syncGates()
	m.keepAnswerInSight(before)
	m.syncRuns()
	m.syncTranscript()
	m.variables.Sync(m.state)
	if m.state != before || m.attention.title == "" {
		m.waits.sync(m.state)
		m.loadOutlets()
		m.write(m.attention.sync(before, m.state, m.roles))
	}
	if m.state != before {
		m.checkCanCommit()
		m.promotable = app.Promotable(m.state)
	}
}

func (m *model) syncGates() {
	before, shown := m.gates.Gate(), m.gates.Shown()
	m.gates.Sync(m.state, m.focus == m.gates)
	gate, now := m.gates.Gate(), m.gates.Shown()
	if slices.EqualFunc(shown, now, isSameGate) {
		return
	}
	if gate.ID == before.ID && len(now) > len(shown) {
		m.handoffJoinedAt = time.Now()
	}
	m.ownCommandIsLatest = m.ownCommandIsLatest && gate.Step == before.Step // a gate that only refreshed its evidence takes nothing over
	switch {
	case m.focus != m.gates:
	case gate.ID == "":
		m.focusInput()
	default:
		m.ignoreKeysUntil = time.Now().Add(gateGuard)
	}
}

// keepAnswerInSight is for a question put to a role at acceptance. The gate that comes back would cover the answer.
func (m *model) keepAnswerInSight(before *engine.State) {
	gate := m.gates.Gate()
	isBack := gate.Kind == engine.AcceptanceGate && !slices.ContainsFunc(before.Gates, func(old engine.Gate) bool { return old.ID == gate.ID })
	if isBack && m.picked() == nil && slices.ContainsFunc(m.roles, (*pane.Role).Answered) {
		m.chosenTab = m.teamPane()
	}
}

func (m *model) syncRuns() {
	before, wasTyping := m.runs.Running, m.runs.Typing()
	for _, started := range m.runs.Sync(m.Session, m.state, m.roles) {
		m.loadReach(*started)
	}
	run := m.runs.Running
	if m.programStarted && !m.orders.holdsKeys && (run == nil || run.Kind != record.ProgramRun) {
		m.programStarted, m.zoomed = false, false
	}
	isSameRun := run == before || run != nil && before != nil && run.ID == before.ID
	if wasTyping && (!isSameRun || !m.runs.Typing()) {
		m.ignoreKeysUntil = time.Now().Add(commandEndGuard)
	}
	switch {
	case isSameRun:
	case before != nil && before.Step == "" && slices.ContainsFunc(m.runs.Servers, func(server *record.Run) bool { return server.ID == before.ID }):
		m.showServer(before.ID) // the human started it to look at it
	case run != nil && m.focus != m.runs:
		m.runs.ShowTab(0)
	case run != nil && run.Step == "" && m.programStarted:
		m.runs.ShowTab(run.ID)
		m.runs.StartTyping()
	}
}

func (m *model) loadReach(run record.Run) {
	branch := m.state.Branch
	m.inBackground(func() followUp {
		grants, exposed := m.Session.Reach(run)
		outlets, _ := m.Session.Outlets() // an error in the grants stops the run itself, which then tells of it
		return func() {
			if m.state.Branch == branch {
				m.runs.SetReach(run.ID, grants, exposed, outlets.Unconfined)
			}
		}
	})
}

// loadOutlets finds out how a waiting command could reach outside its copy, which its gate then explains.
func (m *model) loadOutlets() {
	if !slices.ContainsFunc(m.state.Gates, func(gate engine.Gate) bool { return gate.Kind == engine.CommandGate && !gate.Routine }) {
		return
	}
	m.inBackground(func() followUp {
		outlets, _ := m.Session.Outlets() // without them the gate gives the general reason
		return func() { m.gates.SetOutlets(outlets) }
	})
}

func (m *model) resetPanes() {
	m.cast.Reset()
	m.transcript.Reset()
	m.world.Reset()
	m.gates.Reset()
	m.runs.Reset()
	m.variables.Reset()
}

func (m *model) restyle() {
	m.resetPanes()
	m.sync()
}
