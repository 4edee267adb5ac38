package ui

import (
	"slices"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/orders"
	"teamtui/internal/locale"
	"teamtui/ui/pane"
)

// syncRoles follows the team, which gains and loses roles as the session goes on.
func (m *model) syncRoles() {
	m.roles = m.cast.Sync(m.Session, m.state)
	m.board.Sync(m.state)
	if m.isGone(m.chosenTab) {
		m.chosenTab = nil
	}
	if m.isGone(m.focus) {
		m.focusInput()
	}
}

func (m *model) isGone(p pane.Pane) bool {
	if role, isRole := p.(*pane.Role); isRole {
		return !slices.Contains(m.roles, role)
	}
	return p == m.board && !hasTasks(m) || p == m.transcript && !m.showsTranscript || p == m.world && !m.showsWorld()
}

// listedRoles are those with a place on the screen: the numbered ones, each above its tasks that have a seat.
func (m *model) listedRoles() (listed []*pane.Role) {
	for _, role := range m.roles {
		if role.Task != nil {
			continue
		}
		listed = append(listed, role)
		for _, seated := range m.seats {
			if m.state.Team.Step(seated.Task.Of).Role == role.Role.Name {
				listed = append(listed, seated)
			}
		}
	}
	return listed
}

func (m *model) addRole(argument string) {
	name, profile, _ := strings.Cut(argument, " ")
	joined := locale.F("@%s has joined, and speaks when you write to it.", strings.TrimPrefix(name, "@"))
	m.decide(app.Order(orders.AddRole{Name: name, Profile: profile}), m.reportOutcome("/role "+argument, joined))
}

// roleTitle is in the human's language if it is that of a built-in role.
func (m *model) roleTitle(name string) string { return pane.TitleOf(m.state.Team, name) }
