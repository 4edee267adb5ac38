package agents

import (
	"context"

	"teamtui/agents/engine"
	"teamtui/agents/staging"
	"teamtui/exec/workspace"
)

// perform does one effect, and returns the input that answers it, or nil if it was cancelled.
func (r *Runner) perform(ctx context.Context, effect engine.Effect) engine.Input {
	switch effect := effect.(type) {
	case engine.Survey:
		return staging.Survey(r.workspace, effect)
	case engine.CallModel:
		return r.callModel(ctx, effect)
	case engine.Stage:
		return staging.Stage(r.workspace, effect)
	case engine.Write:
		return engine.Written{Work: effect.Work, Err: r.workspace.Apply(effect.Changes)}
	case engine.Execute:
		return r.execute(ctx, effect)
	case engine.Observe:
		return engine.Observed{Work: effect.Work, Snapshot: r.snapshot()}
	}
	panic("the engine asked for an unknown effect")
}

func (r *Runner) snapshot() workspace.Snapshot { return r.workspace.Snapshot(r.State().Watched()) }
