package ui

import (
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
)

// setAhead switches drafting ahead; with no argument, to the other setting.
func (m *model) setAhead(argument string) {
	word := strings.ToLower(argument)
	if word != "" && word != "on" && word != "off" {
		m.refuse("/ahead "+argument, locale.T("Say /ahead on or /ahead off."))
		return
	}
	on, success := word == "on" || word == "" && !m.state.Rules.DraftAhead, locale.T("Nothing is drafted before you approve.")
	if on {
		success = locale.T("The next step drafts while you read a gate. A dropped draft costs too.")
	}
	m.decide(app.ChangeRules(func(rules *engine.Rules) { rules.DraftAhead = on }), m.reportOutcome("/ahead "+argument, success))
}
