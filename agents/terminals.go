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
