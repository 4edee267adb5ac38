package ui

import "teamtui/ui/pane"

// teamPanes are the transcript, or else the panes of the roles.
func (m *model) teamPanes() (panes []pane.Pane) {
	if m.showsTranscript {
		return []pane.Pane{m.transcript}
	}
	if m.showsWorld() {
		panes = append(panes, m.world)
	}
	for _, role := range m.listedRoles() {
		panes = append(panes, role)
	}
	return panes
}

// teamPane is the one of them in which most is happening.
func (m *model) teamPane() pane.Pane {
	if m.showsTranscript {
		return m.transcript
	}
	if role := m.rolesByRelevance()[0]; !m.showsWorld() || m.state.IsAtWork(role.Role.Name) {
		return role
	}
	return m.world
}

// transcriptIsInSight cannot ask the layout, since the hints are a part of that.
func transcriptIsInSight(m *model) bool {
	return m.showsTranscript && m.state.Job.ID != 0 && (m.hasTwoColumns() && !m.zoomed || m.paneBeingRead() == m.transcript)
}

// toggleTranscript brings the transcript into sight or, if it is there, goes back to the roles' panes.
func (m *model) toggleTranscript() {
	if m.showsTranscript = !transcriptIsInSight(m); m.showsTranscript {
		m.choose(m.transcript)
	}
	m.sync()
}

// syncTranscript does nothing while the panes are shown, so that a transcript costs only those who read it.
func (m *model) syncTranscript() {
	if m.showsTranscript {
		m.transcript.Sync(m.state, m.roles)
	}
}
