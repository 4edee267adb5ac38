package ui

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// flow shows the steps in order. Where room is short, finished ones give way, and then the spaces around the joints.
func (m *model) flow(width int) string {
	var pieces []string
	var previous team.Step
	finished := 0 // steps at the start
	for _, step := range m.state.Team.Steps {
		if step.Task != nil {
			continue
		}
		status := m.state.StepStatus(step.Name)
		if !m.isInFlow(step, status) {
			continue
		}
		if step.Kind == team.Reflection && status == engine.StatusIdle { // it ends with no handoff
			status = engine.StatusDone
		}
		if status != engine.StatusWaiting && m.board.Failed(step.Name) {
			status = engine.StatusFailed
		}
		joint, progress := "", ""
		if len(pieces) > 0 {
			joint = m.joint(previous, step)
		}
		if status == engine.StatusDone && finished == len(pieces) {
			finished++
		}
		mark, ink := pane.Mark(m.look, status)
		if status != engine.StatusDone && mark != "" {
			ink += paint.Bold
		}
		if done, all := m.board.Progress(step.Name); all > 0 {
			progress = fmt.Sprintf("%d/%d", done, all)
		}
		pieces, previous = append(pieces, m.look.Border.Of(joint)+ink.Of(paint.Join(" ", visible.Line(step.Name), progress, mark))), step
	}
	line := strings.Join(pieces, "")
	for i := 1; i <= min(finished, len(pieces)-1) && m.look.Width(line) > width; i++ {
		line = m.look.Success.Of("…") + strings.Join(pieces[i:], "")
	}
	if m.look.Width(line) > width {
		line = strings.NewReplacer(" → ", "→", " ∥ ", "∥", " ⇄ ", "⇄").Replace(line)
	}
	return line
}

func (m *model) isInFlow(step team.Step, status engine.Status) bool {
	switch began := m.state.Steps[step.Name].Began > 0; {
	case status == engine.StatusSkipped:
		return false
	case step.Kind == team.Reflection:
		return began && slices.ContainsFunc(m.roles, func(role *pane.Role) bool { return role.Role.Name == step.Role })
	case began || status != engine.StatusIdle:
		return true
	}
	return m.state.Job.Direct == "" && (!step.OnDemand || m.takesTurns(step))
}

// takesTurns reports whether a step is part of a chat, which goes round in no fixed order.
func (m *model) takesTurns(step team.Step) bool {
	return m.state.Team.Rounds > 0 && step.OnDemand && len(step.Routes) > 0
}

// joint is ⇄ within a chat, · before a role that only speaks when written to, and ∥ between steps that run at once.
func (m *model) joint(previous, step team.Step) string {
	switch {
	case m.takesTurns(step):
		return " ⇄ "
	case step.OnDemand && step.Talks && len(step.Routes) == 0:
		return " · "
	case step.OnDemand || previous.OnDemand || step.Kind == team.Reflection || m.state.Team.Follows(step, previous.Name):
		return " → "
	}
	return " ∥ "
}
