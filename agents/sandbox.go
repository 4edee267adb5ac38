package agents

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"teamtui/agents/engine"
	"teamtui/exec/sandbox"
	"teamtui/internal/atomicfile"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// NewSandbox is the sandbox in which a workspace's commands run.
func NewSandbox(s settings.Settings, dir string) *sandbox.Sandbox {
	return sandbox.New(sandbox.Config{
		Workspace: dir, Cache: ownFolder(s.Dirs.Cache, "workspaces", dir),
		Hidden: []string{s.Dirs.Config, s.Dirs.Data, s.Dirs.Cache}, Secrets: s.Secrets,
		Engine: s.Sandbox, Image: s.SandboxImage,
	})
}

// SandboxEngine names the container engine of the session's commands, or is "". It never waits.
func (r *Runner) SandboxEngine() string { return r.sandbox.Engine() }

// Container is the engine and image in which a session runs its commands. The zero value is none.
type Container struct {
	Engine string `json:"engine"`
	Image  string `json:"image"`
}

// containerFile is outside the log, so that no rewind takes a session out of its container.
func containerFile(dirs settings.Dirs, session string) string {
	return filepath.Join(dirs.Data, "containers", session+".json")
}

// ContainerOf returns the container in which a stored session last ran.
func ContainerOf(dirs settings.Dirs, session string) (c Container, err error) {
	data, err := os.ReadFile(containerFile(dirs, session))
	if errors.Is(err, fs.ErrNotExist) {
		return c, nil
	} else if err == nil {
		err = json.Unmarshal(data, &c)
	}
	if err != nil {
		return c, locale.Errorf("cannot tell in which container session %s ran; remove %s, and name one with --sandbox and --image: %w", session, containerFile(dirs, session), err)
	}
	return c, nil
}

// KeepContainer notes the session's container, or that it has none, for ContainerOf.
func (r *Runner) KeepContainer() error {
	file := containerFile(r.settings.Dirs, r.ID())
	if r.SandboxEngine() == "" {
		return os.RemoveAll(file)
	}
	data, err := json.Marshal(Container{r.SandboxEngine(), r.settings.SandboxImage})
	if err := errors.Join(err, atomicfile.Write(file, data, atomicfile.Options{})); err != nil {
		return locale.Errorf("save the session's container: %w", err)
	}
	return nil
}

// save notes a new session's container before its first events, so that none is stored without it.
func (r *Runner) save(state *engine.State) error {
	if !r.Stored() {
		if err := r.KeepContainer(); err != nil {
			return err
		}
	}
	return appendTo(r.log, state, r.unsaved)
}
