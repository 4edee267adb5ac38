package pane

import (
	"fmt"
	"strings"

	"teamtui/agents"
	"teamtui/agents/engine"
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
		usage := usageOf(state, role.Name)
		if state.Team.FirstStepOf(role.Name).Task == nil && (usage.Input > 0 || !onlyReflects(state.Team, role.Name)) {
			lines = append(lines, u.figures(look.Role(i).Of(visible.Line(role.Name)), usage, look.Muted.Of(visible.Line(ModelOf(u.runner, state, role.Name)))))
		}
	}
	total, money := state.Usage(), "none"
	if state.Rules.MaxCost > 0 {
		money = fmt.Sprintf("%s of %s", paint.Cost(total.Cost), paint.Cap(state.Rules.MaxCost))
	}
	lines = append(lines, paint.Bold.Of(u.figures("all", total, "")), "")
	if spent := state.Ahead.Spent(); state.Rules.DraftAhead || spent.Input > 0 {
		lines = append(lines, look.Heading.Of("Of that, drafts"), u.figures("spent", spent, ""),
			u.figures("used", state.Ahead.Used, look.Muted.Of("in the roles' rows")), u.figures("dropped", state.Ahead.Dropped, ""), "")
	}
	lines = append(lines, look.Heading.Of("Caps"),
		fmt.Sprintf("Uncached tokens  %s of %s", paint.Tokens(state.UncachedTokens()), paint.Tokens(state.Rules.TokenCap())),
		"Money            "+money, "")
	return append(lines, look.Muted.Wrap("The session pauses at a cap. /cap $5 or /cap 500k tokens sets one, and /model [ROLE] NAME switches a model.", width)...)
}

// usageOf includes the role's tasks, of this job and of earlier ones.
func usageOf(state *engine.State, role string) model.Usage {
	own := engine.State{Roles: map[string]*engine.Conversation{}}
	for name, talk := range state.Roles {
		if name == role || strings.HasPrefix(name, role+".") {
			own.Roles[name] = talk
		}
	}
	return own.Usage()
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
	return fmt.Sprintf("%s %8s %13s %7s %9s  %s", u.look.Fit(role, 15), in, cached, out, cost, modelName)
}
