package agents

import (
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
)

// StartIn is Start with a sandbox of the caller's, who has more to hide from commands.
func StartIn(box *sandbox.Sandbox, s settings.Settings, w *workspace.Workspace, t *team.Team, rules engine.Rules) *Runner {
	r := Start(s, w, t, rules)
	r.useSandbox(box)
	return r
}
