package eval

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/team"
	"teamtui/exec/sandbox"
	"teamtui/internal/locale"
)

// maxDecisions ends a team that keeps coming back with what no standing rule passes.
const maxDecisions = 12

// Result is how one attempt at a task ended.
type Result struct {
	Passed  bool          `json:"passed"`
	Why     string        `json:"why,omitempty"` // it failed
	Cap     string        `json:"cap,omitempty"` // that stopped the team: an engine.Limit, time or gates
	Usage   model.Usage   `json:"usage"`
	Elapsed time.Duration `json:"elapsed"`
}

// attempt lets one entrant work on a task, and scores what it left. An error means that there is no result.
func (e *Eval) attempt(ctx context.Context, task Task, entrant Entrant, first *site, parent string) (result Result, err error) {
	name := regexp.MustCompile(`[^\w.]+`).ReplaceAllString(task.ID+"-"+filepath.Base(entrant.Name), "-")
	folder, err := os.MkdirTemp(parent, name[:min(len(name), 100)]+"-")
	if err != nil {
		return result, err
	}
	if e.Keep == "" {
		defer sandbox.Remove(folder)
	}
	s, err := e.newSite(folder, task.Sources...)
	if err != nil {
		return result, err
	}
	if err := errors.Join(s.sandbox.CopyCache(first.sandbox), s.place(task.Files)); err != nil {
		return result, err
	}
	started := time.Now()
	working, cancel := context.WithTimeout(ctx, e.Timeout)
	defer cancel()
	if entrant.Team == nil {
		result, err = s.callOnce(working, task)
	} else {
		result, err = e.work(working, s, task, entrant.Team)
	}
	result.Elapsed = time.Since(started)
	switch {
	case result.Cap == timeCap && result.Usage == model.Usage{}:
		return result, locale.Errorf("the model finished no reply in %s; raise --timeout or lower --jobs", e.Timeout)
	case err != nil:
		return result, err
	}
	result.Why, err = s.score(ctx, task)
	result.Passed = result.Why == ""
	return result, err
}

const timeCap = "time"

func (e *Eval) work(ctx context.Context, s *site, task Task, t *team.Team) (Result, error) {
	rules := engine.Rules{Mode: engine.NoGates, Network: e.Network, AllowExposed: e.AllowExposed, MaxTokens: e.MaxTokens}
	session, err := app.Open(app.Options{
		Settings: s.settings, Workspace: s.workspace, Team: t, Hidden: s.hidden, Rules: func(engine.Rules) engine.Rules { return rules },
	})
	if err != nil {
		return Result{}, err
	}
	var result Result
	err = session.Decide(ctx, app.Say{Text: task.Request})
	if err == nil {
		result.Cap, err = Attend(ctx, session)
	}
	err = errors.Join(err, session.Close())
	result.Usage = session.State().Usage()
	return result, err
}

// Attend stands in for a human who passes everything but the network, and never helps.
// It returns once the work waits for acceptance or has stopped, with the cap that stopped it.
func Attend(ctx context.Context, session *app.Session) (reached string, err error) {
	changes := session.Watch(ctx)
	for decisions := 0; ; {
		state := session.State()
		_, finished := state.Acceptance()
		switch outage := state.Outage(); {
		case session.Err() != nil:
			return "", session.Err()
		case outage != "":
			return "", errors.New(outage)
		case finished:
			return "", nil
		case decisions == maxDecisions:
			return "gates", nil
		case len(state.Gates) > 0:
			decisions++
			_ = session.Decide(ctx, decisionAt(state.Gates[0], state.Rules)) // a refusal means that the gate was replaced meanwhile
			continue
		case !state.Busy():
			return string(state.LimitReached()), nil
		}
		select {
		case <-changes:
		case <-ctx.Done():
			return timeCap, nil
		}
	}
}

func decisionAt(gate engine.Gate, rules engine.Rules) app.Decision {
	refusal := ""
	for _, command := range gate.Handoff.Commands {
		if command.Network && !rules.Network {
			refusal = "There is no network here. Use only what is installed."
		}
	}
	if len(gate.Exposed) > 0 {
		refusal = "The sandbox cannot confine this command."
	}
	if refusal == "" {
		return app.Approve{Gate: gate.ID}
	}
	return app.Order(engine.Reject{Gate: gate.ID, Reason: refusal})
}
