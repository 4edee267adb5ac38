// Package terminal runs one command in a pty behind an emulator.
//
// Methods are safe from any goroutine and, but for Wait, return at once whatever the command does.
// Memory is bounded for any output. Nothing that leaves the package holds an escape other than SGR,
// a bidi control or invalid UTF-8. When the command ends its process group is killed; processes
// that left the group are the sandbox's to end.
//
// Output passes through a scanner into a transcript, which sees every byte, and an emulator, which
// is slow. In a flood the emulator is skipped and then repainted from the transcript. Full-screen
// programs are never skipped: they wait for the emulator, as they would for any terminal.
package terminal

import (
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"sync"
	"syscall"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
)

const (
	killDelay = 2 * time.Second
	// Keys and pastes beyond maxQueued, with none of them read, are dropped.
	maxQueued = 4096
	// A program that asks and never reads must leave room in the queue for the human.
	maxQueuedReplies = 256
)

// Options sets up a terminal.
type Options struct {
	// Cols and Rows are capped at 1000 and 300. The command sees 80×24 until both are positive.
	Cols, Rows int
	// Timeout stops the command; 0 means never. Each key or paste starts it afresh.
	Timeout time.Duration
	// Changed, if set, says that the screen changed. It must be cheap, and runs on any goroutine.
	Changed func()
	// Mask lists values that never appear on the screen or in the Result. One shorter than four
	// bytes is left alone, since it is part of ordinary words.
	Mask []string
	// Tap, if set, gets the output as it was written, with its escapes and unmasked.
	Tap func(output []byte)
	// Start, if set, is called in place of cmd.Start.
	Start func(cmd *osexec.Cmd) error
}

// Screen is what the pane draws.
type Screen struct {
	// Lines has Rows lines of at most Cols cells. Each ends with its colours reset.
	Lines            []string
	CursorX, CursorY int
	CursorVisible    bool
	// History is how many lines lie above the live screen: the furthest one can scroll up.
	History int
}

// Result is how a command ended.
type Result struct {
	// ExitCode is 128 plus the signal's number if a signal ended the command.
	ExitCode int
	// At most one of TimedOut and Stopped is set.
	TimedOut, Stopped bool
	// Text is the output as plain, unwrapped text: its first 16 KB and last 48 KB.
	Text string
	// Lines is the last 500 or so lines, unwrapped and with their colours.
	Lines []string
}

// Terminal is one command and its screen.
type Terminal struct {
	process *os.Process
	options Options
	pty     *ptyPair
	display *display
	input   chan string
	done    chan struct{}

	mu       sync.Mutex
	exited   bool
	deadline *time.Timer
	kill     *time.Timer
	result   Result
}

// Start runs cmd as the leader of a new session. It sets the standard streams, TERM, Setsid and
// Setctty, and keeps the rest of cmd. The caller must not call cmd.Wait.
func Start(cmd *osexec.Cmd, o Options) (*Terminal, error) {
	pair, err := openPty()
	if err != nil {
		return nil, fmt.Errorf("open a terminal: %w", err)
	}
	return startOn(pair, cmd, o)
}

func startOn(pair *ptyPair, cmd *osexec.Cmd, o Options) (*Terminal, error) {
	t := &Terminal{options: o, pty: pair, input: make(chan string, maxQueued), done: make(chan struct{})}
	t.display = newDisplay(t.reply)
	t.display.masker.mask(o.Mask)
	t.display.resize(o.Cols, o.Rows, pair.resize)

	cmd.Stdin, cmd.Stdout, cmd.Stderr = pair.tty, pair.tty, pair.tty
	cmd.Env = append(cmd.Environ(), "TERM=xterm-256color")
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setsid, cmd.SysProcAttr.Setctty = true, true
	if o.Start == nil {
		o.Start = (*osexec.Cmd).Start
	}
	if err := o.Start(cmd); err != nil {
		pair.close()
		return nil, fmt.Errorf("start the command: %w", err)
	}
	t.process = cmd.Process
	if o.Timeout > 0 {
		t.deadline = time.AfterFunc(o.Timeout, func() { t.stop(&t.result.TimedOut) })
	}
	go t.supervise(cmd)
	return t, nil
}

// Key sends a key press as xterm would.
func (t *Terminal) Key(k uv.Key) { t.send(encodeKey(k, t.display.inputModes().cursorKeys)) }

// Paste sends text, bracketed if the program asked for that. Control characters are left out.
func (t *Terminal) Paste(text string) {
	t.send(encodePaste(text, t.display.inputModes().bracketedPaste))
}

// Resize sets the size of the screen. A pane with no room leaves the command at its last size.
func (t *Terminal) Resize(cols, rows int) { t.display.resize(cols, rows, t.pty.resize) }

// Screen returns the screen, scrolled up by that many lines. It also works after the command ends.
func (t *Terminal) Screen(scrolledUp int) Screen { return t.display.screen(scrolledUp) }

// Stop asks the command to end, and kills its group two seconds later. It returns at once.
func (t *Terminal) Stop() { t.stop(&t.result.Stopped) }

// Wait blocks until the command has ended and all its output is read. Any number may wait.
func (t *Terminal) Wait() Result {
	<-t.done
	return t.result
}

// Done is closed once Wait would return.
func (t *Terminal) Done() <-chan struct{} { return t.done }

// HasUnread reports whether keys wait for the command. A line that is still being typed does not count.
func (t *Terminal) HasUnread() bool { return len(t.input) > 0 || t.pty.unread() > 0 }

// TakesKeys reports whether the command reads each key as it comes, rather than lines.
func (t *Terminal) TakesKeys() bool { return t.pty.isRaw() }

func (t *Terminal) stop(cause *bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.exited || t.kill != nil {
		return
	}
	*cause = true
	_ = t.process.Signal(syscall.SIGTERM)
	t.signalGroup(syscall.SIGHUP)
	t.kill = time.AfterFunc(killDelay, func() { t.signalGroup(syscall.SIGKILL) })
}

// signalGroup ignores failure, which means that the group is already gone.
func (t *Terminal) signalGroup(signal syscall.Signal) { _ = syscall.Kill(-t.process.Pid, signal) }

func (t *Terminal) send(input string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.exited {
		return
	}
	if t.deadline != nil {
		t.deadline.Reset(t.options.Timeout)
	}
	t.enqueue(input)
}

func (t *Terminal) reply(answer string) {
	if len(t.input) < maxQueuedReplies {
		t.enqueue(answer)
	}
}

func (t *Terminal) enqueue(input string) {
	select {
	case t.input <- input:
	default:
	}
}

func (t *Terminal) changed() {
	if t.options.Changed != nil {
		t.options.Changed()
	}
}

func (t *Terminal) supervise(cmd *osexec.Cmd) {
	exited := make(chan struct{})
	var reader, writer sync.WaitGroup
	reader.Go(func() { t.readOutput(exited) })
	writer.Go(func() {
		for input := range t.input {
			t.pty.write(input)
		}
	})

	_ = cmd.Wait() // ProcessState says how it ended
	t.mu.Lock()
	t.exited = true
	for _, timer := range []*time.Timer{t.deadline, t.kill} {
		if timer != nil {
			timer.Stop()
		}
	}
	t.mu.Unlock()
	t.signalGroup(syscall.SIGKILL)

	close(exited)
	t.pty.setReadDeadline(time.Now())
	reader.Wait()
	t.pty.close()
	close(t.input)
	writer.Wait()

	t.result.ExitCode = exitCode(cmd.ProcessState)
	t.result.Text, t.result.Lines = t.display.finish()
	t.changed()
	close(t.done)
}

func (t *Terminal) feed(output []byte) (due time.Time) {
	if t.options.Tap != nil {
		defer t.options.Tap(output) // so that the screen has whatever the tap has
	}
	return t.display.feed(output)
}

func (t *Terminal) readOutput(exited <-chan struct{}) {
	buffer := make([]byte, 16<<10)
	var repaintAt time.Time
	for {
		// Checked after any change of deadline, which could undo the one that announces the exit.
		select {
		case <-exited:
			t.pty.drain(buffer, func(p []byte) { t.feed(p) })
			return
		default:
		}
		n, err := t.pty.read(buffer)
		if err != nil && !errors.Is(err, os.ErrDeadlineExceeded) {
			return
		}
		due := t.feed(buffer[:n])
		if due.IsZero() {
			t.changed()
		}
		if !due.Equal(repaintAt) {
			repaintAt = due
			t.pty.setReadDeadline(due)
		}
	}
}

func exitCode(state *os.ProcessState) int {
	if state == nil {
		return -1
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}
