package agents

import (
	"teamtui/exec/sandbox"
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
