package ui

import (
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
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
	m.decide(app.ChangeRules(func(rules *engine.Rules) { rules.DraftAhead = on }), m.confirming("/ahead "+argument, success))
}

func (m *model) aheadStatus() string {
	switch ahead := m.state.Ahead; {
	case ahead.Streams():
		return locale.T("ahead") + " ●"
	case len(ahead.Drafts) > 0:
		return locale.T("ahead") + " ✓"
	case m.state.Rules.DraftAhead:
		return locale.T("ahead")
	}
	return ""
}

// spendingAhead is the drafts' share of the session's spending, in money if that is known.
func (m *model) spendingAhead() string {
	spent, dropped := m.state.Ahead.Spent(), m.state.Ahead.Dropped
	all, lost := paint.Tokens(spent.Input+spent.Output), paint.Tokens(dropped.Input+dropped.Output)
	if spent.Priced {
		all, lost = paint.Cost(spent.Cost), paint.Cost(dropped.Cost)
	}
	switch {
	case spent.Input == 0:
		return ""
	case dropped.Input == 0:
		return locale.F("drafts %s", all)
	}
	return locale.F("drafts %s, %s dropped", all, lost)
}
