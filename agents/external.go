package agents

import (
	"context"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/notice"
	"teamtui/agents/team"
)

// serversAtHand is far longer than it takes to list the tools of servers that run already, or of none.
const serversAtHand = 250 * time.Millisecond

func namesOf(role team.Role) []string { return []string{role.Name, role.Base()} }

func (r *Runner) externalTools(ctx context.Context, role team.Role) []model.Tool {
	tools, warnings := r.tools.Offer(ctx, namesOf(role), role.Tools)
	for _, warning := range warnings {
		r.note(notice.Plain(warning))
	}
	return tools
}

// awaitExternalTools says what holds the call up, whichever role it was that started the servers.
func (r *Runner) awaitExternalTools(ctx context.Context, role team.Role, progress func(model.Progress)) []model.Tool {
	offered := make(chan []model.Tool)
	go func() { offered <- r.externalTools(ctx, role) }()
	select {
	case tools := <-offered:
		return tools
	case <-time.After(serversAtHand):
		progress(model.Progress{Waiting: "starting its MCP servers"})
		defer progress(model.Progress{})
		return <-offered
	}
}

// useTool gives no answer for a cancelled call, which then waits at its gate again.
func (r *Runner) useTool(ctx context.Context, work engine.UseTool) engine.Input {
	arguments := string(r.secrets.MaskJSON([]byte(work.Call.Arguments)))
	result, err := r.tools.Call(ctx, namesOf(work.Role), work.Role.Tools, work.Call.Name, arguments)
	switch {
	case err == nil:
		return engine.ToolUsed{Work: work.Work, Text: r.secrets.Mask(result.Text), Pictures: result.Pictures}
	case ctx.Err() != nil:
		return nil
	}
	return engine.ToolUsed{Work: work.Work, Text: "Error: " + err.Error()}
}
