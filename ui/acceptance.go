package ui

import (
	"slices"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/internal/locale"
)

// yesActions are those that mean yes elsewhere. None of their keys accepts the work.
func yesActions() []string { return []string{"approve", "always", "confirm", "send", "take"} }

var whenAskedAgain = &scope{name: "When asked again"}

func acceptAnywayBindings() []binding {
	return confirmationBindings(binding{scope: whenAskedAgain, on: "accept", hint: "accept anyway", help: "Accept work whose checks did not all pass"}, "look again")
}

func buildsThings(m *model) bool { return !m.state.Team.OnlyTalks() }

// accept asks once more unless every check has passed and nothing is left to judge.
func (m *model) accept() {
	doubt := doubtAbout(m.state)
	if doubt == "" {
		m.approve(false)
		return
	}
	m.overlays.open(&confirmation{
		m: m, keys: whenAskedAgain, applies: m.whileSameGates(), yes: func() { m.approve(false) },
		question: locale.F("%s Accept anyway? %s again does.", doubt, m.keyName("accept")),
	})
}

func doubtAbout(state *engine.State) string {
	evidence := state.Evidence()
	var unjudged []string
	for _, criterion := range evidence.Criteria {
		if criterion.Result == record.ToJudge {
			unjudged = append(unjudged, criterion.ID)
		}
	}
	switch review := engine.View[record.Review](state); {
	case !evidence.Passed && !evidence.NeedsNoCheck:
		return locale.Stored(evidence.Summary())
	case len(unjudged) > 0:
		return locale.F("You have not ticked %s.", strings.Join(unjudged, locale.T(", ")))
	case review.Subject != nil && review.AsksForChanges:
		return locale.T("The review asks for changes.")
	}
	return ""
}

// nameAcceptKeyOnYes points to the key that accepts when the human presses one that means yes elsewhere.
func (m *model) nameAcceptKeyOnYes(key string) {
	if s := m.scope(); s != atAcceptance && s != whenAskedAgain {
		return
	}
	if slices.ContainsFunc(yesActions(), func(action string) bool { return slices.Contains(m.keys.Keys(action, false), key) }) {
		m.nameAcceptKey()
	}
}

func (m *model) nameAcceptKey() {
	m.note = note{"!", locale.F("Only %s at this gate accepts the work, so that habit cannot.", m.keyName("accept")), m.look.Warning}
}

func (m *model) goToAcceptance() {
	if gate, open := m.state.Acceptance(); open {
		m.showGate(m.indexOf(gate))
	} else {
		m.decide(app.Order(orders.Conclude{}), nil)
	}
}
