package agents

import (
	"context"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/sandbox"
	"teamtui/exec/terminal"
)

// CarryOut does a Builtin run, which the human can follow and stop.
func (h Host) CarryOut(outer context.Context, work engine.Execute, do func(ctx context.Context, show func(output string)) record.Outcome) engine.Executed {
	ctx, stop := context.WithCancel(outer)
	defer stop()
	show, end := h.Watch(work.ID(), stop)
	defer end()
	started := time.Now()
	outcome := do(ctx, show)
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
