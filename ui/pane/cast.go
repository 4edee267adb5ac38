package pane

import (
	"cmp"
	"slices"
	"strings"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

// Cast keeps a pane for each role of a team that changes. A role that stays keeps its pane.
type Cast struct {
	look    *paint.Look
	gallery *Gallery
	team    *team.Team
	panes   []*Role
}

// NewCast returns a cast with no role.
func NewCast(look *paint.Look, gallery *Gallery) *Cast { return &Cast{look: look, gallery: gallery} }

// Reset forgets what each pane has drawn.
func (c *Cast) Reset() {
	for _, role := range c.panes {
		role.reset()
	}
}

// Sync brings every pane up to date, and lists those to show. The ones with a number come first,
// in the order in which they first act.
func (c *Cast) Sync(session app.View, state *engine.State) []*Role {
	if c.team != state.Team {
		c.follow(state.Team)
	}
	var shown []*Role
	for _, role := range c.panes {
		if role.sync(session, state); role.reflects && role.Spoke == 0 {
			continue
		}
		if shown = append(shown, role); role.Task == nil {
			role.number = len(shown)
		}
	}
	return shown
}

func (c *Cast) follow(t *team.Team) {
	before := c.panes
	c.team, c.panes = t, nil
	for index, role := range t.Roles {
		task := t.FirstStepOf(role.Name).Task
		if i := slices.IndexFunc(before, func(old *Role) bool { return old.Role.Name == role.Name && old.Task == task }); i >= 0 {
			c.panes = append(c.panes, before[i])
			continue
		}
		r := &Role{Role: role, Task: task, feed: feed{look: c.look, gallery: c.gallery}, title: TitleOf(t, role.Name), index: index, reflects: onlyReflects(t, role.Name)}
		r.reset()
		c.panes = append(c.panes, r)
	}
	entrance := map[string]int{}
	for i, step := range slices.Backward(t.Steps) {
		entrance[step.Role] = i
	}
	slices.SortStableFunc(c.panes, func(a, b *Role) int {
		return cmp.Or(a.lateness()-b.lateness(), entrance[a.Role.Name]-entrance[b.Role.Name])
	})
}

// lateness puts last the panes that come by themselves, so that the others keep their numbers.
func (r *Role) lateness() int {
	switch {
	case r.Task != nil:
		return 2
	case r.reflects:
		return 1
	}
	return 0
}

func onlyReflects(t *team.Team, role string) bool {
	return !slices.ContainsFunc(t.Steps, func(step team.Step) bool {
		return step.Role == role && step.Kind != team.Reflection || step.Seats.Has(role)
	})
}

// TitleOf is a role's title, in the human's language if it is that of a built-in role or of its copy for a task.
func TitleOf(t *team.Team, role string) string {
	title := t.Role(role).Title
	if task := t.FirstStepOf(role).Task; task != nil {
		if original, isCopy := strings.CutSuffix(title, " "+task.ID); isCopy {
			return locale.T(original) + " " + task.ID
		}
	}
	return locale.T(title)
}

// ModelOf names the model of a role's next call.
func ModelOf(session app.View, state *engine.State, role string) string {
	return cmp.Or(session.ModelOf(state, role), session.Settings().Endpoint.Label())
}
