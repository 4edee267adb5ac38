package agents

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/staging"
	"teamtui/exec/checkpoint"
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
		r.learnSecrets()
		return r.survey(ctx, effect)
	case engine.UseTool:
		return r.useTool(ctx, effect)
	case engine.CallModel:
		return r.callModel(ctx, effect)
	case ahead.Make:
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
		r.rest()
		return r.observe(effect.Work)
	case engine.Restore:
		return r.restore(effect)
	}
	for _, extension := range r.extensions {
		if extension.Perform == nil {
			continue
		}
		if result := extension.Perform(ctx, effect); result != nil {
			return result
		}
	}
	panic("the engine asked for an unknown effect")
}

func (r *Runner) survey(ctx context.Context, work engine.Survey) engine.Surveyed {
	surveyed := staging.Survey(r.workspace, work, r.surroundings(ctx))
	surveyed.Overview.Toolbox, surveyed.Overview.Terse = !r.toolbox().Empty(), r.terseRoles(ctx)
	for _, extension := range r.extensions {
		if extension.Survey != nil {
			extension.Survey(work, &surveyed.Overview)
		}
	}
	return surveyed
}

func (r *Runner) stage(ctx context.Context, work engine.Stage) engine.Staged {
	helpers := staging.Helpers{Lend: r.toolbox().Used, Mask: r.secrets.Mask, Reveal: r.secrets.Reveal}
	helpers.NoTools = !r.client.TakesTools(r.ModelOf(r.State(), work.Role.Name))
	helpers.Offers = func(name string) bool {
		return slices.ContainsFunc(r.externalTools(ctx, work.Role), func(tool model.Tool) bool { return tool.Name == name })
	}
	if work.Copy != "" {
		helpers.Left = func(path string) (string, bool, error) { return r.copies.Read(work.Copy, path) }
		helpers.LeftFile = func(path string, limit int) ([]byte, bool, error) { return r.copies.ReadUpTo(work.Copy, path, limit) }
	}
	if len(work.Calls) > 0 {
		r.learnSecrets()
	}
	staged := staging.Stage(r.workspace, work, helpers)
	mayNameCommands := len(work.Findings) > 0 // which stand in the prose
	if draft := &staged.Draft; staged.RunCall != "" || mayNameCommands || len(draft.Commands)+len(draft.Changes) > 0 {
		draft.Reaches = r.reachesOutside()
	}
	return staged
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
	restored.Fingerprint = r.fingerprints.now(r.State())
	return restored
}

func (r *Runner) write(work engine.Write) engine.Written {
	written := engine.Written{Work: work.Work}
	for _, change := range work.Changes {
		if err := r.secrets.CheckRestored(change.After); err != nil {
			written.Err = fmt.Errorf("%s: %w", change.Path, err)
			return written
		}
	}
	// A rewind to the middle of a write brings the same work back, to be done anew.
	written.Kept, written.Err = r.workspace.ApplyOnce(fmt.Sprint(r.ID(), " ", r.State().Branch, " ", work.ID()), work.Changes)
	if written.Err == nil {
		span, err := r.checkpoints.Record(work.Changes)
		if written.Span = span; err != nil {
			r.note(cannotBeUndone.With(err))
		}
	}
	if work.Observes {
		written.Fingerprint = r.fingerprints.now(r.State())
	}
	return written
}

func (r *Runner) observe(work engine.Work) engine.Observed {
	state := r.State()
	observed := engine.Observed{Work: work, Fingerprint: r.fingerprints.now(state)}
	if outside := r.sandbox.Outside(state.Program); outside != state.Program {
		observed.Outside = outside
	}
	return observed
}
