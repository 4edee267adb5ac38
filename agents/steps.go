package agents

import (
	"context"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/sandbox"
	"teamtui/exec/terminal"
)

// replays is how often steps must do without a crash, since one may depend on chance or the clock.
const replays = 2

// CarryOut does a Builtin run, which the human can stop. A replay is done again, on a fresh copy, unless it has crashed.
func (h Host) CarryOut(outer context.Context, work engine.Execute, once func(context.Context) record.Outcome) engine.Executed {
	ctx, stop := context.WithCancel(outer)
	defer stop()
	_, end := h.Watch(work.ID(), stop)
	defer end()
	started := time.Now()
	outcome := once(ctx)
	for i := 1; work.Run.IsReplay() && i < replays && !outcome.Use.Crashed() && ctx.Err() == nil; i++ {
		h.ForgetCopy(work.Run.Copy)
		if next := once(ctx); next.Use.Crashed() || !outcome.Succeeded() {
			outcome = next
		}
	}
	if outer.Err() != nil {
		outcome = record.Outcome{Ending: record.Interrupted}
	} else if ctx.Err() != nil {
		outcome = record.Outcome{Ending: record.Stopped}
	}
	outcome.Elapsed = time.Since(started)
	return engine.Executed{Outcome: outcome}
}

// MaskFor also hides the variables that a command was granted, as its terminal does.
func (h Host) MaskFor(spec sandbox.Spec, text string) string {
	return h.Mask(terminal.Hide(spec.Values).Mask(text))
}
