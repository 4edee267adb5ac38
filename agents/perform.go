package agents

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/staging"
	"teamtui/exec/checkpoint"
	"teamtui/exec/workspace"
)

func (r *Runner) complete(ctx context.Context, effect engine.Effect) {
	if result := r.perform(ctx, effect); result != nil {
		_ = r.Send(result) // a stale result is dropped, and a failure to save is in Err
	}
}

// perform does one effect, and returns the input that answers it, or nil if there is none.
func (r *Runner) perform(ctx context.Context, effect engine.Effect) engine.Input {
	switch effect := effect.(type) {
	case engine.Survey:
		return r.survey(effect)
	case engine.UseTool:
		return r.useTool(ctx, effect)
	case engine.Remember:
		return r.remember(effect)
	case engine.CallModel:
		return r.callModel(ctx, effect)
	case engine.DraftAhead:
		return r.draftAhead(ctx, effect)
	case engine.Stage:
		if staged := r.stage(ctx, effect); ctx.Err() == nil { // or its role's MCP servers may not have answered
			return staged
		}
		return nil
	case engine.Write:
		return r.write(effect)
	case engine.Execute:
		return r.execute(ctx, effect)
	case engine.Observe:
		r.releaseKernel() // acceptance can wait for days, and a kernel holds much memory
		return r.observe(effect.Work)
	case engine.Restore:
		return r.restore(effect)
	}
	panic("the engine asked for an unknown effect")
}

func (r *Runner) stage(ctx context.Context, work engine.Stage) engine.Staged {
	work.Offers = func(name string) bool {
		return slices.ContainsFunc(r.externalTools(ctx, work.Role), func(tool model.Tool) bool { return tool.Name == name })
	}
	work.Lend = r.toolbox().Used
	return staging.Stage(r.workspace, work)
}

func (r *Runner) restore(work engine.Restore) engine.Input {
	var restored engine.Restored
	err := r.checkpoints.Restore(work.Span)
	if changed, ok := errors.AsType[*checkpoint.ChangedError](err); ok {
		restored.Kept = changed.Paths
	} else if err != nil {
		r.fail(fmt.Errorf("the rewind is not complete: %w; mend that and resume the session, which completes it", err))
		return nil
	}
	restored.Snapshot = r.snapshot()
	return restored
}

func (r *Runner) write(work engine.Write) engine.Written {
	written := engine.Written{Work: work.Work, Err: r.workspace.Apply(work.Changes)}
	if written.Err == nil {
		span, err := r.checkpoints.Record(work.Changes)
		if written.Span = span; err != nil {
			r.cannotUndo("this handoff", err)
		}
	}
	return written
}

func (r *Runner) snapshot() workspace.Snapshot { return r.workspace.Snapshot(r.State().Covered()) }

func (r *Runner) observe(work engine.Work) engine.Observed {
	observed := engine.Observed{Work: work, Snapshot: r.snapshot()}
	r.watching.Lock()
	defer r.watching.Unlock()
	if len(r.since) > 0 {
		observed.Since = r.since[slices.Min(slices.Collect(maps.Keys(r.since)))]
	}
	return observed
}

// watchSince keeps the files from before a long run, by which its own new files are known while it goes on.
func (r *Runner) watchSince(run int, before workspace.Snapshot) (forget func()) {
	r.watching.Lock()
	defer r.watching.Unlock()
	r.since[run] = before
	return func() {
		r.watching.Lock()
		defer r.watching.Unlock()
		delete(r.since, run)
	}
}
