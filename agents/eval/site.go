package eval

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"time"

	"teamtui/agents/app"
	"teamtui/exec/sandbox"
	"teamtui/exec/terminal"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
)

// site is where one attempt takes place.
type site struct {
	settings  settings.Settings
	workspace *workspace.Workspace
	sandbox   *sandbox.Sandbox
	hidden    []string // from commands
	network   bool
}

func (e *Eval) newSite(folder string, hidden ...string) (*site, error) {
	w, err := workspace.Open(filepath.Join(folder, "workspace"))
	if err != nil {
		return nil, err
	}
	s, own := e.Settings.Apart(filepath.Join(folder, "home"), w.Dir()), e.Settings.Dirs
	hidden = append([]string{e.Source, e.Keep, own.Config, own.Data, own.Cache}, hidden...)
	box := app.NewSandbox(s, w.Dir()).Hiding(hidden...)
	return &site{settings: s, workspace: w, sandbox: box, hidden: hidden, network: e.Network}, nil
}

// place writes files over whatever is in their way, links included.
func (s *site) place(files []File) error {
	root, err := os.OpenRoot(s.workspace.Dir())
	if err != nil {
		return err
	}
	defer root.Close()
	for _, file := range files {
		parts := strings.Split(file.Path, "/")
		for i := range len(parts) - 1 {
			folder := path.Join(parts[:i+1]...)
			if info, err := root.Lstat(folder); err == nil && !info.IsDir() {
				_ = root.Remove(folder) // MkdirAll reports what is still in the way
			}
		}
		if err := errors.Join(root.MkdirAll(path.Dir(file.Path), 0o755), root.RemoveAll(file.Path), root.WriteFile(file.Path, file.Content, file.Mode)); err != nil {
			return fmt.Errorf("write %s: %w", file.Path, err)
		}
	}
	return nil
}

// run gives a command no input, so that one that asks for some fails at once.
func (s *site) run(ctx context.Context, script string, timeout time.Duration) (terminal.Result, error) {
	return s.runSpec(ctx, sandbox.Spec{Script: script}, timeout)
}

func (s *site) runSpec(ctx context.Context, spec sandbox.Spec, timeout time.Duration) (terminal.Result, error) {
	spec.Script, spec.Network = "exec </dev/null\n"+spec.Script, s.network
	cmd, cleanup, err := s.sandbox.Command(spec)
	if err != nil {
		return terminal.Result{}, err
	}
	defer cleanup()
	t, err := terminal.Start(cmd, terminal.Options{Timeout: timeout, Start: sandbox.Start})
	if err != nil {
		return terminal.Result{}, err
	}
	defer context.AfterFunc(ctx, t.Stop)()
	result := t.Wait()
	return result, ctx.Err()
}
