package pane

import (
	"cmp"
	"fmt"

	"teamtui/agents"
	"teamtui/agents/model"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// NewUsage returns the page of tokens, cost, models and caps. It keeps up with the runner.
func NewUsage(look *paint.Look, runner *agents.Runner) *Page {
	page := &Page{Look: look, Title: "Tokens, cost and models"}
	page.Add(usageSheet{look, runner})
	return page
}

type usageSheet struct {
	look   *paint.Look
	runner *agents.Runner
}

func (usageSheet) Chunks() int { return 1 }

func (u usageSheet) Chunk(_, width int) []string {
	look, state := u.look, u.runner.State()
	lines := []string{look.Heading.Of(u.row("Role", "In", "Cached", "Out", "Cost", "Model"))}
	for i, role := range state.Team.Roles {
		name := cmp.Or(u.runner.ModelOf(state, role.Name), u.runner.Settings().Endpoint.Label())
		lines = append(lines, u.figures(look.Role(i).Of(visible.Line(role.Name)), state.Roles[role.Name].Usage, look.Muted.Of(visible.Line(name))))
	}
	total, money := state.Usage(), "none"
	if state.Rules.MaxCost > 0 {
		money = fmt.Sprintf("%s of %s", paint.Cost(total.Cost), paint.Cap(state.Rules.MaxCost))
	}
	lines = append(lines, paint.Bold.Of(u.figures("all", total, "")), "", look.Heading.Of("Caps"),
		fmt.Sprintf("Uncached tokens  %s of %s", paint.Tokens(state.UncachedTokens()), paint.Tokens(state.Rules.TokenCap())),
		"Money            "+money, "")
	return append(lines, look.Muted.Wrap("The session pauses at a cap. /cap $5 or /cap 500k tokens sets one, and /model [ROLE] NAME switches a model.", width)...)
}

func (u usageSheet) figures(role string, usage model.Usage, modelName string) string {
	if usage.Input == 0 {
		return u.row(role, "–", "–", "–", "–", modelName)
	}
	cost := "unknown"
	if usage.Priced {
		cost = paint.Cost(usage.Cost)
	}
	cached := fmt.Sprintf("%d %3d%%", usage.Cached, 100*usage.Cached/usage.Input)
	return u.row(role, fmt.Sprint(usage.Input), cached, fmt.Sprint(usage.Output), cost, modelName)
}

func (u usageSheet) row(role, in, cached, out, cost, modelName string) string {
	return fmt.Sprintf("%s %9s %14s %8s %9s  %s", u.look.Fit(role, 11), in, cached, out, cost, modelName)
}
