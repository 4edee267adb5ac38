package agents

import (
	"strings"
	"time"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/notice"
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
	if live == nil || progress == nil || progress.IsHalted() {
		return Live{}, false
	}
	if isItsDraft := progress.Phase == engine.Calling && live.work == ahead.Of(state).Of(step).ID; live.work != progress.Work && !isItsDraft {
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

// stream shows a call's progress until the step's next call replaces it.
func (r *Runner) stream(work engine.Work, step string, pushedBack engine.Input) (*liveReply, func(model.Progress)) {
	live := &liveReply{work: work.ID(), Live: Live{Started: time.Now()}}
	r.watching.Lock()
	defer r.watching.Unlock()
	if earlier := r.live[step]; earlier == nil || earlier.work <= live.work {
		r.live[step] = live
	}
	r.notify()
	return live, func(progress model.Progress) {
		if progress.PushedBack {
			_ = r.Send(pushedBack)
		}
		if progress.Unseeing != "" {
			_ = r.Send(engine.PicturesUnseen{Model: progress.Unseeing})
		}
		if progress.Warning != "" {
			r.note(notice.Plain(progress.Warning))
		}
		r.watching.Lock()
		defer r.watching.Unlock()
		live.add(progress)
		r.notify()
	}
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
