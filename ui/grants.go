package ui

import (
	"slices"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/exec/grant"
	"teamtui/internal/locale"
)

// gateToGrant is the gate shown if a grant means anything there, or else "".
func (m *model) gateToGrant() string {
	gate := m.gates.Gate()
	if len(gate.Handoff.Commands) > 0 || gate.Kind == engine.ReportGate || gate.Kind == engine.AcceptanceGate {
		return gate.ID
	}
	return ""
}

// wants lists what commands seem to have been denied: those of the gate shown or, with none, of the job.
func (m *model) wants() []grant.Grant {
	if m.gateToGrant() != "" {
		return m.gates.Gate().Wants
	}
	return m.state.Wants()
}

// grant asks what to grant unless that is given, and then for how long.
func (m *model) grant(what string) {
	gate := m.gateToGrant()
	if what != "" {
		if g, err := grant.Parse(what); err != nil {
			m.refuse("/grant "+what, locale.Explain(err))
		} else {
			m.askHowLong(gate, g)
		}
		return
	}
	var options []option
	add := func(g grant.Grant, detail string) {
		options = append(options, option{g.String(), detail, func() { m.askHowLong(gate, g) }})
	}
	for _, want := range m.wants() {
		add(want, locale.T("a command seems to have been denied this"))
	}
	kinds := grantKinds(m)
	if network := (grant.Grant{Kind: grant.Network}); !slices.Contains(m.wants(), network) {
		add(network, kinds[0].help)
	}
	for _, kind := range kinds[1:] {
		options = append(options, option{kind.word + " …", kind.help, func() { m.input.prefill("/grant " + kind.word + " ") }})
	}
	m.ask(gate, locale.T("Grant what?"), options...)
}

func (m *model) askHowLong(gate string, g grant.Grant) {
	span := func(name, detail, success string, keep bool) option {
		return option{name, detail, func() {
			m.decideHoldingKeys(app.Grant{Gate: gate, Grant: g, Always: keep}, func(err error) {
				if err == nil {
					m.tell(success)
				}
			})
		}}
	}
	m.ask(gate, locale.F("Grant %s for how long?", g),
		span(locale.T("once"), locale.T("to the commands that wait or failed, in this job"), locale.F("Granted %s once.", g), false),
		span(locale.T("for this workspace"), locale.T("to every command, until you take it back with /grants"), locale.F("Granted %s for this workspace.", g), true))
}

func (m *model) listGrants() {
	var kept []grant.Grant
	m.queueHoldingKeys(func() (err error) {
		kept, err = m.Session.Settings().CurrentGrants()
		return err
	}, func(err error) {
		var options []option
		for i, g := range slices.Concat(kept, m.state.Rules.Grants) {
			holds := locale.T("for this workspace")
			if i >= len(kept) {
				holds = locale.T("for this session")
			}
			options = append(options, option{g.String(), holds, func() {
				m.decide(app.Revoke{Grant: g}, m.reportOutcome("", locale.F("Took back %s. Commands that are running keep it.", g)))
			}})
		}
		if len(options) > 0 {
			m.ask("", locale.T("Take back which grant?"), options...)
		} else if err == nil {
			m.tell(locale.T("There is no standing grant. /grant gives one."))
		}
	})
}
