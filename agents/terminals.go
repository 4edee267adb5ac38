package agents

import (
	osexec "os/exec"

	"teamtui/exec/terminal"
)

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

func (r *Runner) startTerminal(run int, cmd *osexec.Cmd, options terminal.Options) (t *terminal.Terminal, forget func(), err error) {
	r.watching.Lock()
	options.Cols, options.Rows, options.Changed = r.cols, r.rows, r.notify
	r.watching.Unlock()
	if t, err = terminal.Start(cmd, options); err != nil {
		return nil, nil, err
	}
	r.watching.Lock()
	defer r.watching.Unlock()
	r.terminals[run] = t
	t.Resize(r.cols, r.rows)
	r.notify()
	return t, func() {
		r.watching.Lock()
		defer r.watching.Unlock()
		delete(r.terminals, run)
	}, nil
}

// liveOutput is that of a run without a terminal.
type liveOutput struct {
	text string
	stop func()
}

// CellOutput returns what a running cell has printed so far.
func (r *Runner) CellOutput(run int) string {
	r.watching.Lock()
	defer r.watching.Unlock()
	return r.outputs[run].text
}

// StopRun interrupts a cell, or ends a command.
func (r *Runner) StopRun(run int) {
	r.watching.Lock()
	defer r.watching.Unlock()
	if t := r.terminals[run]; t != nil {
		t.Stop()
	} else if output, runs := r.outputs[run]; runs {
		output.stop()
	}
}
