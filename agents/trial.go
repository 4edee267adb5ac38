package agents

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/terminal"
	"teamtui/exec/verdict"
	"teamtui/exec/workspace"
)

// Trial is one run of a check that nobody watches, and of which nothing is stored.
type Trial struct {
	Work    engine.Execute // its command, copy, layer and grants
	Only    []verdict.Test // if not empty, the runner may leave out any other test
	Before  string         // shell that runs first, and is no part of the test
	Timeout time.Duration
	Sealed  bool   // it gets no network, port, socket or server of the team's, and can only read its folders
	Folder  string // if not empty, a folder of the caller's that the command can write, at the same path once its links are resolved
}

// ErrExposed refuses a trial for which the sandbox cannot keep its promises, unless the user has allowed that.
var ErrExposed = errors.New("the sandbox cannot confine it")

// CheckExposure gives ErrExposed for work that has no gate at which the human could accept what spec exposes.
func (h Host) CheckExposure(work engine.Execute, spec sandbox.Spec) error {
	if exposed := h.runner.sandbox.Exposed(spec); len(exposed) > 0 && !work.AllowExposed && !h.runner.settings.AllowExposed {
		return fmt.Errorf("%w: %s", ErrExposed, strings.Join(exposed, " "))
	}
	return nil
}

// Try runs a trial. One that runs out of time is Partial, and the test that hung has failed by a Crash.
// What it writes stays in its copy, as a check's does. Without a Timeout it has that of any command.
func (h Host) Try(ctx context.Context, trial Trial) (verdict.Verdict, error) {
	r, work := h.runner, trial.Work
	spec, err := r.specOfTrial(trial)
	if err != nil {
		return verdict.Verdict{}, err
	}
	if err := h.CheckExposure(work, spec); err != nil {
		return verdict.Verdict{}, err
	}
	work.Run.Kind = record.TrialRun // so that nothing of it is kept
	visit, err := r.enter(ctx, work, &spec)
	if err != nil {
		return verdict.Verdict{}, err
	}
	defer visit.Close()
	outcome, err := r.runCheck(trial, visit, spec, func(spec sandbox.Spec) (record.Outcome, error) {
		return r.runUnwatched(ctx, work.Run, spec, cmp.Or(trial.Timeout, r.settings.CommandTimeout))
	})
	return outcome.Verdict, cmp.Or(ctx.Err(), err)
}

// Confine readies a command that the caller starts itself, in a scratch copy, with the session's grants. The caller releases the copy.
func (h Host) Confine(ctx context.Context, name, script string) (spec sandbox.Spec, release func(), err error) {
	r, rules := h.runner, h.State().Rules
	work := engine.Execute{Run: record.Run{Kind: record.TrialRun, Copy: name, Grants: rules.Grants}, AllowExposed: rules.AllowExposed}
	work.Run.Command.Script = script
	if spec, err = r.specOf(work.Run); err == nil {
		err = h.CheckExposure(work, spec)
	}
	if err != nil {
		return spec, nil, err
	}
	visit, err := r.enter(ctx, work, &spec)
	return spec, func() { visit.Close(); r.copies.Forget(name) }, err
}

// Seals reports whether this machine can keep the promise of a Sealed trial.
func (h Host) Seals() bool { return h.runner.sandbox.Seals() }

// Mask hides secrets.
func (h Host) Mask(text string) string { return h.runner.secrets.Mask(text) }

func (r *Runner) specOfTrial(trial Trial) (sandbox.Spec, error) {
	spec, err := r.specOf(trial.Work.Run)
	spec.ReadOnly = trial.Work.ReadOnly
	if trial.Sealed {
		for i := range spec.Grants {
			spec.Grants[i].Write = false
		}
		spec.Network, spec.Alone, spec.Grants = false, true, slices.DeleteFunc(spec.Grants, grant.Grant.IsOutlet)
	}
	if trial.Folder != "" {
		spec.Exchange = []string{workspace.RealPath(trial.Folder)}
	}
	return spec, err
}

// runUnwatched still gives the command a terminal, so that it behaves as it does in its check.
func (r *Runner) runUnwatched(ctx context.Context, run record.Run, spec sandbox.Spec, timeout time.Duration) (record.Outcome, error) {
	cmd, cleanup, err := r.sandbox.Command(spec)
	if err != nil {
		return record.Outcome{}, err
	}
	defer cleanup()
	options := terminalOptions(spec)
	options.Timeout = timeout
	started := time.Now()
	t, err := terminal.Start(cmd, options)
	if err != nil {
		return record.Outcome{}, err
	}
	return awaitOutcome(ctx, t, run, started), nil
}
