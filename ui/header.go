package ui

import (
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// header is two lines: the session and its model, then the flow and the gate mode.
func (m *model) header() []string {
	look, width := m.look, m.size.X-2
	name := look.Muted.Of(visible.Line(m.modelName))
	if m.Label != "" {
		name = look.Warning.Of(visible.Line(m.Label))
	}
	title := paint.Join("  ", (paint.Bold + look.Accent).Of("teamtui"), paint.Bold.Of(visible.Line(m.state.Title)))
	facts := paint.Join(look.Muted.Of(" · "), look.Cut(name, max(width/3, 24)), look.Muted.Of(m.spending()))
	rules := look.Cut(m.rules(), width/2)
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
		return paint.Tokens(tokens) + " · cost unknown"
	case m.state.Rules.MaxCost > 0:
		return paint.Tokens(tokens) + " · " + paint.Cost(usage.Cost) + " of " + paint.Cap(m.state.Rules.MaxCost)
	}
	return paint.Tokens(tokens) + " · " + paint.Cost(usage.Cost)
}

func (m *model) rules() string {
	rules, ink := m.state.Rules, m.look.Warning
	text := "gates: " + string(rules.Mode)
	if len(rules.Always) > 0 {
		text += " · always: " + visible.Line(strings.Join(rules.Always, ", "))
	} else if rules.Mode == engine.EveryGate {
		ink = m.look.Muted
	}
	if rules.Network || rules.NetworkGranted {
		text += " · network"
	}
	return ink.Of(text)
}

// flow shows the steps in order, with ∥ between those that run at once. Where room is short, finished ones give way.
func (m *model) flow(width int) string {
	var pieces []string
	var previous team.Step
	finished := 0 // steps at the start
	for _, step := range m.state.Team.Steps {
		status, progress := m.state.StepStatus(step.Name), m.state.Steps[step.Name]
		unused := progress.Began == 0 && status == engine.StatusIdle
		if status == engine.StatusSkipped || unused && (step.OnDemand || m.state.Job.Direct != "") {
			continue
		}
		joint := " → "
		if !step.OnDemand && !previous.OnDemand && !m.follows(step, previous.Name) {
			joint = " ∥ "
		}
		if len(pieces) == 0 {
			joint = ""
		}
		if status == engine.StatusDone && finished == len(pieces) {
			finished++
		}
		mark, ink := pane.Mark(m.look, status)
		if status != engine.StatusDone && mark != "" {
			ink += paint.Bold
		}
		pieces, previous = append(pieces, m.look.Border.Of(joint)+ink.Of(paint.Join(" ", visible.Line(step.Name), mark))), step
	}
	line := strings.Join(pieces, "")
	for i := 1; i <= min(finished, len(pieces)-1) && m.look.Width(line) > width; i++ {
		line = m.look.Success.Of("…") + strings.Join(pieces[i:], "")
	}
	return line
}

// follows reports whether a step needs another, directly or not.
func (m *model) follows(step team.Step, other string) bool {
	return slices.ContainsFunc(step.Needs, func(need string) bool {
		return need == other || m.follows(m.state.Team.Step(need), other)
	})
}
