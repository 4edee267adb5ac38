package agents

import (
	"context"
	"errors"
	"time"

	"teamtui/agents/engine"
	"teamtui/exec/verdict"
)

// Trial is one run of a check that nobody watches, and of which nothing is stored.
type Trial struct {
	Work    engine.Execute // its command, copy, layer and grants
	Only    []verdict.Test // if not empty, the runner may leave out any other test
	Before  string         // shell that runs first, and is no part of the test
	Timeout time.Duration
	Sealed  bool   // it gets no network, port, socket, writable folder or server of the team's
	Folder  string // if not empty, a folder of the caller's that the command can write, at the same path
}

// Try runs a trial. One that runs out of time is Partial, and the test that hung has failed by a Crash.
func (h Host) Try(ctx context.Context, trial Trial) (verdict.Verdict, error) {
	return verdict.Verdict{}, errors.ErrUnsupported
}
