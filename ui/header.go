package ui

import (
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// roomForNames is what the session's title and its model keep before the drafts' cost is shown.
const roomForNames = 36

// longestRule is how much of an always-approved command the header shows.
const longestRule = 24

// header is two lines: the session and its model, then the flow and the gate mode.
func (m *model) header() []string {
	look, width := m.look, m.size.X-2
	name := look.Muted.Of(visible.Line(m.modelName))
	if m.Label != "" {
		name = look.Warning.Of(visible.Line(locale.T(m.Label)))
	}
	brand := (paint.Bold + look.Accent).Of("teamtui")
	if name := m.state.Team.Name; name != team.Default {
		brand += look.Accent.Of(" · " + visible.Line(name))
	}
	title := paint.Join("  ", brand, paint.Bold.Of(visible.Line(m.state.Title)))
	spending := paint.Join(" · ", m.spending(), m.spendingAhead())
	if look.Width(brand+spending)+roomForNames > width {
		spending = m.spending() // /usage has the drafts too
	}
	nameRoom := min(max(width/3, 24), max(width-look.Width(brand+spending)-len("   · "), 8))
	facts := paint.Join(look.Muted.Of(" · "), look.Cut(name, nameRoom), look.Muted.Of(spending))
	rules := look.Cut(m.rulesStatus(width/2), width/2)
	return []string{
		" " + look.Spread(title, facts, width),
		" " + look.Spread(m.flow(width-look.Width(rules)-1), rules, width),
	}
}

func (m *model) spending() string {
	usage := m.state.Usage()
	tokens := usage.Input + usage.Output
	switch {
	case tokens == 0:
		return ""
	case !usage.Priced:
		return paint.Tokens(tokens) + " · " + locale.T("cost unknown")
	case m.state.Rules.MaxCost > 0:
		return paint.Tokens(tokens) + " · " + locale.F("%s of %s", paint.Cost(usage.Cost), paint.Cap(m.state.Rules.MaxCost))
	}
	return paint.Tokens(tokens) + " · " + paint.Cost(usage.Cost)
}

// rulesStatus is calm unless more passes unseen than by default. Where room is short it counts the standing rules.
func (m *model) rulesStatus(width int) string {
	rules, ink := m.state.Rules, m.look.Warning
	text := locale.F("gates: %s", rules.Mode)
	if len(rules.Always) > 0 {
		always := " · " + locale.F("always: %s", describeRules(rules.Always, longestRule))
		if m.look.Width(text+always) > width {
			always = " · " + locale.F("always: %s", locale.Count(len(rules.Always), "rule"))
		}
		text += always
	} else if rules.Mode == engine.EveryGate || rules.Mode == engine.DefaultMode {
		ink = m.look.Muted
	}
	if rules.Network || rules.NetworkGranted {
		text += " · " + locale.T("network")
	}
	return ink.Of(paint.Join(" · ", text, m.aheadStatus()))
}
