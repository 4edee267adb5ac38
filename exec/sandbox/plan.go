package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
)

const (
	supervisorName = "teamtui-sandbox"
	planVariable   = "TEAMTUI_SANDBOX_PLAN"
	lifelineFD     = 3
)

// plan is what a supervisor is told about its command.
type plan struct {
	machine
	Workspace string
	Cache     string
	Temp      string
	Network   bool
	Read      []string // paths to read, which may be missing or lead through links
	Hidden    []string // paths to close again inside those and the workspace
	Frozen    []string // workspace files to keep from change
	Window    bool     // the command may open one
	Display   []string // the sockets of X11 and Wayland
	X11       bool
}

func (p plan) home() string { return filepath.Join(p.Temp, "home") }
func (p plan) tmp() string  { return filepath.Join(p.Temp, "tmp") }

// tools is the part of the cache that commands can write.
func (p plan) tools() string { return filepath.Join(p.Cache, "tools") }

func (p plan) writable() []string {
	paths := []string{p.Workspace, p.home(), p.tmp()}
	if p.Cache != "" {
		paths = append(paths, p.tools())
	}
	return paths
}

// makeTemp makes one command's folder, with its home and tmp.
func makeTemp() (string, error) {
	temp, err := os.MkdirTemp("", "teamtui-")
	if err != nil {
		return "", err
	}
	p := plan{Temp: realPath(temp)}
	if err := errors.Join(os.Mkdir(p.home(), 0o700), os.Mkdir(p.tmp(), 0o700)); err != nil {
		removeTree(temp)
		return "", err
	}
	return p.Temp, nil
}

// command returns the supervisor that carries out the plan. It takes over p.Temp.
func (p plan) command(argv, env []string) (cmd *osexec.Cmd, cleanup func(), err error) {
	defer func() {
		if err != nil {
			removeTree(p.Temp)
			err = fmt.Errorf("prepare the sandbox: %w", err)
		}
	}()
	if !mainCalled {
		return nil, nil, errors.New("the program must call sandbox.Main first")
	}
	encoded, err := json.Marshal(p)
	if err != nil {
		return nil, nil, err
	}
	cmd, err = supervisorCommand(p)
	if err != nil {
		return nil, nil, err
	}
	// The kernel closes this pipe however teamtui ends, which tells the supervisor.
	lifeline, held, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	cmd.Args = append([]string{supervisorName}, argv...)
	cmd.Env = append([]string{planVariable + "=" + string(encoded)}, env...)
	cmd.Dir = p.Workspace
	cmd.ExtraFiles = []*os.File{lifeline}
	return cmd, func() {
		lifeline.Close()
		held.Close()
		removeTree(p.Temp)
	}, nil
}
