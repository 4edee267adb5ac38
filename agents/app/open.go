package app

import (
	"cmp"
	"errors"
	"slices"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/exec/grant"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/session"
)

// Options say which session Open opens, and how it runs.
type Options struct {
	Settings  settings.Settings
	Workspace *workspace.Workspace
	Team      *team.Team // of a new session
	Resume    string     // the id of a stored session, or "" for a new one

	// Rules, if not nil, changes the standing rules before any work starts:
	// those of the settings for a new session, and its own for a resumed one.
	Rules func(engine.Rules) engine.Rules
	// Engine and Image choose a container, over the settings and over the one in which a resumed session last ran.
	Engine, Image string
	// Hidden are paths that commands must not see, besides teamtui's own folders.
	Hidden []string
}

// Target is a session as the user names it. Every field may be empty.
type Target struct {
	Dir    string // by default the current folder, or the workspace of a resumed session
	Team   string // a name or a file
	Model  string
	Resume string // an id, the start of one, or Last
}

// Prepare finds a target's team or stored session, its workspace and the user's settings.
// If only the settings are at fault, the options come with the error.
func Prepare(target Target) (Options, error) {
	dirs, err := settings.Locate()
	if err != nil {
		return Options{}, err
	}
	var o Options
	dir, model := cmp.Or(target.Dir, "."), target.Model
	if target.Resume == "" {
		o.Team, err = team.Load(cmp.Or(target.Team, team.Default), team.FoldersOf(dirs.Config, dir))
	} else {
		var summary session.Summary
		summary, err = CatalogueOf(dirs).Locate(target.Resume, target.Dir)
		o.Resume, dir, model = summary.ID, summary.Workspace, cmp.Or(model, summary.Model)
	}
	if err != nil {
		return Options{}, err
	}
	if o.Workspace, err = workspace.Open(dir, dirs.Config, dirs.Data, dirs.Cache); err != nil {
		return Options{}, err
	}
	o.Settings, err = settings.Load(o.Workspace.Dir(), model)
	return o, err
}

// Open starts a session, which is stored once it has a request, or resumes one where it stood.
// It refuses a container that cannot run, before a model is paid for anything. The caller closes the session.
func Open(o Options) (*Session, error) {
	s, box, err := o.chooseSandbox()
	if err != nil {
		return nil, err
	}
	granted, err := s.CurrentGrants()
	if err != nil {
		return nil, err
	}
	amend := func(rules engine.Rules) engine.Rules {
		rules.NetworkGranted = slices.Contains(granted, grant.Grant{Kind: grant.Network})
		if o.Rules == nil {
			return rules
		}
		return o.Rules(rules)
	}
	if o.Resume == "" {
		rules := engine.Rules{Mode: engine.DefaultMode, MaxTokens: s.MaxTokens, MaxCost: s.MaxCost, DraftAhead: s.DraftAhead}
		return newSession(agents.Start(s, o.Workspace, box, o.Team, amend(rules))), nil
	}
	runner, err := agents.Resume(s, o.Workspace, box, o.Resume, amend)
	if err != nil {
		return nil, err
	}
	if err := runner.KeepContainer(); err != nil {
		return nil, errors.Join(err, runner.Close())
	}
	return newSession(runner), nil
}

// After gives the options of a fresh session that follows one which these opened. It keeps the team, the sandbox and the gate mode.
func (o Options) After(last *Session) Options {
	state, amend := last.State(), o.Rules
	o.Resume, o.Team = "", state.Team.WithoutTasks("")
	if o.Engine, o.Image = cmp.Or(last.SandboxEngine(), sandbox.Builtin), ""; o.Engine != sandbox.Builtin {
		o.Image = last.Settings().SandboxImage
	}
	if now, err := settings.Load(o.Workspace.Dir(), ""); err == nil { // for a theme that was chosen meanwhile
		o.Settings.Theme = now.Theme
	}
	o.Rules = func(rules engine.Rules) engine.Rules {
		if amend != nil {
			rules = amend(rules)
		}
		rules.Mode = state.Rules.Mode
		return rules
	}
	return o
}

func newSession(runner *agents.Runner) *Session {
	return &Session{View: runner, Lookups: runner, runner: runner}
}

// chooseSandbox returns a sandbox that works, and the settings that name it.
func (o Options) chooseSandbox() (s settings.Settings, box *sandbox.Sandbox, err error) {
	s = o.Settings
	var earlier agents.Container
	if o.Resume != "" {
		if earlier, err = agents.ContainerOf(s.Dirs, o.Resume); err != nil {
			return s, nil, err
		}
	}
	s.Sandbox = cmp.Or(o.Engine, earlier.Engine, s.Sandbox)
	s.SandboxImage = cmp.Or(o.Image, earlier.Image, s.SandboxImage)
	box = NewSandbox(s, o.Workspace.Dir()).Hiding(o.Hidden...)
	if o.Image != "" && box.Engine() == "" {
		return s, nil, locale.Errorf("--image needs a container; add --sandbox docker or --sandbox podman")
	}
	err = box.Check()
	if err != nil && earlier.Engine != "" && o.Engine == "" {
		err = locale.Errorf("session %s runs in a container, which only --sandbox builtin leaves: %w", o.Resume, err)
	}
	return s, box, err
}

// NewSandbox is the sandbox in which a workspace's commands run, for running one outside a session.
func NewSandbox(s settings.Settings, dir string) *sandbox.Sandbox { return agents.NewSandbox(s, dir) }
