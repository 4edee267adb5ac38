// Package sandbox confines the commands that a team runs. A command
//
//  1. writes only to its Copy, its own temp folder and the workspace's cache;
//  2. reads system folders and toolchains, but nothing else in the home folder, no
//     secret file and none of teamtui's data, and has no key in its environment;
//  3. has no network unless its Spec says so, and never the host's sockets;
//  4. leaves no process behind, even when teamtui is killed.
//
// A Spec's grants are the only exceptions. Exposed names whatever this machine cannot keep.
//
// Each command runs under a supervisor, which is this program started again, so
// the program must call Main first. The caller attaches a terminal to a command,
// starts it with Start, waits for it and then calls its cleanup. SIGTERM stops it, with all
// that it started. With an engine in the Config, the supervisor stays on the host and
// hands the command to an attendant, which is this program again, inside a container.
package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"sync"

	"teamtui/exec/grant"
)

// maxScript is the longest argument that Linux passes to a program.
const maxScript = 128<<10 - 1

// Config describes one workspace.
type Config struct {
	Workspace string
	// Cache is this workspace's own cache folder. It may lie in a Hidden folder.
	Cache string
	// Hidden lists teamtui's config and data folders, wherever they are.
	Hidden []string
	// Secrets lists values that must be in no variable.
	Secrets []string
	// Engine is docker or podman to run commands in a container of Image, or Builtin or "".
	Engine, Image string
}

// Spec describes one command.
type Spec struct {
	Script  string
	Network bool
	// Display lets the command reach X11 and Wayland.
	Display bool
	// ReadOnly lists files, relative to the workspace, that the command cannot
	// change at the levels that can protect single files.
	ReadOnly []string
	Grants   []grant.Grant
	// Values holds the values of the granted variables. Any other is left out.
	Values map[string]string
	// Serve, if set, makes the command a server. It is called on any goroutine with
	// all the server's ports whenever they change, and cleanup waits for the last call.
	Serve func([]Forward)
	// Unlisted keeps such a server's ports from the other commands.
	Unlisted bool
	// Copy is where the command works. Without one that is the workspace itself,
	// where the .git, .teamtui and secret files that it finds are protected.
	Copy Copy
	// Exchange lists folders of the caller's own that the command can write, at the same paths, which must hold no link.
	Exchange []string
	// Alone keeps the other commands' servers out of its reach.
	Alone bool
	// Files become the command's descriptors 3 and up. The caller closes its own.
	Files []*os.File
	// Expendable makes the command the first that Linux kills when memory runs out.
	Expendable bool
}

// Forward says where on the host's 127.0.0.1 a server's port is found.
type Forward struct{ Port, HostPort int }

// Sandbox makes the commands of one workspace. It is safe for concurrent use.
type Sandbox struct {
	config     Config
	machine    func() machine
	container  func() (*container, error) // nil for the built-in sandbox
	toolchains func() []string
	servers    servers

	makingPython sync.Once
	surveyed     sync.Map // of *workspace.Workspace, by path
}

// New does no I/O: the machine is probed at first use.
func New(config Config) *Sandbox {
	s := &Sandbox{config: config, machine: thisMachine}
	s.toolchains = sync.OnceValue(func() []string { return findToolchains(realPath(config.Workspace)) })
	s.container = sync.OnceValues(s.findContainer)
	if s.Engine() != "" {
		s.machine = func() machine {
			if c, err := s.container(); err == nil {
				return c.machine
			}
			return machine{Level: levelContainer} // which runs nothing, as Command says
		}
	}
	return s
}

// Level names the confinement that this machine offers: "namespaces",
// "landlock", "sandbox-exec", "container" or "none".
func (s *Sandbox) Level() string { return s.machine().Level }

// Engine names the container engine, or is "" for the built-in sandbox. It does no I/O.
func (s *Sandbox) Engine() string {
	if s.config.Engine == Builtin {
		return ""
	}
	return s.config.Engine
}

// Describe names the level, and the engine and image if there are any.
func (s *Sandbox) Describe() string {
	if s.Engine() == "" {
		return s.Level()
	}
	return fmt.Sprintf("%s (%s, image %s)", levelContainer, s.Engine(), s.config.Image)
}

// Check says why no command can run, and what to do. It tries an empty command in the
// container, once. For the built-in sandbox it does no I/O.
func (s *Sandbox) Check() error {
	_, err := s.container()
	return err
}

// Command prepares a confined command.
func (s *Sandbox) Command(spec Spec) (cmd *osexec.Cmd, cleanup func(), err error) {
	p, err := s.outline(spec)
	if err := cmp.Or(s.Check(), s.checkScript(spec.Script), err); err != nil {
		return nil, nil, err
	}
	reached := p.Folders
	if !p.inCopy() {
		reached = append([]string{p.Workspace}, reached...)
	}
	if p.Found, err = s.survey(reached...); err != nil {
		return nil, nil, err
	}
	if err := s.makeFolders(&p); err != nil {
		return nil, nil, fmt.Errorf("prepare the sandbox: %w", err)
	}
	env, readable, err := s.equip(&p, spec)
	if err != nil {
		removeTree(p.Temp)
		return nil, nil, fmt.Errorf("prepare the sandbox: %w", err)
	}
	if p.Container == nil {
		p.Read, readable = append(p.Read, systemPaths...), slices.Concat(s.toolchains(), readable)
	}
	s.grantReading(&p, readable)
	if spec.Display {
		grantDisplay(&p, env)
	}
	p.moveToCopy(env)
	for _, name := range spec.ReadOnly {
		if filepath.IsLocal(name) {
			p.Frozen = append(p.Frozen, filepath.Join(p.Workspace, name))
		}
	}
	argv := []string{spec.Script}
	if p.Container == nil {
		argv = shellFor(p, env, spec.Script)
		p.preferCopy(env)
	} else {
		env = p.passThroughEngine(env)
	}
	p.Inherited, p.Expendable, p.Locked = len(spec.Files), spec.Expendable, p.Copy.Lock != nil
	if cmd, cleanup, err = p.command(argv, env.list(), s.serversFor(spec), spec.Serve); err == nil {
		cmd.ExtraFiles = append(cmd.ExtraFiles, spec.Files...)
		if p.Locked {
			cmd.ExtraFiles = append(cmd.ExtraFiles, p.Copy.Lock)
		}
	}
	return cmd, cleanup, err
}

// Unconfined prepares the human's own command: their shell and environment. The
// workspace's Python stays off PATH, since a sandboxed command could plant an `ls`
// there. It too leaves no process behind.
func (s *Sandbox) Unconfined(script string) (cmd *osexec.Cmd, cleanup func(), err error) {
	if err := s.checkScript(script); err != nil {
		return nil, nil, err
	}
	p := plan{Workspace: realPath(s.config.Workspace), Cache: realPath(s.config.Cache)}
	env := hostVariables()
	env["TERM"], env["PWD"] = terminalType, p.Workspace
	// The run pane scrolls by itself, and a pager would leave only its last screen to search, copy or attach.
	for _, name := range []string{"PAGER", "GIT_PAGER", "MANPAGER", "GH_PAGER", "SYSTEMD_PAGER", "AWS_PAGER", "BAT_PAGER", "DELTA_PAGER", "PSQL_PAGER"} {
		env[name] = "cat"
	}
	shell, err := osexec.LookPath(cmp.Or(env["SHELL"], "/bin/sh"))
	if err != nil {
		return nil, nil, fmt.Errorf("set SHELL to a shell that exists: %w", err)
	}
	return p.command([]string{shell, "-c", script}, env.list(), &s.servers, nil)
}

func (s *Sandbox) checkScript(script string) error {
	if len(script) > maxScript {
		return errors.New("the command is longer than 128 KB; put it in a file and run that")
	}
	if _, err := os.Stat(s.config.Workspace); err != nil {
		return fmt.Errorf("open the workspace: %w", err)
	}
	return nil
}

// makeFolders gives the plan its cache and its temp folder.
func (s *Sandbox) makeFolders(p *plan) (err error) {
	if s.config.Cache == "" {
		return errors.New("no cache folder is set")
	}
	if err := os.MkdirAll(s.config.Cache, 0o700); err != nil {
		return err
	}
	p.Cache = realPath(s.config.Cache)
	folders := []string{p.tools()}
	for _, path := range p.Hidden {
		// Only what exists can be covered, and a command could make it first.
		if within(path, p.Workspace) && !exists(path) {
			folders = append(folders, path)
		}
	}
	for _, folder := range folders {
		if err := os.MkdirAll(folder, 0o700); err != nil {
			return err
		}
	}
	p.Temp, err = makeTemp()
	return err
}

// grantReading opens paths to the command, and hides what is private within
// them and the system folders.
func (s *Sandbox) grantReading(p *plan, paths []string) {
	home := realPath(homeFolder())
	for _, path := range paths {
		target := realPath(path)
		if !exists(target) || within(home, target) || within(path, p.Workspace) || within(target, p.Workspace) || withinAny(target, p.Hidden) {
			continue
		}
		p.Read = append(p.Read, path)
		mirrorInHome(*p, path)
	}
	if home != "/" && !slices.Contains(systemPaths, home) {
		p.Hidden = append(p.Hidden, home)
	}
	if os.Getuid() == 0 {
		// Root owns these, so dropping its capabilities does not close them.
		p.Hidden = append(p.Hidden, "/etc/shadow", "/etc/shadow-", "/etc/gshadow", "/etc/gshadow-", "/etc/ssh", "/etc/ssl/private")
	}
}
