package main

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/exec/workspace"
	"teamtui/internal/settings"
	"teamtui/session"
)

// lastSession stands for an id wherever one is asked for.
const lastSession = "last"

// teamFlags are those of every command that starts a team.
type teamFlags struct {
	dir, team, model, gates string
	network, allowExposed   bool
	set                     *pflag.FlagSet
}

func (f *teamFlags) addTo(cmd *cobra.Command) {
	f.set = cmd.Flags()
	f.set.StringVarP(&f.dir, "workspace", "C", "", "work in `DIR`, made if missing (default: the current folder)")
	f.set.StringVar(&f.team, "team", team.Default, "a built-in team's `NAME`, or a team file")
	f.set.StringVar(&f.model, "model", "", "the model's `NAME`")
	f.set.StringVar(&f.gates, "gates", string(engine.EveryGate), "the `MODE` in which handoffs wait for you: every, documents or none")
	f.set.BoolVar(&f.network, "network", false, "let standing rules approve commands that use the network")
	f.set.BoolVar(&f.allowExposed, "allow-exposed", false, "run commands although this machine cannot keep all of the sandbox's promises")
}

// rules changes only what a flag was given for, so that a resumed session keeps its own.
func (f *teamFlags) rules(rules engine.Rules) (engine.Rules, error) {
	if f.set.Changed("gates") {
		rules.Mode, rules.Always = engine.Mode(strings.ToLower(f.gates)), nil
	}
	if !slices.Contains(engine.Modes, rules.Mode) {
		return rules, fmt.Errorf("--gates %s is unknown; use every, documents or none", f.gates)
	}
	if f.set.Changed("network") {
		rules.Network = f.network
	}
	if f.set.Changed("allow-exposed") {
		rules.AllowExposed = f.allowExposed
	}
	return rules, nil
}

// plan is everything that was checked before a session opens.
type plan struct {
	flags     *teamFlags
	resume    string // a session's id, or "" for a new one
	team      *team.Team
	rules     engine.Rules
	settings  settings.Settings
	workspace *workspace.Workspace
}

func newPlan(flags *teamFlags, resume string) (*plan, error) {
	p := &plan{flags: flags}
	dirs, err := settings.Locate()
	if err != nil {
		return nil, err
	}
	if p.rules, err = flags.rules(engine.Rules{Mode: engine.EveryGate}); err != nil {
		return nil, err
	}
	dir := cmp.Or(flags.dir, ".")
	if resume == "" {
		p.team, err = team.Load(flags.team)
	} else {
		p.resume, dir, err = locateSession(agents.Sessions(dirs), resume, flags.dir)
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
	p.settings, err = settings.Load(p.workspace.Dir(), p.flags.model)
	return err
}

// locateSession finds a session and its workspace. -C names another folder only for a project that has moved.
func locateSession(store session.Store, name, dirFlag string) (id, dir string, err error) {
	var summary session.Summary
	here := workspace.RealPath(cmp.Or(dirFlag, "."))
	if name == lastSession {
		summary, err = store.Last(here)
	} else {
		summary, err = store.Find(name)
	}
	if err != nil {
		return "", "", err
	}
	_, missing := os.Stat(summary.Workspace)
	switch {
	case missing != nil && dirFlag == "":
		return "", "", fmt.Errorf("the workspace of session %s, %s, is gone; if it has moved, name its place with -C", summary.ID, summary.Workspace)
	case missing != nil:
		return summary.ID, here, nil
	case dirFlag != "" && here != summary.Workspace:
		return "", "", fmt.Errorf("session %s works in %s, not in %s; leave out -C", summary.ID, summary.Workspace, here)
	}
	return summary.ID, summary.Workspace, nil
}

func (p *plan) open() (*agents.Runner, error) {
	if p.resume == "" {
		return agents.Start(p.settings, p.workspace, p.team, p.rules), nil
	}
	return agents.Resume(p.settings, p.workspace, p.resume, func(stored engine.Rules) engine.Rules {
		rules, _ := p.flags.rules(stored) // newPlan has checked the flags
		return rules
	})
}
