package sandbox

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"sync"
)

const (
	supervisorName = "teamtui-sandbox"
	planVariable   = "TEAMTUI_SANDBOX_PLAN"
	lifelineFD     = 3
	reportsFD      = 4
)

// plan is what a supervisor is told about its command.
type plan struct {
	machine
	Container *container
	Workspace string
	Cache     string
	Temp      string
	Network   bool
	Alone     bool
	Read      []string // paths to read, which may be missing or lead through links
	Hidden    []string // paths to close again inside those and the workspace
	Frozen    []string // workspace files to keep from change
	Found     findings // in the granted folders, and in a workspace that has no copy
	Window    bool     // the command may open one
	Display   []string // the sockets of X11 and Wayland
	X11       bool

	PoetryEnvironment string // the project's, if it lies in the home folder
	// Replaced gives, by the path of a folder of the user's, the one in the cache that namespaces show there.
	Replaced map[string]string

	Ports    []int
	Sockets  []string
	Folders  []string // granted ones, resolved
	Write    []string // those of them that may be changed
	Exchange []string // the caller's own folders
	// Values are kept out of the supervisor's own environment, which acts unconfined.
	Values variables

	Server   bool
	Unlisted bool
	Servers  []Forward // the others, when the plan was made
	Redirect bool      // one of them has, or may get, another port on the host

	Copy   Copy
	Locked bool // Copy.Lock follows the inherited descriptors

	WatchSignals bool // the supervisor keeps them from other processes, since Landlock cannot

	Inherited  int // how many descriptors after reportsFD are for the command
	Expendable bool

	confined chan func() // takes work to the thread that started the command
}

// hasOwnMounts reports a command whose file tree is laid out for it.
func (p plan) hasOwnMounts() bool { return p.Level == levelNamespaces || p.Level == levelContainer }

// hostSockets lists those that the command may reach.
func (p plan) hostSockets() []string { return slices.Concat(p.Display, p.Sockets) }

func (p plan) home() string { return filepath.Join(p.Temp, "home") }
func (p plan) tmp() string  { return filepath.Join(p.Temp, "tmp") }

// tools is the part of the cache that commands can write.
func (p plan) tools() string { return filepath.Join(p.Cache, "tools") }

func (p plan) writable() []string {
	paths := slices.Concat([]string{p.Workspace, p.home(), p.tmp()}, p.Write, p.Exchange)
	if p.Cache != "" {
		paths = append(paths, p.tools())
	}
	for real := range p.Copy.Places {
		paths = append(paths, p.seenAt(real))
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
func (p plan) command(argv, env []string, others *servers, serve func([]Forward)) (cmd *osexec.Cmd, cleanup func(), err error) {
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
	// Until then it carries news of the other servers.
	lifeline, held, err := os.Pipe()
	if err != nil {
		return nil, nil, err
	}
	reports, reporting, err := os.Pipe()
	if err != nil {
		lifeline.Close()
		held.Close()
		return nil, nil, err
	}
	leave := others.join(held, reports, serve, p.Unlisted)
	cmd.Args = append([]string{supervisorName}, argv...)
	// The plan for a large copy is longer than one variable can be.
	for part := range slices.Chunk(encoded, maxScript/2) {
		cmd.Env = append(cmd.Env, fmt.Sprintf("%s_%d=%s", planVariable, len(cmd.Env), part))
	}
	cmd.Env = append(cmd.Env, env...)
	cmd.Dir = p.Workspace
	cmd.ExtraFiles = []*os.File{lifeline, reporting}
	return cmd, sync.OnceFunc(func() {
		lifeline.Close()
		held.Close()
		reporting.Close()
		leave()
		reports.Close()
		removeTree(p.Temp)
	}), nil
}

// receivePlan takes the plan out of the supervisor's environment.
func receivePlan() (p plan, err error) {
	var encoded []byte
	for i := 0; ; i++ {
		name := fmt.Sprint(planVariable, "_", i)
		part := os.Getenv(name)
		if part == "" {
			err = json.Unmarshal(encoded, &p)
			return p, err
		}
		encoded = append(encoded, part...)
		_ = os.Unsetenv(name) // which never fails on Unix
	}
}
