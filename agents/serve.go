package agents

import (
	"context"
	"sync"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/sandbox"
)

// A worker or a watcher never listens on a port, and the checks must not wait for it for ever.
const longestServerStart = 30 * time.Second

// serve runs a server, and tells the engine when it has started and where it listens.
// The program that the human starts becomes a server only by listening.
func (r *Runner) serve(ctx context.Context, run record.Run, spec sandbox.Spec) (record.Outcome, error) {
	var reporting sync.Mutex
	report := func(forwards []sandbox.Forward, onlyIfStarting bool) {
		reporting.Lock()
		defer reporting.Unlock()
		listening := engine.Listening{Work: engine.Work(run.ID)}
		for _, forward := range forwards {
			listening.Ports = append(listening.Ports, record.Port{Inside: forward.Port, Host: forward.HostPort})
		}
		if now := r.State().Run(run.ID); onlyIfStarting && (now == nil || now.Serving) {
			return
		}
		_ = r.Send(listening) // stale if the server has ended meanwhile
	}
	spec.Serve = func(forwards []sandbox.Forward) { report(forwards, false) }
	if run.Kind == record.ProgramRun {
		spec.Unlisted = true // it has the network, which the team's commands must not gain through it
	} else {
		defer time.AfterFunc(min(longestServerStart, r.settings.CommandTimeout), func() { report(nil, true) }).Stop()
	}
	return r.runInTerminal(ctx, run, spec)
}
