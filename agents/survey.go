package agents

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"

	"teamtui/agents/brief"
	"teamtui/exec/git"
	"teamtui/exec/grant"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
)

// smallWindow is the number of tokens below which a model is taken for a small one. Hosted models have 64,000 or more.
const smallWindow = 32_000

func (r *Runner) surroundings(ctx context.Context) brief.Surroundings {
	outlets, _ := r.Outlets() // a command reports grants that cannot be read
	isNetwork := func(g grant.Grant) bool { return g.Kind == grant.Network }
	around := brief.Surroundings{System: runtime.GOOS, Timeout: r.settings.CommandTimeout, HasNetwork: outlets.Unconfined || slices.ContainsFunc(outlets.Grants, isNetwork)}
	if top, _ := workspace.Repository(r.workspace.Dir()); top != "" {
		around.InGit, around.Branch = true, git.Branch(ctx, top)
		if below, _ := filepath.Rel(top, r.workspace.Dir()); below != "." {
			around.Below = below
		}
	}
	return around
}

// terseRoles lists the roles that get their prompts in the short form.
func (r *Runner) terseRoles(ctx context.Context) (roles []string) {
	state, isSmall := r.State(), map[string]bool{}
	for _, role := range state.Team.Roles {
		model := r.ModelOf(state, role.Name)
		if _, isKnown := isSmall[model]; !isKnown {
			isSmall[model] = r.isSmall(ctx, model)
		}
		if isSmall[model] {
			roles = append(roles, role.Name)
		}
	}
	return roles
}

// isSmall also holds for a model without tools, which could do little of what the full prompts ask.
func (r *Runner) isSmall(ctx context.Context, model string) bool {
	if chosen := r.settings.Prompts; chosen == settings.FullPrompts || chosen == settings.TersePrompts {
		return chosen == settings.TersePrompts
	}
	facts, err := r.client.Facts(ctx, model)
	return err == nil && (facts.Window > 0 && facts.Window < smallWindow || !r.client.TakesTools(model))
}
