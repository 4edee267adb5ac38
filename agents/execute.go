package agents

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	osexec "os/exec"
	"slices"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/terminal"
)

const networkTimeoutFactor = 5 // downloads take longer than tests

func (r *Runner) execute(ctx context.Context, work engine.Execute) engine.Input {
	result, err := r.tryToExecute(ctx, work)
	if err != nil && ctx.Err() != nil {
		result.Outcome = record.Outcome{Ending: record.Interrupted}
	} else if err != nil {
		result.Outcome = record.Outcome{Ending: record.NotStarted, Text: fmt.Sprintf("The command could not start: %v.", err)}
	}
	for _, extension := range r.extensions {
		if extension.Ran != nil {
			extension.Ran(work, &result.Outcome)
		}
	}
	result.Work = work.Work
	return result
}

func (r *Runner) tryToExecute(ctx context.Context, work engine.Execute) (result engine.Executed, err error) {
	run := work.Run
	spec, err := r.specOf(run)
	if err != nil {
		return result, err
	}
	spec.ReadOnly, spec.Exchange = work.ReadOnly, work.Exchange
	if run.Kind == record.ServerRun {
		spec.Serve = func([]sandbox.Forward) {} // serve replaces it; until then it marks the command as a server
	}
	exposed := r.exposedBy(run, spec)
	if len(exposed) > 0 && !work.AllowExposed && !r.settings.AllowExposed {
		result.Outcome = record.Outcome{Ending: record.NotStarted, Exposed: exposed}
		return result, nil
	}
	isEvidence := run.Kind.IsEvidence()
	var ranOn string
	if isEvidence {
		ranOn = r.fingerprints.beforeCheck(r.State())
	}
	r.learnSecrets()
	result, err = r.run(ctx, work, spec)
	r.learnSecrets() // the human may have saved one meanwhile
	if isEvidence || run.Kind == record.OwnRun && len(engine.View[record.Checks](r.State())) > 0 {
		result.Fingerprint = r.fingerprints.now(r.State())
	}
	o := &result.Outcome
	o.Exposed, o.Grants, o.RanOn = exposed, spec.Grants, ranOn
	if !o.Succeeded() && run.Kind != record.OwnRun {
		o.Wants = slices.DeleteFunc(grant.Suggest(o.Text), func(want grant.Grant) bool {
			return slices.Contains(spec.Grants, want) || spec.Network && (want.Kind == grant.Network || want.Kind == grant.Port)
		})
	}
	o.Text = r.secrets.Mask(o.Text) // before it is cut for a role, which could leave half a secret
	return result, err
}

func (r *Runner) run(ctx context.Context, work engine.Execute, spec sandbox.Spec) (result engine.Executed, err error) {
	if work.Run.Kind == record.OwnRun {
		result.Outcome, err = r.runInTerminal(ctx, work.Run, spec)
		return result, err
	}
	for _, extension := range r.extensions {
		if extension.Execute == nil {
			continue
		}
		if result, isOwn, err := extension.Execute(ctx, work, spec); isOwn {
			return result, err
		}
	}
	return r.runInCopy(ctx, work, spec)
}

func (r *Runner) runInCopy(ctx context.Context, work engine.Execute, spec sandbox.Spec) (result engine.Executed, err error) {
	run := work.Run
	visit, err := r.enter(ctx, work, &spec)
	if err != nil {
		return result, err
	}
	defer visit.Close()
	stopFollowing := func() {}
	if work.Lasting && run.Step == "" || run.Kind == record.ServerRun {
		stopFollowing = follow(ctx, visit)
	}
	switch {
	case run.Kind == record.ServerRun, run.Kind == record.ProgramRun:
		result.Outcome, err = r.serve(ctx, run, spec)
	case run.Command.Check:
		result.Outcome, err = r.runCheck(Trial{Work: work}, visit, spec, func(spec sandbox.Spec) (record.Outcome, error) {
			defer r.learnSecrets() // before the results are masked
			return r.runInTerminal(ctx, run, spec)
		})
	default:
		result.Outcome, err = r.runInTerminal(ctx, run, spec)
	}
	if stopFollowing(); err == nil {
		r.collect(visit, work, &result)
	}
	return result, err
}

func (r *Runner) runInTerminal(ctx context.Context, run record.Run, spec sandbox.Spec) (record.Outcome, error) {
	cmd, cleanup, err := r.command(run, spec)
	if err != nil {
		return record.Outcome{}, err
	}
	defer cleanup()
	options := terminalOptions(spec)
	if run.Step != "" && run.Kind != record.ServerRun { // the human's runs are attended
		options.Timeout = cmp.Or(run.Limit, r.settings.CommandTimeout)
		if run.Command.Network {
			options.Timeout *= networkTimeoutFactor
		}
	}
	started := time.Now()
	t, forget, err := r.startTerminal(run.ID, cmd, options)
	if err != nil {
		return record.Outcome{}, err
	}
	defer forget()
	return awaitOutcome(ctx, t, run, started), nil
}

func terminalOptions(spec sandbox.Spec) terminal.Options {
	return terminal.Options{Start: sandbox.Start, Mask: slices.Collect(maps.Values(spec.Values))}
}

func awaitOutcome(ctx context.Context, t *terminal.Terminal, run record.Run, started time.Time) record.Outcome {
	defer context.AfterFunc(ctx, t.Stop)()
	result := t.Wait()
	outcome := record.Outcome{ExitCode: result.ExitCode, Elapsed: time.Since(started), Text: result.Text, Lines: result.Lines}
	switch {
	case result.TimedOut:
		outcome.Ending = record.TimedOut
	case result.Stopped && ctx.Err() != nil && run.Kind != record.ServerRun:
		outcome.Ending = record.Interrupted
	case result.Stopped:
		outcome.Ending = record.Stopped
	}
	return outcome
}

func (r *Runner) command(run record.Run, spec sandbox.Spec) (*osexec.Cmd, func(), error) {
	if run.Kind == record.OwnRun {
		return r.sandbox.Unconfined(run.Command.Script)
	}
	return r.sandbox.Command(spec)
}
