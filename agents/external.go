package agents

import (
	"context"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/team"
)

func namesOf(role team.Role) []string { return []string{role.Name, role.Base()} }

func (r *Runner) externalTools(ctx context.Context, role team.Role) []model.Tool {
	tools, warnings := r.tools.Offer(ctx, namesOf(role), role.Tools)
	for _, warning := range warnings {
		_ = r.Send(engine.Note{Text: warning})
	}
	return tools
}

// useTool gives no answer for a cancelled call, which then waits at its gate again.
func (r *Runner) useTool(ctx context.Context, work engine.UseTool) engine.Input {
	text, err := r.tools.Call(ctx, namesOf(work.Role), work.Role.Tools, work.Call.Name, work.Call.Arguments)
	switch {
	case err == nil:
		return engine.ToolUsed{Work: work.Work, Text: text}
	case ctx.Err() != nil:
		return nil
	}
	return engine.ToolUsed{Work: work.Work, Text: "Error: " + err.Error()}
}
