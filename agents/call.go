package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/leak"
	"teamtui/agents/model"
	"teamtui/agents/model/client"
	"teamtui/agents/orders"
	"teamtui/agents/team"
	"teamtui/agents/tool"
	"teamtui/internal/effort"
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

// effortOf ranks the sources of a role's effort as ModelOf does those of its model.
func (r *Runner) effortOf(role team.Role) string {
	level, _ := effort.Parse(cmp.Or(r.settings.RoleEfforts[role.Name], role.Effort, r.settings.RoleEfforts[role.Like])) // Each was checked when it was read.
	return level
}

// SetModel switches one role's model or, with "", every role's, once it is known to be usable.
func (r *Runner) SetModel(ctx context.Context, role, name string) error {
	if _, err := r.client.Facts(ctx, name); err != nil {
		return err
	}
	return r.Send(orders.SetModel{Role: role, Model: name})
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
	started, progress := time.Now(), func(model.Progress) {}
	if call.Answered == "" {
		_, progress = r.stream(call.Work, call.Step, engine.PushedBack{Work: call.Work})
	}
	request, first, err := r.prepare(ctx, r.State(), call, progress)
	if err != nil || first != nil {
		return first, err
	} else if call.Answered != "" {
		return ahead.Tried{Work: call.Work, Fits: call.Answered == r.digestOf(request)}, ctx.Err()
	}
	reply, err := r.ask(ctx, request, progress)
	if overflow, ok := errors.AsType[*client.OverflowError](err); ok {
		size := r.sizeOf(request)
		return engine.Overflowed{Work: call.Work, Budget: min(cmp.Or(overflow.Window, size), size) * compactTo / 100, Refusal: err.Error(), TextOnly: !r.client.TakesImages(request.Model)}, nil
	}
	return engine.Replied{Work: call.Work, Reply: reply, Elapsed: time.Since(started)}, err
}

// prepare gives a call's whole request, or else an input that the engine must have first.
func (r *Runner) prepare(ctx context.Context, state *engine.State, call engine.CallModel, progress func(model.Progress)) (request model.Request, first engine.Input, err error) {
	if err := r.settings.Ready(); err != nil {
		return request, nil, err
	}
	if equipped := r.equip(call); equipped != nil {
		return request, equipped, nil
	}
	request = call.Request
	request.Model = r.ModelOf(state, call.Role.Name)
	endpoint, _ := r.settings.Resolve(request.Model) // Facts reports a model that cannot be called.
	external := r.awaitExternalTools(ctx, call.Role, progress)
	facts, err := r.client.Facts(ctx, request.Model) // which also learns whether it takes images
	if request.Tools = tool.Describe(tool.OfferedTo(endpoint.Model, call.Tools)); !r.client.TakesImages(request.Model) {
		request.Tools = tool.WithoutSight(request.Tools)
	}
	request.Tools, request.Effort = append(request.Tools, external...), r.effortOf(call.Role)
	switch {
	case err != nil:
	case call.NeedsPrice && !facts.Priced:
		err = r.priceUnknown(request.Model)
	case facts.Window > 0 && !call.Compacted && r.sizeOf(request) > facts.Window*compactAbove/100:
		first = engine.Overflowed{Work: call.Work, Budget: facts.Window * compactTo / 100, TextOnly: !r.client.TakesImages(request.Model)}
	}
	return request, first, err
}

// sizeOf estimates a request's tokens, without the images that its model does not get.
func (r *Runner) sizeOf(request model.Request) int {
	if !r.client.TakesImages(request.Model) {
		request.Messages = model.WithoutImages(request.Messages)
	}
	return model.EstimateTokens(request)
}

// Ask makes a call that belongs to no role's turn. Of its progress, only why it waits is shown, as that of the step.
func (h Host) Ask(ctx context.Context, role team.Role, request model.Request) (model.Reply, error) {
	r, state := h.runner, h.State()
	if err := r.settings.Ready(); err != nil {
		return model.Reply{}, err
	}
	request.Model, request.Effort = r.ModelOf(state, role.Name), r.effortOf(role)
	facts, err := r.client.Facts(ctx, request.Model)
	if err != nil {
		return model.Reply{}, err
	} else if state.Rules.NeedsPrice() && !facts.Priced {
		return model.Reply{}, r.priceUnknown(request.Model)
	}
	var show func(model.Progress)
	return r.ask(ctx, request, func(progress model.Progress) {
		if show == nil && progress.Waiting+progress.Warning != "" {
			_, show = r.stream(engine.Work(state.Steps[request.Step].Work), request.Step, nil)
		}
		if show != nil {
			show(model.Progress{Waiting: progress.Waiting, Warning: progress.Warning})
		}
	})
}

// Window is that of a role's model in tokens, or 0 if it is not known.
func (h Host) Window(ctx context.Context, role string) int {
	facts, _ := h.runner.client.Facts(ctx, h.runner.ModelOf(h.State(), role)) // its call reports a model that cannot be reached
	return facts.Window
}

func (r *Runner) priceUnknown(model string) error {
	return fmt.Errorf("the price of %s is unknown, so a cap in money cannot hold; set a token cap too (--max-tokens N, or /cap N tokens), or give its price in config.yaml",
		cmp.Or(model, r.settings.Endpoint.Label()))
}

func (r *Runner) ask(ctx context.Context, request model.Request, progress func(model.Progress)) (model.Reply, error) {
	sent := masked(r.secrets, request)
	reply, err := r.client.Complete(ctx, sent, progress)
	reply.Usage = reply.UsageOrEstimate(request) // a server that counts nothing must not escape the cap
	return leak.Recover(reply, sent), err
}
