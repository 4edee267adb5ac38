package ui

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
	"teamtui/ui/pane"
)

// flow shows the steps in order. Where room is short it drops finished steps, and then the spaces around the connectors.
func (h header) flow(width int) string {
	var pieces []string
	var previous team.Step
	finished := 0 // steps at the start
	for _, step := range h.state.Team.Steps {
		if step.Task != nil {
			continue
		}
		status := h.state.StepStatus(step.Name)
		if !h.isInFlow(step, status) {
			continue
		}
		if step.Kind == team.Reflection && status == engine.StatusIdle { // it ends with no handoff
			status = engine.StatusDone
		}
		if status != engine.StatusWaiting && h.board.Failed(step.Name) {
			status = engine.StatusFailed
		}
		if status == engine.StatusDone && h.isProving(step) {
			status = engine.StatusWorking
		}
		before, progress := "", ""
		if len(pieces) > 0 {
			before = h.connector(previous, step)
		}
		if status == engine.StatusDone && finished == len(pieces) {
			finished++
		}
		mark, ink := pane.Mark(h.look, status)
		if status != engine.StatusDone && mark != "" {
			ink += paint.Bold
		}
		if done, all := h.board.Progress(step.Name); all > 0 {
			progress = fmt.Sprintf("%d/%d", done, all)
		}
		pieces, previous = append(pieces, h.look.Border.Of(before)+ink.Of(paint.Join(" ", visible.Line(locale.Name(step.Name)), progress, mark))), step
	}
	line := strings.Join(pieces, "")
	for i := 1; i <= min(finished, len(pieces)-1) && h.look.Width(line) > width; i++ {
		line = h.look.Success.Of("…") + strings.Join(pieces[i:], "")
	}
	if h.look.Width(line) > width {
		line = strings.NewReplacer(" → ", "→", " ∥ ", "∥", " ⇄ ", "⇄").Replace(line)
	}
	return line
}

func (h header) isInFlow(step team.Step, status engine.Status) bool {
	switch began := h.state.Steps[step.Name].Began > 0; {
	case status == engine.StatusSkipped:
		return false
	case step.Kind == team.Reflection:
		return began && slices.ContainsFunc(h.roles, func(role *pane.Role) bool { return role.Role.Name == step.Role })
	case began || status != engine.StatusIdle:
		return true
	}
	return h.state.Job.Direct == "" && (!step.OnDemand || h.takesTurns(step))
}

// isProving reports whether a step that has handed on still tries its tests, beside the steps after it.
func (h header) isProving(step team.Step) bool {
	return slices.ContainsFunc(h.state.ActiveRuns(), func(run *record.Run) bool { return run.Kind == record.ProofRun && run.Step == step.Name })
}

// takesTurns reports whether a step is part of a chat, which goes round in no fixed order.
func (h header) takesTurns(step team.Step) bool {
	return h.state.Team.Rounds > 0 && step.OnDemand && len(step.Routes) > 0
}

// connector is ⇄ within a chat or a set of rounds, · before a role that only speaks when written to, and ∥ between steps that run at once.
func (h header) connector(previous, step team.Step) string {
	rounds, closer := h.state.Team.RoundsOf(step)
	_, earlierCloser := h.state.Team.RoundsOf(previous)
	switch {
	case h.takesTurns(step), rounds > 1 && closer == earlierCloser:
		return " ⇄ "
	case step.OnDemand && step.Talks && len(step.Routes) == 0:
		return " · "
	case step.OnDemand || previous.OnDemand || step.Kind == team.Reflection || h.state.Team.Follows(step, previous.Name):
		return " → "
	}
	return " ∥ "
}
