package ui

import (
	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// roomForNames is the width kept for the session's title and its model. The drafts' cost shows only beyond it.
const roomForNames = 36

// longestRule is how much of an always-approved command the header shows.
const longestRule = 24

// header is the top of the screen: the session and its model, then the flow and the gate mode.
type header struct {
	look  *paint.Look
	state *engine.State
	board *pane.Board
	roles []*pane.Role
	model string
	label string // shown in place of the model, if not ""
}

func (h header) lines(width int) []string {
	look := h.look
	name := look.Muted.Of(visible.Line(h.model))
	if h.label != "" {
		name = look.Warning.Of(visible.Line(locale.T(h.label)))
	}
	brand := (paint.Bold + look.Accent).Of("teamtui")
	if name := h.state.Team.Name; name != team.Default {
		brand += look.Accent.Of(" · " + visible.Line(name))
	}
	title := paint.Join("  ", brand, paint.Bold.Of(visible.Line(h.state.Title)))
	spending := paint.Join(" · ", h.spending(), h.spendingAhead())
	if look.Width(brand+spending)+roomForNames > width {
		spending = h.spending() // /usage has the drafts too
	}
	nameRoom := min(max(width/3, 24), max(width-look.Width(brand+spending)-len("   · "), 8))
	facts := paint.Join(look.Muted.Of(" · "), look.Cut(name, nameRoom), look.Muted.Of(spending))
	rules := look.Cut(h.rulesStatus(width/2), width/2)
	return []string{
		" " + look.Spread(title, facts, width),
		" " + look.Spread(h.flow(width-look.Width(rules)-1), rules, width),
	}
}

func (h header) spending() string {
	usage := h.state.Usage()
	tokens := usage.Input + usage.Output
	switch {
	case tokens == 0:
		return ""
	case !usage.Priced:
		return paint.Tokens(tokens) + " · " + locale.T("cost unknown")
	case h.state.Rules.MaxCost > 0:
		return paint.Tokens(tokens) + " · " + locale.F("%s of %s", paint.Cost(usage.Cost), paint.Cap(h.state.Rules.MaxCost))
	}
	return paint.Tokens(tokens) + " · " + paint.Cost(usage.Cost)
}

// rulesStatus takes the warning colour if more passes without the human than by default. Where room is short it counts the standing rules.
func (h header) rulesStatus(width int) string {
	rules, ink := h.state.Rules, h.look.Warning
	text := locale.F("gates: %s", nameOfMode(rules.Mode))
	if len(rules.Always) > 0 {
		always := " · " + locale.F("always: %s", describeRules(rules.Always, longestRule))
		if h.look.Width(text+always) > width {
			always = " · " + locale.F("always: %s", locale.Count(len(rules.Always), "rule"))
		}
		text += always
	} else if rules.Mode == engine.EveryGate || rules.Mode == engine.DefaultMode {
		ink = h.look.Muted
	}
	if rules.Network || rules.NetworkGranted {
		text += " · " + locale.T("network")
	}
	return ink.Of(paint.Join(" · ", text, h.aheadStatus()))
}

func (h header) aheadStatus() string {
	switch calls := ahead.Of(h.state); {
	case calls.Streams():
		return locale.T("ahead") + " ●"
	case len(calls.Calls) > 0:
		return locale.T("ahead") + " ✓"
	case h.state.Rules.DraftAhead:
		return locale.T("ahead")
	}
	return ""
}

// spendingAhead is the drafts' share of the session's spending, in money if that is known.
func (h header) spendingAhead() string {
	spent, dropped := ahead.Of(h.state).Spent(), ahead.Of(h.state).Dropped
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
