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
