package main

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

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

// lastSession stands for an id wherever one is asked for.
const lastSession = "last"

// teamFlags are those of every command that starts a team.
type teamFlags struct {
	dir, team, model, gates           string
	sandbox, image                    string
	network, allowExposed, draftAhead bool
	grants                            []string
	maxTokens                         int
	maxCost                           float64
	set                               *pflag.FlagSet
}

func addWorkspaceFlag(cmd *cobra.Command, dir *string) {
	cmd.Flags().StringVarP(dir, "workspace", "C", "", "work in `DIR` (default: the current folder)")
}

func (f *teamFlags) addTo(cmd *cobra.Command) {
	f.set = cmd.Flags()
	addWorkspaceFlag(cmd, &f.dir)
	f.set.StringVar(&f.team, "team", team.Default, "a built-in team's `NAME`, or a team file")
	f.set.StringVar(&f.model, "model", "", "the model's `NAME`")
	f.set.StringVar(&f.gates, "gates", string(engine.DefaultMode), "the `MODE` in which handoffs wait for you: every, changes, documents or none")
	f.set.BoolVar(&f.network, "network", false, "let standing rules approve commands that use the network")
	f.set.BoolVar(&f.allowExposed, "allow-exposed", false, "run commands although this machine cannot keep all of the sandbox's promises")
	f.set.StringVar(&f.sandbox, "sandbox", "", "run commands in `ENGINE`: builtin, docker or podman")
	f.set.StringVar(&f.image, "image", "", "the container `IMAGE` for --sandbox docker or podman")
	f.set.BoolVar(&f.draftAhead, "draft-ahead", false, "let the next step draft while you read a gate; a dropped draft still costs tokens")
	f.set.StringArrayVar(&f.grants, "grant", nil, "let this session's commands reach `WHAT`, such as \"port 5432\"; see teamtui grants --help")
	f.set.IntVar(&f.maxTokens, "max-tokens", engine.DefaultMaxTokens, "pause after `N` uncached tokens")
	f.set.Float64Var(&f.maxCost, "max-cost", 0, "pause after spending `USD`")
}

// rules changes only what a flag was given for, so that a resumed session keeps its own.
func (f *teamFlags) rules(rules engine.Rules) (engine.Rules, error) {
	if f.set.Changed("gates") {
		rules.Mode, rules.Always = engine.Mode(strings.ToLower(f.gates)), nil
	}
	if !slices.Contains(engine.Modes, rules.Mode) {
		return rules, locale.Errorf("--gates %s is unknown; use every, changes, documents or none", f.gates)
	}
	if f.set.Changed("network") {
		rules.Network = f.network
	}
	if f.set.Changed("allow-exposed") {
		rules.AllowExposed = f.allowExposed
	}
	if f.set.Changed("draft-ahead") {
		rules.DraftAhead = f.draftAhead
	}
	if f.maxTokens <= 0 || f.set.Changed("max-cost") && (!(f.maxCost > 0) || math.IsInf(f.maxCost, 0)) {
		return rules, locale.Errorf("--max-tokens and --max-cost take a number above 0")
	}
	if f.set.Changed("max-tokens") {
		rules.MaxTokens = f.maxTokens
	}
	rules.MaxCost = cmp.Or(f.maxCost, rules.MaxCost)
	for _, text := range f.grants {
		g, err := grant.Parse(text)
		if err != nil {
			return rules, err
		}
		if !slices.Contains(rules.Grants, g) {
			rules.Grants, rules.Network = append(slices.Clip(rules.Grants), g), rules.Network || g.Kind == grant.Network
		}
	}
	return rules, nil
}

// chooseSandbox lays a resumed session's container over the settings, and the flags over both.
func (f *teamFlags) chooseSandbox(s *settings.Settings, earlier agents.Container) {
	s.Sandbox = cmp.Or(strings.ToLower(strings.TrimSpace(f.sandbox)), earlier.Engine, s.Sandbox)
	s.SandboxImage = cmp.Or(strings.TrimSpace(f.image), earlier.Image, s.SandboxImage)
}

// checkSandbox refuses a container that cannot run, before a model is paid for anything.
func (f *teamFlags) checkSandbox(box *sandbox.Sandbox) error {
	if f.image != "" && box.Engine() == "" {
		return locale.Errorf("--image needs a container; add --sandbox docker or --sandbox podman")
	}
	return box.Check()
}

// plan is everything that was checked before a session opens.
type plan struct {
	flags     *teamFlags
	model     string
	resume    string           // a session's id, or "" for a new one
	container agents.Container // that session's
	team      *team.Team
	settings  settings.Settings
	workspace *workspace.Workspace
}

func newPlan(flags *teamFlags, resume string) (*plan, error) {
	p := &plan{flags: flags, model: flags.model}
	dirs, err := settings.Locate()
	if err != nil {
		return nil, err
	}
	if _, err := flags.rules(engine.Rules{Mode: engine.DefaultMode}); err != nil {
		return nil, err
	}
	dir := cmp.Or(flags.dir, ".")
	if resume == "" {
		p.team, err = team.Load(flags.team, team.FoldersOf(dirs.Config, dir))
	} else {
		var summary session.Summary
		summary, err = locateSession(agents.Sessions(dirs), resume, flags.dir)
		p.resume, p.model, dir = summary.ID, cmp.Or(p.model, summary.Model), summary.Workspace
		if err == nil {
			p.container, err = agents.ContainerOf(dirs, summary.ID)
		}
	}
	if err != nil {
		return nil, err
	}
	if p.workspace, err = workspace.Open(dir, dirs.Config, dirs.Data, dirs.Cache); err != nil {
		return nil, err
	}
	return p, p.loadSettings()
}

func (p *plan) loadSettings() (err error) {
	p.settings, err = loadSettings(p.workspace.Dir(), p.model)
	p.flags.chooseSandbox(&p.settings, p.container)
	return err
}

// loadSettings also switches to the settings' language, in which any fault of theirs is then explained.
func loadSettings(dir, model string) (settings.Settings, error) {
	s, err := settings.Load(dir, model)
	if refusal := locale.Use(s.Language); refusal != nil {
		err = errors.Join(err, fmt.Errorf("%s: language: %w", s.Dirs.ConfigFile(), refusal))
	}
	return s, err
}

func findSession(store session.Store, name, here string) (session.Summary, error) {
	if name == lastSession {
		return store.Last(workspace.RealPath(here))
	}
	return store.Find(name)
}

// refuseStranger keeps "last" from reaching into another project when something would be changed for good.
func refuseStranger(name string, summary session.Summary, here string) error {
	if here = workspace.RealPath(here); name == lastSession && summary.Workspace != here {
		return locale.Errorf("%s has no session; name one by its id, which `teamtui sessions` lists", here)
	}
	return nil
}

// locateSession finds a session and its workspace. -C names another folder only for a project that has moved.
func locateSession(store session.Store, name, dirFlag string) (session.Summary, error) {
	here := workspace.RealPath(cmp.Or(dirFlag, "."))
	summary, err := findSession(store, name, here)
	if err != nil {
		return summary, err
	}
	_, statErr := os.Stat(summary.Workspace)
	missing := errors.Is(statErr, fs.ErrNotExist)
	switch {
	case summary.Workspace == "": // damaged, as opening it will say
		summary.Workspace = here
	case missing && dirFlag == "":
		return summary, locale.Errorf("the workspace of session %s, %s, is gone; if it has moved, name its place with -C", summary.ID, summary.Workspace)
	case missing:
		summary.Workspace = here
	case dirFlag != "" && here != summary.Workspace:
		return summary, locale.Errorf("session %s works in %s, not in %s; leave out -C", summary.ID, summary.Workspace, here)
	}
	return summary, nil
}

func (p *plan) open() (*agents.Runner, error) {
	if err := p.flags.checkSandbox(agents.NewSandbox(p.settings, p.workspace.Dir())); err != nil {
		if p.container.Engine != "" && p.flags.sandbox == "" {
			err = locale.Errorf("session %s runs in a container, which only --sandbox builtin leaves: %w", p.resume, err)
		}
		return nil, err
	}
	runner, err := p.startOrResume()
	if err != nil || p.resume == "" {
		return runner, err
	}
	if err := runner.KeepContainer(); err != nil {
		return nil, errors.Join(err, runner.Close())
	}
	return runner, nil
}

func (p *plan) startOrResume() (*agents.Runner, error) {
	kept, err := p.settings.CurrentGrants()
	if err != nil {
		return nil, err
	}
	amend := func(rules engine.Rules) engine.Rules {
		rules.NetworkGranted = slices.Contains(kept, grant.Grant{Kind: grant.Network})
		rules, _ = p.flags.rules(rules) // newPlan has checked the flags
		return rules
	}
	if p.resume != "" {
		return agents.Resume(p.settings, p.workspace, p.resume, amend)
	}
	rules := engine.Rules{Mode: engine.DefaultMode, MaxTokens: p.settings.MaxTokens, MaxCost: p.settings.MaxCost, DraftAhead: p.settings.DraftAhead}
	return agents.Start(p.settings, p.workspace, p.team, amend(rules)), nil
}
