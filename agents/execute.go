package agents

import (
	"context"
	osexec "os/exec"
	"time"

	"teamtui/agents/engine"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/terminal"
)

// Downloads take longer than tests.
const networkTimeoutFactor = 5

// Terminal returns the terminal of a run that is going on, or nil.
func (r *Runner) Terminal(run int) *terminal.Terminal {
	r.watching.Lock()
	defer r.watching.Unlock()
	return r.terminals[run]
}

// ResizeTerminals sets the size of the terminals of present and future runs.
func (r *Runner) ResizeTerminals(cols, rows int) {
	r.watching.Lock()
	defer r.watching.Unlock()
	if cols != r.cols || rows != r.rows {
		r.cols, r.rows = cols, rows
		for _, t := range r.terminals {
			t.Resize(cols, rows)
		}
	}
}

// Exposed lists the promises that the sandbox could not keep for a run that is going on. It may probe the machine.
func (r *Runner) Exposed(run engine.Run) []string {
	if run.Kind == engine.OwnRun {
		return nil
	}
	return r.sandbox.Exposed(sandbox.Spec{Network: run.Command.Network, Display: run.Kind == engine.ProgramRun})
}

func (r *Runner) stopCommands() {
	r.watching.Lock()
	defer r.watching.Unlock()
	for _, t := range r.terminals {
		t.Stop()
	}
}

func (r *Runner) execute(ctx context.Context, work engine.Execute) engine.Input {
	result := engine.Executed{Work: work.Work}
	exposed := r.Exposed(work.Run)
	if len(exposed) > 0 && !work.AllowExposed && !r.settings.AllowExposed {
		result.Outcome = engine.Outcome{Ending: engine.NotStarted, Exposed: exposed}
		return result
	}
	result.Before = r.snapshot()
	outcome, err := r.runInTerminal(ctx, work)
	if err != nil {
		text := "The command could not start: " + err.Error()
		result.Outcome = engine.Outcome{Ending: engine.NotStarted, Text: text}
		return result
	}
	outcome.Exposed = exposed
	if work.Run.Kind == engine.CheckRun && outcome.Ending == "" {
		outcome.Verdict = script.Judge(work.Run.Command.Script, outcome.ExitCode, outcome.Text, func(path string) (string, bool) {
			content, err := r.workspace.Read(path)
			return content, err == nil
		})
	}
	result.Outcome, result.After = outcome, r.snapshot()
	return result
}

func (r *Runner) runInTerminal(ctx context.Context, work engine.Execute) (engine.Outcome, error) {
	cmd, cleanup, err := r.command(work)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer cleanup()
	started := time.Now()
	t, err := r.startTerminal(work, cmd)
	if err != nil {
		return engine.Outcome{}, err
	}
	defer context.AfterFunc(ctx, t.Stop)()
	result := t.Wait()
	r.watching.Lock()
	delete(r.terminals, work.ID())
	r.watching.Unlock()

	outcome := engine.Outcome{ExitCode: result.ExitCode, Elapsed: time.Since(started), Text: result.Text, Lines: result.Lines}
	switch {
	case result.TimedOut:
		outcome.Ending = engine.TimedOut
	case result.Stopped && ctx.Err() != nil:
		outcome.Ending = engine.Interrupted
	case result.Stopped:
		outcome.Ending = engine.Stopped
	}
	return outcome, nil
}

func (r *Runner) command(work engine.Execute) (*osexec.Cmd, func(), error) {
	run := work.Run
	if run.Kind == engine.OwnRun {
		return r.sandbox.Unconfined(run.Command.Script)
	}
	return r.sandbox.Command(sandbox.Spec{
		Script: run.Command.Script, Network: run.Command.Network, Display: run.Kind == engine.ProgramRun, ReadOnly: work.ReadOnly,
	})
}

func (r *Runner) startTerminal(work engine.Execute, cmd *osexec.Cmd) (*terminal.Terminal, error) {
	options := terminal.Options{Changed: r.notify}
	if work.Run.Step != "" { // the human's runs are attended
		options.Timeout = r.settings.CommandTimeout
		if work.Run.Command.Network {
			options.Timeout *= networkTimeoutFactor
		}
	}
	r.watching.Lock()
	options.Cols, options.Rows = r.cols, r.rows
	r.watching.Unlock()
	t, err := terminal.Start(cmd, options)
	if err != nil {
		return nil, err
	}
	r.watching.Lock()
	r.terminals[work.ID()] = t
	t.Resize(r.cols, r.rows)
	r.watching.Unlock()
	r.notify()
	return t, nil
}
