package game

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"io/fs"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"teamtui/agents/world"
	"teamtui/exec/sandbox"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

const (
	// patience is for what takes a few seconds on an idle machine: a start, a login or a report.
	patience = 90 * time.Second
	// keptOutput is far more than a report with the most changed blocks.
	keptOutput = 2 << 20
)

// process is one of the programs, running in a sandbox of its own.
type process struct {
	cmd            *osexec.Cmd
	stdout, stderr output
	exited         chan struct{}
}

// start gives a program its order and connections, and closes them here. The program can read the packages
// and write only a folder that goes when it ends, so it can leave nothing for a later one to run.
func (g Game) start(program string, order any, connections ...*os.File) (_ *process, err error) {
	defer closeAll(connections)
	spec := sandbox.Spec{Script: "exec node --max-old-space-size=1024 " + program, Files: connections, Alone: true, Expendable: true}
	if exposed := g.Host.Sandbox.Exposed(spec); len(exposed) > 0 && !g.Host.AllowExposed {
		return nil, locale.Errorf("this machine cannot keep all of the sandbox's promises. %v To go on all the same, give --allow-exposed", strings.Join(exposed, " "))
	}
	folder, err := os.MkdirTemp("", "teamtui-minecraft-")
	if err != nil {
		return nil, err
	}
	cleanup := func() {}
	release := func() {
		cleanup()
		sandbox.Remove(folder)
	}
	defer func() {
		if err != nil {
			release()
		}
	}()
	box, layout, err := g.prepare(folder)
	if err != nil {
		return nil, err
	}
	spec.Copy = layout
	cmd, done, err := box.Command(spec)
	if err != nil {
		return nil, err
	}
	cleanup = done
	p := &process{cmd: cmd, exited: make(chan struct{}), stdout: output{spoke: make(chan struct{})}}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(world.JSON(order)), &p.stdout, &p.stderr
	cmd.SysProcAttr.Setsid = true // away from the human's terminal
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	go func() {
		_ = cmd.Wait() // ProcessState tells how it ended
		release()
		close(p.exited)
	}()
	return p, nil
}

// prepare lays the programs out in an empty folder.
func (g Game) prepare(folder string) (*sandbox.Sandbox, sandbox.Copy, error) {
	folder, err := filepath.EvalSymlinks(folder)
	modules, missing := filepath.EvalSymlinks(filepath.Join(packagesFolder(g.Host.Dirs), "node_modules"))
	if err := cmp.Or(err, missing); err != nil {
		return nil, sandbox.Copy{}, err
	}
	place, files := filepath.Join(folder, "game"), filepath.Join(folder, "files")
	js, _ := fs.Sub(programs, "js")
	err = cmp.Or(os.Mkdir(place, 0o700), os.CopyFS(files, js), os.Symlink(modules, filepath.Join(files, "node_modules")))
	layout := sandbox.Copy{Places: map[string]string{place: files}, Lent: map[string]string{modules: modules}}
	return g.Host.Sandbox.Apart(place, filepath.Join(folder, "cache")), layout, err
}

// stop returns once nothing of the process is left.
func (p *process) stop() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // it may have ended
	<-p.exited
}

// endsWithin stops a process that does not.
func (p *process) endsWithin(ctx context.Context, limit time.Duration) bool {
	defer p.stop()
	select {
	case <-p.exited:
		return true
	case <-ctx.Done():
	case <-time.After(limit):
	}
	return false
}

// answer waits for the JSON that a program prints last.
func (p *process) answer(ctx context.Context, value any) error {
	if p.endsWithin(ctx, patience) && p.cmd.ProcessState.Success() && json.Unmarshal([]byte(phrase.LastLine(p.stdout.String())), value) == nil {
		return nil
	}
	return cmp.Or(ctx.Err(), p.failure())
}

func (p *process) failure() error {
	cause := cmp.Or(strings.TrimSpace(p.stderr.String()), strings.TrimSpace(p.stdout.String()), p.cmd.ProcessState.String())
	return locale.Errorf("the Minecraft game stopped: %s", phrase.Excerpt(cause, 1000))
}

// output keeps the end of what a process prints. It may be read once the process has exited.
type output struct {
	head  []byte // the first write
	data  []byte
	spoke chan struct{} // if not nil, closed at the first write
}

func (o *output) Write(data []byte) (int, error) {
	if o.spoke != nil && o.head == nil {
		o.head = bytes.Clone(data)
		close(o.spoke)
	}
	if o.data = append(o.data, data...); len(o.data) > 2*keptOutput {
		o.data = bytes.Clone(o.data[len(o.data)-keptOutput:])
	}
	return len(data), nil
}

func (o *output) String() string { return strings.ToValidUTF8(string(o.data), "") }
