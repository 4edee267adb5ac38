package agents

import (
	"context"
	"errors"
	"fmt"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/staging"
	"teamtui/exec/checkpoint"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/terminal"
	"teamtui/exec/workspace"
)

const (
	networkTimeoutFactor = 5       // downloads take longer than tests
	maxEditsOfCommand    = 4 << 20 // bytes kept for the diff and the commit
)

func (r *Runner) execute(ctx context.Context, work engine.Execute) engine.Input {
	result, err := r.tryToExecute(ctx, work)
	if err != nil {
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
	switch {
	case run.OnCopy():
		result.Outcome, err = r.runOnCopy(ctx, work, spec)
	case run.Kind == engine.ServerRun:
		result.Outcome, err = r.serve(ctx, run, spec)
	case run.Kind == engine.LintRun:
		result.Outcome, err = r.runInTerminal(ctx, run, spec)
	case run.Undoable():
		result, err = r.runBetweenCheckpoints(ctx, work, spec)
	default:
		result.Before = r.snapshot()
		defer r.watchSince(run.ID, result.Before)()
		result.Outcome, err = r.runInTerminal(ctx, run, spec)
		result.After = r.snapshot()
	}
	o := &result.Outcome
	o.Exposed, o.Grants = exposed, spec.Grants
	if run.Command.Check && !run.Command.Cell && o.Ending == "" {
		o.Verdict = script.Judge(run.Command.Script, o.ExitCode, o.Text, staging.Reader(r.workspace))
	}
	if !o.Succeeded() && run.Kind != engine.OwnRun {
		o.Wants = slices.DeleteFunc(grant.Suggest(o.Text), func(want grant.Grant) bool {
			return slices.Contains(spec.Grants, want) || spec.Network && (want.Kind == grant.Network || want.Kind == grant.Port)
		})
	}
	return result, err
}

func (r *Runner) runBetweenCheckpoints(ctx context.Context, work engine.Execute, spec sandbox.Spec) (result engine.Executed, err error) {
	run := work.Run
	var span checkpoint.Span
	if span.From, result.Before, err = r.checkpoints.Take(r.State().Covered()); err != nil {
		return engine.Executed{}, err
	}
	if err := r.Send(engine.Prepared{Work: engine.Work(run.ID), Before: span.From}); err != nil {
		return engine.Executed{}, err
	}
	if run.Command.Cell {
		result.Outcome, err = r.runCell(ctx, work, spec)
	} else {
		result.Outcome, err = r.runInTerminal(ctx, run, spec)
	}
	if err != nil {
		return engine.Executed{}, err
	}
	if span.To, result.After, err = r.checkpoints.Take(r.State().Covered()); err != nil {
		result.After = r.snapshot()
		r.cannotUndo("this command", err)
		return result, nil
	}
	result.Outcome.Span = span
	if span.From != span.To {
		isVisible := func(path string) bool { return result.Before[path].Hash != result.After[path].Hash }
		result.Outcome.Edits, _ = r.checkpoints.Changes(span, isVisible, maxEditsOfCommand) // acceptance names the files that it cannot show
	}
	return result, nil
}

func (r *Runner) cannotUndo(what string, err error) {
	_ = r.Send(engine.Note{Text: fmt.Sprintf("A rewind will not be able to undo %s: %v", what, err)})
}

func (r *Runner) runOnCopy(ctx context.Context, work engine.Execute, spec sandbox.Spec) (outcome engine.Outcome, err error) {
	plan, err := r.checkpoints.Plan(work.Undo, work.Except)
	if err != nil {
		return outcome, err
	}
	holder, err := holdFolder()
	if err != nil {
		return outcome, err
	}
	defer r.workers.Go(func() { releaseFolder(holder) }) // a large copy takes seconds to remove
	spec.StandIn = filepath.Join(holder.Name(), "copy")
	if err := r.checkpoints.CopyTo(plan.Span.To, spec.StandIn); err != nil {
		return outcome, err
	}
	if err := overlay(spec.StandIn, work.Overlay); err != nil {
		return outcome, err
	}
	return r.runInTerminal(ctx, work.Run, spec)
}

func overlay(dir string, changes []workspace.Change) error {
	scratch, err := workspace.Open(dir)
	if err == nil {
		err = scratch.Apply(changes)
	}
	if outdated, ok := errors.AsType[*workspace.OutdatedError](err); ok {
		return scratch.Apply(outdated.Changes) // nothing can be lost in a copy
	}
	return err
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
