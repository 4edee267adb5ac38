package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/exec/grant"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/session"
)

// teamFlags are those of every command that starts a team.
type teamFlags struct {
	dir, team, model, gates           string
	sandbox, image, seat              string
	seed                              int64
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
	f.set.Int64Var(&f.seed, "seed", 0, "give a world the seed `N`, in place of a random one")
	f.set.StringVar(&f.seat, "seat", "", "take the seat `NAME` in a world")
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
	if f.set.Changed("seed") {
		rules.Seed = &f.seed
	}
	if f.set.Changed("seat") {
		rules.Seat = strings.TrimLeft(strings.TrimSpace(f.seat), "@")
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

// prepare checks the flags, and finds the session that they name.
func (f *teamFlags) prepare(resume string) (app.Options, error) {
	if _, err := f.rules(engine.Rules{Mode: engine.DefaultMode}); err != nil {
		return app.Options{}, err
	}
	options, err := app.Prepare(app.Target{Dir: f.dir, Team: f.team, Model: f.model, Resume: resume})
	if options.Workspace == nil { // it did not get as far as the settings
		return options, err
	}
	options.Engine, options.Image = f.container()
	options.Rules = func(rules engine.Rules) engine.Rules {
		rules, _ = f.rules(rules) // checked above
		return rules
	}
	return options, errors.Join(err, useLanguage(options.Settings), f.checkSeat(options.Team))
}

// checkSeat leaves to the world the seats that it names, and those of a resumed session.
func (f *teamFlags) checkSeat(t *team.Team) error {
	if t == nil || f.seat == "" {
		return nil
	}
	rules, _ := f.rules(engine.Rules{Mode: engine.DefaultMode})
	if seats := t.StepOfKind(team.World).Seats.Names(); rules.Seat != "" && len(seats) > 0 && world.SeatNamed(seats, rules.Seat) == "" {
		return locale.Errorf("there is no seat %s; take one of %s", f.seat, strings.Join(seats, ", "))
	}
	return needWorld(t)
}

func (f *teamFlags) container() (name, image string) {
	return strings.ToLower(strings.TrimSpace(f.sandbox)), strings.TrimSpace(f.image)
}

// loadSettings also switches to the settings' language, in which any fault of theirs is then explained.
func loadSettings(dir, model string) (settings.Settings, error) {
	s, err := settings.Load(dir, model)
	return s, errors.Join(err, useLanguage(s))
}

func useLanguage(s settings.Settings) error {
	if err := locale.Use(s.Language); err != nil {
		return fmt.Errorf("%s: language: %w", s.Dirs.ConfigFile(), err)
	}
	return nil
}

// refuseOtherProject keeps "last" from reaching into another project when something would be changed for good.
func refuseOtherProject(name string, summary session.Summary, here string) error {
	here = workspace.RealPath(here)
	if name == app.Last && summary.Workspace != here {
		return locale.Errorf("%s has no session; name one by its id, which `teamtui sessions` lists", here)
	}
	return nil
}
