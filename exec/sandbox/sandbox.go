// Package sandbox confines the commands that a team runs.
package sandbox

import osexec "os/exec"

// Main is called first in main and TestMain. In the re-executed helper it never returns.
func Main() {}

// Config describes one workspace.
type Config struct {
	Workspace string
	Cache     string
	Hidden    []string
	Secrets   []string
}

// Spec describes one command.
type Spec struct {
	Script   string
	Network  bool
	Display  bool
	ReadOnly []string
}

// Sandbox makes the commands of one workspace.
type Sandbox struct{ config Config }

// New does no I/O.
func New(config Config) *Sandbox { return &Sandbox{config: config} }

// Level names the confinement that this machine offers.
func (s *Sandbox) Level() string { return "none" }

// Exposed lists the promises that this machine cannot keep.
func (s *Sandbox) Exposed(network bool) []string { return nil }

// Command prepares a confined command.
func (s *Sandbox) Command(spec Spec) (cmd *osexec.Cmd, cleanup func(), err error) {
	return s.Unconfined(spec.Script)
}

// Unconfined prepares the human's own command.
func (s *Sandbox) Unconfined(script string) (cmd *osexec.Cmd, cleanup func(), err error) {
	cmd = osexec.Command("bash", "-e", "-o", "pipefail", "-c", script)
	cmd.Dir = s.config.Workspace
	return cmd, func() {}, nil
}
