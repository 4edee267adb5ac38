package kernel

import (
	"context"
	"crypto/rand"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"teamtui/exec/display"
)

const (
	progressInterval = 50 * time.Millisecond
	// A signal that comes just before the cell starts is ignored, so it is sent again.
	interruptInterval = time.Second
)

// cell is a request under way. The kernel's mutex guards it.
type cell struct {
	id      string
	outputs collector
	failed  bool
	changed []display.Variable
	losses  []display.Loss

	news chan struct{}
	done chan struct{}
}

func (k *Kernel) begin(code string, counted bool) *cell {
	c := &cell{id: rand.Text(), outputs: collector{filter: k.filter}, news: make(chan struct{}, 1), done: make(chan struct{})}
	k.mu.Lock()
	k.cell = c
	k.mu.Unlock()
	go func() { // a stuck kernel may never read it
		if k.shell.execute(c.id, code, counted) != nil {
			k.awaitExit()
		}
	}()
	return c
}

// dispatch drops what comes between cells. Output during one is that cell's, whichever thread made it.
func (k *Kernel) dispatch(m message) {
	k.mu.Lock()
	defer k.mu.Unlock()
	c := k.cell
	switch {
	case c == nil:
	case c.outputs.add(m.header.Type, m.content):
		select {
		case c.news <- struct{}{}:
		default:
		}
	case m.parent.ID != c.id:
	case m.header.Type == "cell_report":
		c.failed, c.changed, c.losses = m.content.Failed, k.filter.variables(m.content.Changed), k.filter.losses(m.content.Losses)
		k.memory, k.variables = m.content.Memory, k.filter.variables(m.content.Variables)
	case m.content.State == "idle":
		k.cell = nil
		close(c.done)
	}
}

// Run runs one cell. When ctx ends the cell is interrupted, and if it does not stop within four
// seconds the kernel is killed. progress may be nil; it is called on the caller's goroutine.
func (k *Kernel) Run(ctx context.Context, code string, progress func(textSoFar string)) Result {
	return k.run(ctx, code, true, progress)
}

// Look is Run in a fork of the kernel, so the code finds every variable and leaves them as they were. The files that it writes stay.
func (k *Kernel) Look(ctx context.Context, code string, progress func(textSoFar string)) Result {
	return k.run(ctx, "get_ipython().look("+strconv.Quote(code)+")", false, progress) // Go's escapes mean the same in Python
}

func (k *Kernel) run(ctx context.Context, code string, counted bool, progress func(string)) Result {
	select {
	case k.turn <- struct{}{}:
		defer func() { <-k.turn }()
	case <-ctx.Done():
	}
	if ctx.Err() != nil {
		return k.result(&cell{}, "The cell was interrupted before it started.")
	}
	c := k.begin(code, counted)
	return k.result(c, k.follow(ctx, c, progress))
}

// follow waits for the cell's end, and says why it interrupted it, if it did.
func (k *Kernel) follow(ctx context.Context, c *cell, progress func(string)) (interruption string) {
	var pause, interrupt, giveUp <-chan time.Time
	news, cancelled := c.news, ctx.Done()
	stop := func(why string) {
		if interruption == "" {
			interruption, interrupt, giveUp = why, time.After(0), time.After(stopPatience)
		}
	}
	for {
		select {
		case <-c.done:
			return interruption
		case <-k.exited:
			return interruption
		case <-cancelled:
			cancelled = nil
			stop("The cell was interrupted.")
		case <-interrupt:
			_ = syscall.Kill(-k.cmd.Process.Pid, syscall.SIGINT) // as Ctrl-C does; the group may be gone
			interrupt = time.After(interruptInterval)
		case <-giveUp:
			k.kill("the cell would not stop")
		case <-pause:
			news = c.news
		case <-news:
			news, pause = nil, time.After(progressInterval)
			k.mu.Lock()
			outputs, excess := c.outputs.list(), c.outputs.excess()
			k.mu.Unlock()
			if excess != "" {
				stop(excess)
			}
			if progress != nil {
				progress(k.filter.withoutOpenValue(textOf(outputs)))
			}
		}
	}
}

func (k *Kernel) result(c *cell, interruption string) Result {
	k.mu.Lock()
	defer k.mu.Unlock()
	r := Result{Outputs: c.outputs.list(), Interrupted: interruption != "", Changed: c.changed, Losses: c.losses, Variables: slices.Clone(k.variables)}
	notes := []string{strings.TrimRight(textOf(r.Outputs), "\n"), c.outputs.omissions(), interruption}
	switch c.outputs.exception {
	case "MemoryError", "_ArrayMemoryError", "ArrowMemoryError":
		notes = append(notes, "The cell ran out of memory. "+k.memoryAdvice())
	case "StdinNotImplementedError":
		notes = append(notes, "A cell cannot ask for input. Put the value in the code.")
	}
	select {
	case <-k.exited:
		r.Died, r.Changed, r.Variables = true, nil, nil
		notes = append(notes, k.causeOfDeath())
	default:
	}
	r.Failed = c.failed || c.outputs.exception != "" || r.Interrupted || r.Died
	r.Text = strings.Join(slices.DeleteFunc(notes, func(note string) bool { return note == "" }), "\n")
	return r
}

func (k *Kernel) memoryAdvice() string {
	return fmt.Sprintf("The kernel may use %d MB; work on fewer rows or columns, or in chunks.", k.memory>>20)
}

func (k *Kernel) causeOfDeath() string {
	const signalled, lost = 128, "The kernel died, and its variables are lost: "
	if k.killedFor != "" {
		return "The kernel was stopped, and its variables are lost: " + k.killedFor + "."
	}
	status := k.cmd.ProcessState.ExitCode()
	cause := fmt.Sprintf("Python exited with status %d, as it does when a cell calls os._exit or a library gives up.", status)
	switch signal := syscall.Signal(status - signalled); {
	case signal == syscall.SIGKILL || status < 0:
		cause = "it was killed, most likely for lack of memory. " + k.memoryAdvice()
	case strings.Contains(k.lastWords(), "MemoryError"):
		cause = "it ran out of memory. " + k.memoryAdvice()
	case signal > 0 && signal < 32:
		cause = fmt.Sprintf("Python crashed (%v).", signal)
	}
	return strings.TrimSpace(lost + cause + "\n" + k.lastWords())
}
