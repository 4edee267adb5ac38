package agents

import (
	"context"
	"fmt"
	osexec "os/exec"
	"slices"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/staging"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/terminal"
)

const networkTimeoutFactor = 5 // downloads take longer than tests

func (r *Runner) execute(ctx context.Context, work engine.Execute) engine.Input {
	result, err := r.tryToExecute(ctx, work)
	if err != nil && ctx.Err() != nil {
		result.Outcome = engine.Outcome{Ending: engine.Interrupted}
	} else if err != nil {
		result.Outcome = engine.Outcome{Ending: engine.NotStarted, Text: fmt.Sprintf("The command could not start: %v.", err)}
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
	spec.ReadOnly = work.ReadOnly
	if run.Kind == engine.ServerRun {
		spec.Serve = func([]sandbox.Forward) {} // serve replaces it; until then it marks the command as a server
	}
	exposed := r.exposedBy(run, spec)
	if len(exposed) > 0 && !work.AllowExposed && !r.settings.AllowExposed {
		result.Outcome = engine.Outcome{Ending: engine.NotStarted, Exposed: exposed}
		return result, nil
	}
	isEvidence := run.Kind == engine.CheckRun
	var ranOn string
	if isEvidence {
		ranOn = r.fingerprints.beforeCheck(r.State())
	}
	r.learnSecrets()
	switch {
	case run.Kind == engine.OwnRun:
		result.Outcome, err = r.runInTerminal(ctx, run, spec)
	case run.Command.Cell:
		result, err = r.runCell(ctx, work, spec)
	default:
		result, err = r.runInCopy(ctx, work, spec)
	}
	r.learnSecrets() // the human may have saved one meanwhile
	if isEvidence || run.Kind == engine.OwnRun && len(r.State().Checks) > 0 {
		result.Fingerprint = r.fingerprints.now(r.State())
	}
	o := &result.Outcome
	o.Exposed, o.Grants, o.RanOn = exposed, spec.Grants, ranOn
	if run.Command.Check && !run.Command.Cell && o.Ending == "" {
		o.Verdict = script.Judge(run.Command.Script, o.ExitCode, o.Text, staging.LayerReader(r.workspace, work.Layer))
	}
	if !o.Succeeded() && run.Kind != engine.OwnRun {
		o.Wants = slices.DeleteFunc(grant.Suggest(o.Text), func(want grant.Grant) bool {
			return slices.Contains(spec.Grants, want) || spec.Network && (want.Kind == grant.Network || want.Kind == grant.Port)
		})
	}
	o.Text = r.secrets.Mask(o.Text) // before it is cut for a role, which could leave half a secret
	return result, err
}

func (r *Runner) runInCopy(ctx context.Context, work engine.Execute, spec sandbox.Spec) (result engine.Executed, err error) {
	run := work.Run
	visit, err := r.copies.Enter(ctx, run.Copy, optionsOf(work, spec.Grants))
	if err != nil {
		return result, err
	}
	defer visit.Close()
	visit.Confine(&spec)
	stopFollowing := func() {}
	if work.Lasting && run.Step == "" || run.Kind == engine.ServerRun {
		stopFollowing = follow(ctx, visit)
	}
	if run.Kind == engine.ServerRun {
		result.Outcome, err = r.serve(ctx, run, spec)
	} else {
		result.Outcome, err = r.runInTerminal(ctx, run, spec)
	}
	if stopFollowing(); err == nil {
		r.collect(visit, work, &result)
	}
	return result, err
}

func (r *Runner) runInTerminal(ctx context.Context, run engine.Run, spec sandbox.Spec) (engine.Outcome, error) {
	cmd, cleanup, err := r.command(run, spec)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer cleanup()
	var options terminal.Options
	for _, value := range spec.Values {
		options.Mask = append(options.Mask, value)
	}
	if run.Step != "" && run.Kind != engine.ServerRun { // the human's runs are attended
		options.Timeout = r.settings.CommandTimeout
		if run.Command.Network {
			options.Timeout *= networkTimeoutFactor
		}
	}
	started := time.Now()
	t, forget, err := r.startTerminal(run.ID, cmd, options)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer forget()
	defer context.AfterFunc(ctx, t.Stop)()
	result := t.Wait()
	outcome := engine.Outcome{ExitCode: result.ExitCode, Elapsed: time.Since(started), Text: result.Text, Lines: result.Lines}
	switch {
	case result.TimedOut:
		outcome.Ending = engine.TimedOut
	case result.Stopped && ctx.Err() != nil && run.Kind != engine.ServerRun:
		outcome.Ending = engine.Interrupted
	case result.Stopped:
		outcome.Ending = engine.Stopped
	}
	return outcome, nil
}

func (r *Runner) command(run engine.Run, spec sandbox.Spec) (*osexec.Cmd, func(), error) {
	if run.Kind == engine.OwnRun {
		return r.sandbox.Unconfined(run.Command.Script)
	}
	return r.sandbox.Command(spec)
}
