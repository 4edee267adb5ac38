package pane

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/ahead"
	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

const nameWidth = 15

// NewUsage returns the page of tokens, cost, models and caps. It keeps up with the session.
func NewUsage(look *paint.Look, session app.View) *Page {
	page := &Page{Look: look, Title: locale.T("Tokens, cost and models")}
	page.Add(usageTable{look, session})
	return page
}

type usageTable struct {
	look    *paint.Look
	session app.View
}

func (usageTable) Chunks() int { return 1 }

func (u usageTable) Chunk(_, width int) []string {
	look, state := u.look, u.session.State()
	lines := []string{look.Heading.Of(u.row(locale.T("Role"), locale.T("In"), locale.T("Cached"), locale.T("Out"), locale.T("Cost"), locale.T("Model")))}
	for i, role := range state.Team.Roles {
		usage := usageOf(state, role.Name)
		if state.Team.FirstStepOf(role.Name).Task == nil && (usage.Input > 0 || !onlyReflects(state.Team, role.Name)) {
			lines = append(lines, u.figures(look.Role(i).Of(visible.Line(locale.Typed(role.Name))), usage, look.Muted.Of(visible.Line(ModelOf(u.session, state, role.Name)))))
		}
	}
	total, money := state.Usage(), locale.T("none")
	if state.Rules.MaxCost > 0 {
		money = locale.F("%s of %s", paint.Cost(total.Cost), paint.Cap(state.Rules.MaxCost))
	}
	lines = append(lines, paint.Bold.Of(u.figures(locale.T("all"), total, "")), "")
	if spent := ahead.Of(state).Spent(); state.Rules.DraftAhead || spent.Input > 0 {
		lines = append(lines, look.Heading.Of(locale.T("Of that, drafts")), u.figures(locale.T("spent"), spent, ""),
			u.figures(locale.T("used"), ahead.Of(state).Used, look.Muted.Of(locale.T("in the roles' rows"))), u.figures(locale.T("dropped"), ahead.Of(state).Dropped, ""), "")
	}
	lines = append(lines, look.Heading.Of(locale.T("Caps")),
		u.cap(locale.T("Uncached tokens"), locale.F("%s of %s", paint.Tokens(state.UncachedTokens()), paint.Tokens(state.Rules.TokenCap()))),
		u.cap(locale.T("Money"), money), "")
	return append(lines, look.Muted.Wrap(locale.T("The session pauses at a cap. /cap $5 or /cap 500k tokens sets one, and /model [ROLE] NAME switches a model."), width)...)
}

// usageOf includes the role's tasks, of this job and of earlier ones.
func usageOf(state *engine.State, role string) (total model.Usage) {
	for _, name := range slices.Sorted(maps.Keys(state.Roles)) {
		if name == role || strings.HasPrefix(name, role+".") {
			total = total.Plus(state.Roles[name].Usage)
		}
	}
	return total
}

func (u usageTable) figures(role string, usage model.Usage, modelName string) string {
	if usage.Input == 0 {
		return u.row(role, "–", "–", "–", "–", modelName)
	}
	cost := locale.T("unknown")
	if usage.Priced {
		cost = paint.Cost(usage.Cost)
	}
	cached := fmt.Sprintf("%d %3d%%", usage.Cached, 100*usage.Cached/usage.Input)
	return u.row(role, fmt.Sprint(usage.Input), cached, fmt.Sprint(usage.Output), cost, modelName)
}

func (u usageTable) row(role, in, cached, out, cost, modelName string) string {
	right := func(text string, width int) string { return " " + paint.Spaces(width-u.look.Width(text)) + text }
	return u.look.Fit(role, nameWidth) + right(in, 8) + right(cached, 13) + right(out, 7) + right(cost, 9) + "  " + modelName
}

func (u usageTable) cap(name, amount string) string {
	return u.look.Fit(name, nameWidth) + "  " + amount
}
