package agents

import (
	"context"
	"time"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/model"
)

// draftAhead makes a call early. A failure is kept from the human, since the real call will meet it too if it lasts.
func (r *Runner) draftAhead(ctx context.Context, work ahead.Make) engine.Input {
	ended := ahead.Ended{Work: work.Work}
	request, ok := r.foreseenRequest(ctx, work)
	if ctx.Err() != nil {
		return nil // nothing was sent, so a resume may still make it
	} else if !ok || r.State().AtCap() {
		return ended
	}
	started, refused := time.Now(), false
	live, show := r.stream(work.Work, work.Step, ahead.PushedBack{Work: work.Work})
	reply, err := r.ask(ctx, request, func(progress model.Progress) {
		refused = progress.PushedBack
		show(progress)
	})
	switch {
	case err == nil:
		ended.Ready = &ahead.Ready{Request: r.digestOf(request), Reply: reply, Elapsed: time.Since(started)}
	case live.Text+live.Reasoning != "" || ctx.Err() != nil && !refused:
		ended.Lost = r.client.Estimate(request, model.Message{Content: live.Text, Reasoning: live.Reasoning}, r.State().Usage())
	}
	return ended
}

// foreseenRequest prepares the call as the real one will be, on a state that is then thrown away.
func (r *Runner) foreseenRequest(ctx context.Context, work ahead.Make) (model.Request, bool) {
	for state := work.Foreseen(); ; {
		call, isDue := state.Call(work.Step)
		if !isDue || !r.tools.Started(namesOf(call.Role), call.Role.Tools) {
			return model.Request{}, false
		}
		request, first, err := r.prepare(ctx, state, call, func(model.Progress) {})
		if err == nil && first == nil {
			return request, true
		} else if err == nil {
			state, _, err = engine.Step(state, first)
		}
		if err != nil {
			return model.Request{}, false
		}
	}
}

// digestOf includes the server and its default model, which a resume may have changed.
func (r *Runner) digestOf(request model.Request) string {
	endpoint, _ := r.settings.Resolve(request.Model) // prepare has found it usable
	return ahead.Digest(request, endpoint.BaseURL, endpoint.Model)
}
