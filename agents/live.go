package agents

import (
	"context"
	"strings"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/staging"
)

// Live is a reply that is still streaming.
type Live struct {
	Text, Reasoning string
	Waiting         string    // why nothing arrives, such as a retry
	Started         time.Time // when the call was made
	FirstToken      time.Time
}

type liveReply struct {
	Live
	work            int
	text, reasoning strings.Builder
}

// Live returns what a step's model has streamed, if in that state the step waits for it.
func (r *Runner) Live(state *engine.State, step string) (Live, bool) {
	r.watching.Lock()
	defer r.watching.Unlock()
	progress, live := state.Steps[step], r.live[step]
	if live == nil || live.work != progress.Work || progress.Halt != "" {
		return Live{}, false
	}
	return live.Live, true
}

func (r *Runner) partials() engine.Partials {
	state, partials := r.State(), engine.Partials{}
	for step := range state.Steps {
		if live, streams := r.Live(state, step); streams {
			partials[step] = engine.Entry{Text: live.Text, Reasoning: live.Reasoning}
		}
	}
	return partials
}

func (r *Runner) callModel(ctx context.Context, call engine.CallModel) engine.Input {
	if err := r.settings.Ready(); err != nil {
		return engine.CallFailed{Work: call.Work, Reason: err.Error()}
	}
	started := time.Now()
	live := &liveReply{work: call.ID(), Live: Live{Started: started}}
	r.watching.Lock()
	if earlier := r.live[call.Request.Step]; earlier == nil || earlier.work < live.work {
		r.live[call.Request.Step] = live
	}
	r.watching.Unlock()
	r.notify()

	call.Request.Tools = staging.Tools(call.Tools)
	reply, err := r.client.Complete(ctx, call.Request, func(progress model.Progress) {
		r.watching.Lock()
		live.add(progress)
		r.watching.Unlock()
		r.notify()
	})
	switch {
	case err == nil:
		return engine.Replied{Work: call.Work, Reply: reply, Elapsed: time.Since(started)}
	case ctx.Err() != nil:
		return nil
	}
	return engine.CallFailed{Work: call.Work, Reason: err.Error()}
}

func (l *liveReply) add(progress model.Progress) {
	if progress.Restart {
		l.text.Reset()
		l.reasoning.Reset()
		l.FirstToken = time.Time{}
	}
	if l.FirstToken.IsZero() && progress.Text+progress.Reasoning != "" {
		l.FirstToken = time.Now()
	}
	l.text.WriteString(progress.Text)
	l.reasoning.WriteString(progress.Reasoning)
	l.Text, l.Reasoning, l.Waiting = l.text.String(), l.reasoning.String(), progress.Waiting
}
