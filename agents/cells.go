package agents

import (
	"context"
	"fmt"
	"slices"
	"time"

	"teamtui/agents/engine"
	"teamtui/exec/copies"
	"teamtui/exec/grant"
	"teamtui/exec/kernel"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
)

const (
	cellTimeoutFactor     = 5 // training takes longer than a test
	longestNeedlessReplay = 30 * time.Second
)

// liveKernel belongs to the one cell that runs at a time.
type liveKernel struct {
	*kernel.Kernel
	visit  *copies.Visit
	grants []grant.Grant
	ran    []int // the runs that made its state, in order
}

// liveCell is a cell that is running.
type liveCell struct {
	text string
	stop context.CancelFunc
}

// CellOutput returns what a running cell has printed so far.
func (r *Runner) CellOutput(run int) string {
	r.watching.Lock()
	defer r.watching.Unlock()
	return r.cells[run].text
}

// StopRun interrupts a cell, or ends a command.
func (r *Runner) StopRun(run int) {
	r.watching.Lock()
	defer r.watching.Unlock()
	if t := r.terminals[run]; t != nil {
		t.Stop()
	} else if cell, runs := r.cells[run]; runs {
		cell.stop()
	}
}

// releaseKernel ends the kernel between cells.
func (r *Runner) releaseKernel() {
	r.usingKernel.Lock()
	defer r.usingKernel.Unlock()
	r.closeKernel()
}

func (r *Runner) closeKernel() {
	if r.kernel.Kernel != nil {
		r.kernel.Close()
	}
	if r.kernel.visit != nil {
		r.kernel.visit.Close()
	}
	r.kernel = liveKernel{}
}

func (r *Runner) runCell(outer context.Context, work engine.Execute, spec sandbox.Spec) (engine.Executed, error) {
	r.usingKernel.Lock()
	defer r.usingKernel.Unlock()
	ctx, stop := context.WithCancel(outer)
	defer stop()
	show := func(text string) {
		r.watching.Lock()
		defer r.watching.Unlock()
		r.cells[work.ID()] = liveCell{text, stop}
		r.notify()
	}
	defer func() {
		r.watching.Lock()
		defer r.watching.Unlock()
		delete(r.cells, work.ID())
	}()
	started := time.Now()
	result, broken, err := r.catchUp(ctx, work, spec, show)
	if err != nil && ctx.Err() == nil {
		return engine.Executed{}, err
	}
	if !result.Failed && ctx.Err() == nil {
		show("")
		result = r.runInKernel(ctx, work.Run, show)
		if result.Failed && !result.Died && !worthKeeping(work.Kernel.Before, result) {
			r.closeKernel()
		}
	}
	outcome := engine.Outcome{
		Elapsed: time.Since(started), Text: result.Text, Outputs: result.Outputs, ChangedVariables: result.Changed, Variables: result.Variables,
	}
	switch {
	case outer.Err() != nil:
		outcome.Ending = engine.Interrupted
	case ctx.Err() != nil:
		outcome.Ending = engine.Stopped
	case result.Interrupted && broken == 0 && outcome.Elapsed >= r.cellTimeout():
		outcome.Ending = engine.TimedOut
	case result.Failed:
		outcome.ExitCode, outcome.Broken = 1, broken
	default:
		if work.Run.Command.Check {
			outcome.Verdict = script.Verdict{Status: script.Passed, Tests: engine.Assertions(work.Run.Command.Script), Why: "its assertions hold"}
		}
		r.kernel.ran = append(r.kernel.ran, work.Kernel.Own.ID)
		r.saveResults(r.kernel.visit.Dir(), work, &outcome)
		executed := engine.Executed{Outcome: outcome}
		r.collect(r.kernel.visit, work, &executed)
		return executed, nil
	}
	if r.kernel.visit != nil {
		_, _ = r.kernel.visit.Collect() // what a failed cell wrote is undone when the copy next follows
	}
	return engine.Executed{Outcome: outcome}, nil
}

// worthKeeping weighs what a failed cell may have left behind, such as an import, against running the
// earlier cells again. Either way the checks run them all afresh.
func worthKeeping(before []engine.Cell, failed kernel.Result) bool {
	var replay time.Duration
	for _, cell := range before {
		replay += cell.Run.Outcome.Elapsed
	}
	return len(failed.Changed) == 0 && replay > longestNeedlessReplay
}

func (r *Runner) cellTimeout() time.Duration { return cellTimeoutFactor * r.settings.CommandTimeout }

// catchUp brings the kernel to the state that a cell builds on, after a crash, an edit, a rewind or a resume alike.
func (r *Runner) catchUp(ctx context.Context, work engine.Execute, spec sandbox.Spec, show func(string)) (result kernel.Result, broken int, err error) {
	before, k := work.Kernel.Before, &r.kernel
	isStart := len(k.ran) <= len(before) && slices.EqualFunc(k.ran, before[:len(k.ran)], func(id int, cell engine.Cell) bool { return id == cell.ID })
	if k.Kernel == nil || !isStart || work.Run.Afresh || !slices.Equal(k.grants, spec.Grants) {
		r.closeKernel()
		show("Starting the kernel…")
		if err := r.startKernel(ctx, work, spec); err != nil {
			return result, 0, err
		}
	} else if err := k.visit.Follow(); err != nil {
		return result, 0, err
	}
	for _, cell := range before[len(k.ran):] {
		show(fmt.Sprintf("Running the earlier cells again: %d of %d…", len(k.ran)+1, len(before)))
		if result = r.runInKernel(ctx, *cell.Run, func(string) {}); result.Failed {
			r.closeKernel()
			return kernel.Result{
				Failed: true, Interrupted: result.Interrupted, Text: "The earlier cell of " + cell.Step + " fails in a fresh kernel, so this one did not run:\n" + result.Text,
			}, cell.ID, nil
		}
		k.ran = append(k.ran, cell.ID)
	}
	return kernel.Result{}, 0, nil
}

func (r *Runner) startKernel(ctx context.Context, work engine.Execute, spec sandbox.Spec) error {
	visit, err := r.copies.Enter(ctx, work.Run.Copy, optionsOf(work, spec.Grants))
	if err != nil {
		return err
	}
	visit.Confine(&spec)
	started, err := kernel.Start(ctx, r.sandbox, spec)
	if err != nil {
		visit.Close()
		return err
	}
	r.kernel = liveKernel{Kernel: started, visit: visit, grants: spec.Grants}
	return nil
}

func (r *Runner) runInKernel(ctx context.Context, run engine.Run, progress func(string)) kernel.Result {
	ctx, cancel := context.WithTimeout(ctx, r.cellTimeout())
	defer cancel()
	result := r.kernel.Run(ctx, run.Command.Script, progress)
	if result.Died {
		r.closeKernel()
	}
	return result
}
