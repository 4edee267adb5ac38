package sandbox

import (
	"os"
	"slices"
)

// Hiding returns a sandbox like s, whose commands cannot read these paths either.
func (s *Sandbox) Hiding(paths ...string) *Sandbox {
	config := s.config
	config.Hidden = slices.Concat(config.Hidden, paths)
	return New(config)
}

// CopyCache starts a new workspace's cache as a copy of another's, which is quicker than making a Python environment.
func (s *Sandbox) CopyCache(from *Sandbox) error {
	return os.CopyFS(s.config.Cache, os.DirFS(from.config.Cache))
}

// Remove deletes a folder that commands have worked in, with whatever they made read-only.
func Remove(folder string) { removeTree(folder) }

// Apart returns a sandbox like s for another workspace and cache, whose commands see neither of s's own.
func (s *Sandbox) Apart(workspace, cache string) *Sandbox {
	config := s.config
	config.Workspace, config.Cache, config.Hidden = workspace, cache, s.Hidden()
	// The home folder is closed in any case, but for the toolchains in it.
	if own := realPath(s.config.Workspace); !within(realPath(homeFolder()), own) && !within(workspace, own) {
		config.Hidden = append(config.Hidden, own)
	}
	return New(config)
}
