// Package copies gives each command a private view of the workspace.
package copies

import (
	"context"
	"errors"

	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
)

// Config describes the copies of one session.
type Config struct {
	Workspace *workspace.Workspace
	Sandbox   *sandbox.Sandbox
	Dir       string // this workspace's folder for copies, in teamtui's cache
	Session   string
}

// Options describes what one command finds in a copy, and what becomes of its writes.
type Options struct {
	Layer   []workspace.Change
	Scratch bool
	Keeps   bool
	Lasting bool
	Lent    []string
	Inline  int
}

// Result is what a command wrote.
type Result struct {
	Changes []workspace.Change
	Left    []string
	Touched []string
	Altered []string
}

// Store holds the copies of one session.
type Store struct{ config Config }

// Visit is one command's use of a copy.
type Visit struct{}

// New does no I/O.
func New(config Config) *Store { return &Store{config} }

// Enter readies the named copy for one command.
func (s *Store) Enter(context.Context, string, Options) (*Visit, error) {
	return nil, errors.ErrUnsupported
}

// Read returns a text file that commands left behind in a copy.
func (s *Store) Read(name, path string) (text string, found bool, err error) { return "", false, nil }

// Leftovers returns what was left behind in a copy, as changes to the workspace.
func (s *Store) Leftovers(name string) ([]workspace.Change, error) { return nil, nil }

// KeepOnly removes the session's other copies, but none in use.
func (s *Store) KeepOnly(names []string) {}

// Close lets go of the copies.
func (s *Store) Close() {}

// RemoveSession removes a session's copies.
func RemoveSession(dir, session string) error { return nil }

// Confine makes a command run in the copy.
func (v *Visit) Confine(*sandbox.Spec) {}

// Dir is where teamtui itself may write into a Lasting copy.
func (v *Visit) Dir() string { return "" }

// Follow takes over what has changed in the workspace.
func (v *Visit) Follow() error { return nil }

// Collect returns what was written.
func (v *Visit) Collect() (Result, error) { return Result{}, nil }

// KeepDependencies puts the changes to dependency folders in the real place.
func (v *Visit) KeepDependencies() error { return nil }

// Close ends the visit.
func (v *Visit) Close() {}
