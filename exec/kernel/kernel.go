// Package kernel runs one long-lived ipykernel inside the sandbox, and speaks the Jupyter
// protocol with it over sockets that have no address.
//
// Whatever a cell does, it takes down at most the kernel, and the memory used here is bounded.
// Text that leaves the package holds no escape sequence and no granted value. Methods are safe
// from any goroutine, and cells run one at a time. The caller must call Close.
package kernel

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	osexec "os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/go-zeromq/zmq4"

	"teamtui/exec/display"
	"teamtui/exec/sandbox"
	"teamtui/exec/script"
	"teamtui/exec/terminal"
	"teamtui/internal/phrase"
)

const (
	// MemoryVariable names the environment variable that sets the memory limit, in MB. By default
	// the limit is half of the machine's memory, or three quarters of what is free if that is less.
	MemoryVariable = "TEAMTUI_KERNEL_MEMORY_MB"

	startPatience = time.Minute
	stopPatience  = 4 * time.Second
)

// Kernel is a running Python whose variables last from cell to cell.
type Kernel struct {
	cmd    *osexec.Cmd
	shell  *channel
	filter filter
	log    excerpt       // the process's own output, to read once it has exited
	exited chan struct{} // closed when no process is left
	turn   chan struct{} // full while a cell runs

	mu        sync.Mutex
	cell      *cell
	variables []display.Variable
	memory    int64
	killedFor string
}

func python(source string, args ...string) string {
	command := "exec python -c"
	for _, word := range append([]string{source}, args...) {
		command += " " + script.Literal(word)
	}
	return command
}

// Install is the command that makes Installed true. psutil guards the kernel's memory, and ipykernel does not bring it.
const Install = "pip install ipykernel psutil"

// Installed reports whether the workspace's Python can run a kernel.
func Installed(box *sandbox.Sandbox) bool { return len(missing(box, "ipykernel", "psutil")) == 0 }

// missing lists the modules that the workspace's Python cannot import: all of them, if it does
// not run. It imports none, so of a dotted name it looks only for the first part.
func missing(box *sandbox.Sandbox, modules ...string) []string {
	const probe = `import sys
sys.path[:] = [folder for folder in sys.path if folder]
from importlib.util import find_spec
print(*[name for name in sys.argv[1:] if name[:1].isidentifier() and find_spec(name.partition(".")[0])])`
	cmd, cleanup, err := box.Command(sandbox.Spec{Script: python(probe, modules...)})
	if err != nil {
		return modules
	}
	defer cleanup()
	var output excerpt
	cmd.Stdout = &output
	cmd.SysProcAttr.Setsid = true
	if cmd.Start() == nil {
		defer time.AfterFunc(startPatience, func() { _ = cmd.Process.Signal(syscall.SIGTERM) }).Stop()
		_ = cmd.Wait() // after a failure, none is found
	}
	found := strings.Fields(string(output.head))
	return slices.DeleteFunc(slices.Clone(modules), func(name string) bool { return slices.Contains(found, name) })
}

// Start returns a kernel that is ready for a cell. ctx bounds only the start.
func Start(ctx context.Context, box *sandbox.Sandbox, spec sandbox.Spec) (*Kernel, error) {
	k := &Kernel{filter: filter{terminal.Hide(spec.Values)}, exited: make(chan struct{}), turn: make(chan struct{}, 1)}
	key := rand.Text()
	conns, err := k.launch(box, spec, key)
	if err != nil {
		return nil, fmt.Errorf("start the kernel: %w", err)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, startPatience, errors.New("it did not answer within a minute"))
	defer cancel()
	keep := context.AfterFunc(ctx, k.Close)
	ready := k.greet(conns, key)
	if keep() && ready {
		return k, nil
	}
	k.Close()
	switch {
	case ctx.Err() != nil:
		return nil, fmt.Errorf("start the kernel: %w", context.Cause(ctx))
	case k.cmd.ProcessState.ExitCode() == 127:
		return nil, errors.New("start the kernel: Python was not found; install Python 3 and put python3 on PATH")
	case !Installed(box):
		return nil, errors.New("start the kernel: the workspace's Python lacks what it needs; run `" + Install + "`")
	}
	return nil, fmt.Errorf("start the kernel: Python ended early; try `pip install --upgrade ipykernel`. It said:\n%s", k.lastWords())
}

// greet opens the channels and runs a first cell.
func (k *Kernel) greet(conns []net.Conn, key string) (ready bool) {
	iopub, iopubErr := openChannel(conns[1], zmq4.Sub, key)
	shell, err := openChannel(conns[0], zmq4.Dealer, key)
	if iopubErr != nil || err != nil {
		k.awaitExit()
		return false
	}
	k.shell = shell
	go func() { _, _ = io.Copy(io.Discard, conns[0]) }() // replies repeat what iopub says
	go k.listen(iopub)
	for {
		select {
		case <-k.begin("pass", false).done:
			return true
		case <-k.exited:
			return false
		case <-time.After(time.Second): // what is published before the subscription arrives is lost
		}
	}
}

func (k *Kernel) listen(iopub *channel) {
	for {
		m, err := iopub.receive()
		switch {
		case err == nil:
			k.dispatch(m)
			continue
		case errors.Is(err, errTooLarge):
			k.kill(errTooLarge.Error())
		case errors.Is(err, errGarbled):
			k.kill(errGarbled.Error())
		default:
			k.awaitExit()
		}
		return
	}
}

// awaitExit lets a kernel whose socket has closed end with a status of its own.
func (k *Kernel) awaitExit() {
	select {
	case <-k.exited:
	case <-time.After(stopPatience):
		k.kill("it closed its connection")
	}
}

func (k *Kernel) kill(reason string) {
	k.mu.Lock()
	if k.cmd.Process.Signal(syscall.SIGTERM) == nil && k.killedFor == "" {
		k.killedFor = reason
	}
	k.mu.Unlock()
	for {
		select {
		case <-k.exited:
			return
		case <-time.After(100 * time.Millisecond): // a namespace's first process ignores signals while it starts
			_ = k.cmd.Process.Signal(syscall.SIGTERM)
		}
	}
}

// Close ends the kernel and all that it started. A cell that is running returns as Died.
func (k *Kernel) Close() { k.kill("it was closed") }

func (k *Kernel) lastWords() string {
	lines := strings.Split(strings.TrimSpace(k.filter.excerpt(&k.log)), "\n")
	return phrase.ClipBytes(strings.Join(lines[max(0, len(lines)-10):], "\n"), 2000)
}
