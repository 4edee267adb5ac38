package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/staging"
)

// Shares of the model's window, in percent. The rest is left for the reply, and
// compacting well below the trigger keeps the cached prefix stable for many calls.
const (
	compactAbove = 80
	compactTo    = 50
)

// ModelOf names the model that answers for a role in a state. "" is the session's default.
func (r *Runner) ModelOf(state *engine.State, role string) string {
	own := state.Team.Role(role)
	return cmp.Or(state.Models[role], r.settings.RoleModels[role], state.Models[own.Like], own.Model, r.settings.RoleModels[own.Like])
}

// SetModel switches one role's model or, with "", every role's, once it is known to be usable.
func (r *Runner) SetModel(ctx context.Context, role, name string) error {
	if _, err := r.client.Facts(ctx, name); err != nil {
		return err
	}
	return r.Send(engine.SetModel{Role: role, Model: name})
}

func (r *Runner) callModel(ctx context.Context, call engine.CallModel) engine.Input {
	result, err := r.tryToCall(ctx, call)
	switch {
	case err == nil:
		return result
	case ctx.Err() != nil:
		return nil
	}
	return engine.CallFailed{Work: call.Work, Reason: err.Error()}
}

func (r *Runner) tryToCall(ctx context.Context, call engine.CallModel) (engine.Input, error) {
	if err := r.settings.Ready(); err != nil {
		return nil, err
	}
	if equipped := r.equip(call); equipped != nil {
		return equipped, nil
	}
	started, progress, request := time.Now(), r.stream(call), call.Request
	request.Model, request.Tools = r.ModelOf(r.State(), call.Role.Name), append(staging.Tools(call.Tools), r.externalTools(ctx, call.Role)...)
	facts, err := r.client.Facts(ctx, request.Model)
	if err != nil {
		return nil, err
	}
	if call.NeedsPrice && !facts.Priced {
		return nil, fmt.Errorf("the price of %s is unknown, so a cap in money cannot hold; set a token cap too (--max-tokens N, or /cap N tokens), or give its price in config.yaml",
			cmp.Or(request.Model, r.settings.Endpoint.Label()))
	}
	size := model.EstimateTokens(request)
	if facts.Window > 0 && size > facts.Window*compactAbove/100 && !call.Compacted {
		return engine.Overflowed{Work: call.Work, Budget: facts.Window * compactTo / 100}, nil
	}
	reply, err := r.client.Complete(ctx, request, progress)
	if overflow, ok := errors.AsType[*model.OverflowError](err); ok {
		return engine.Overflowed{Work: call.Work, Budget: min(cmp.Or(overflow.Window, size), size) * compactTo / 100, Refusal: err.Error()}, nil
	}
	if reply.Usage == (model.Usage{}) { // a server that counts nothing must not escape the cap
		reply.Usage = model.Usage{Input: size, Output: model.EstimateTokens(model.Request{Messages: []model.Message{reply.Message}})}
	}
	return engine.Replied{Work: call.Work, Reply: reply, Elapsed: time.Since(started)}, err
}
