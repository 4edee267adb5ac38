package launch

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"io"
	osexec "os/exec"
	"strings"
	"sync"
	"syscall"
	"time"

	"teamtui/agents"
	"teamtui/agents/world"
	"teamtui/internal/locale"
)

const (
	framePatience = 15 * time.Second
	startPatience = 45 * time.Second // it may have to be compiled
	endPatience   = time.Second
	longestLog    = 2000 // bytes of standard error, from its end
)

// process is a world that a command keeps. It runs in the sandbox, on a copy of the workspace, until it fails or is closed.
type process struct {
	host   agents.Host
	script string

	cmd    *osexec.Cmd
	input  io.WriteCloser
	lines  chan []byte // closed when its output ends
	exited chan struct{}
	log    tail
}

func (p *process) Play(ctx context.Context, request world.Request) (world.Frame, error) {
	patience := framePatience
	if p.cmd == nil {
		if err := p.start(ctx); err != nil {
			return world.Frame{}, locale.Errorf("it could not start: %w", err)
		}
		patience = startPatience
	}
	frame, err := p.exchange(ctx, request, min(patience, p.host.Settings.CommandTimeout))
	if err == nil {
		return frame, nil
	}
	p.Close() // so that a late answer is not taken for the next, and a mended program is the one that runs
	if log := strings.TrimSpace(p.host.Mask(p.log.String())); log != "" {
		err = errors.Join(locale.Errorf("%w. It said:", err), errors.New(log))
	}
	return frame, err
}

func (p *process) exchange(ctx context.Context, request world.Request, patience time.Duration) (world.Frame, error) {
	if len(p.lines) > 0 {
		return world.Frame{}, locale.Errorf("it printed more than one line for a request; print all else to standard error")
	}
	go func(input io.Writer) { _, _ = input.Write(append(world.JSON(request), '\n')) }(p.input) // its end shows in its output
	select {
	case line, isOpen := <-p.lines:
		if len(line) > world.MaxFrameSize {
			return world.Frame{}, locale.Errorf("its frame is over %d MB; keep less in its state", world.MaxFrameSize>>20)
		} else if isOpen {
			return world.Decode(line)
		}
		cmd := p.cmd
		p.Close()
		return world.Frame{}, locale.Errorf("it ended with exit status %d, and gave no frame", cmd.ProcessState.ExitCode())
	case <-time.After(patience):
		return world.Frame{}, locale.Errorf("it gave no frame within %s; end each frame with a newline, and flush the output", patience)
	case <-ctx.Done():
		return world.Frame{}, ctx.Err()
	}
}

func (p *process) start(ctx context.Context) error {
	spec, release, err := p.host.Confine(ctx, "world-"+rand.Text(), p.script) // a check opens it twice
	if err != nil {
		return err
	}
	cmd, cleanup, err := p.host.Sandbox().Command(spec)
	if err != nil {
		release()
		return err
	}
	p.log.reset()
	cmd.Stderr, cmd.WaitDelay, cmd.SysProcAttr.Setsid = &p.log, endPatience, true // away from the human's terminal
	input, inputErr := cmd.StdinPipe()
	output, outputErr := cmd.StdoutPipe()
	if err = errors.Join(inputErr, outputErr); err == nil {
		err = cmd.Start()
	}
	if err != nil {
		cleanup()
		release()
		return err
	}
	lines, exited := make(chan []byte, 1), make(chan struct{})
	p.cmd, p.input, p.lines, p.exited = cmd, input, lines, exited
	go func() {
		readLines(output, lines)
		_ = cmd.Wait() // ProcessState tells how it ended
		cleanup()
		release()
		close(exited)
	}()
	return nil
}

// readLines leaves out empty ones, and ends with one that is too long.
func readLines(output io.Reader, lines chan<- []byte) {
	defer close(lines)
	scanner := bufio.NewScanner(output)
	scanner.Buffer(nil, world.MaxFrameSize+1)
	for scanner.Scan() {
		if len(bytes.TrimSpace(scanner.Bytes())) > 0 {
			lines <- bytes.Clone(scanner.Bytes())
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		lines <- make([]byte, world.MaxFrameSize+1)
	}
}

// Close lets one that is ending give its own exit status.
func (p *process) Close() {
	if p.cmd == nil {
		return
	}
	cmd, lines := p.cmd, p.lines
	p.cmd = nil
	p.input.Close()
	stop := time.AfterFunc(endPatience/4, func() { _ = cmd.Process.Signal(syscall.SIGTERM) }) // the sandbox then ends all that it started
	defer stop.Stop()
	for range lines { // what it still prints is dropped
	}
	<-p.exited
}

// tail keeps the end of what is written to it.
type tail struct {
	mutex sync.Mutex
	data  []byte
	isCut bool
}

func (t *tail) Write(data []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.data = append(t.data, data...); len(t.data) > longestLog {
		t.data, t.isCut = bytes.Clone(t.data[len(t.data)-longestLog:]), true
	}
	return len(data), nil
}

func (t *tail) reset() { *t = tail{} }

// String starts at a whole line, since half a secret would not be masked.
func (t *tail) String() string {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if _, rest, _ := bytes.Cut(t.data, []byte("\n")); t.isCut {
		return string(rest)
	}
	return string(t.data)
}
