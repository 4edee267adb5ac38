package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	osexec "os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/agents/world/builtin"
	"teamtui/agents/world/puppet"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
	"teamtui/internal/demo"
	"teamtui/internal/locale"
	"teamtui/internal/scripted"
	"teamtui/internal/settings"
	"teamtui/ui"
	"teamtui/ui/headless"
)

// Slow enough to watch, and quick enough not to wait for.
const (
	demoTokensPerSecond = 250
	moveTokensPerSecond = 60 // a move is short, and must be read before the next
)

// demoShow is what one demo plays.
type demoShow struct {
	team    *team.Team
	request string
	pace    int // tokens a second, when it is watched
	serve   func(pace int) (*scripted.Server, error)
}

const debateTeam = "debate"

func demoNames() []string { return append([]string{team.Default, debateTeam}, team.BuiltInWorlds...) }

func demoOf(name string) (demoShow, error) {
	names := demoNames()
	if name = strings.ToLower(name); !slices.Contains(names, name) {
		return demoShow{}, locale.Errorf("there is no demo %q; there is %s", name, strings.Join(names, ", "))
	}
	t, err := team.Load(name, team.Folders{})
	serve := func(pace int) (*scripted.Server, error) { return scripted.Start(demo.Script(), pace) }
	switch player := builtin.Named(name).Player; {
	case player != nil:
		serve = func(pace int) (*scripted.Server, error) { return puppet.Serve(player, pace) }
		return demoShow{t, locale.T("Play."), moveTokensPerSecond, serve}, err
	case name == debateTeam:
		return demoShow{t, locale.T(demo.Motion), moveTokensPerSecond, serve}, err
	}
	return demoShow{t, locale.T(demo.Request), demoTokensPerSecond, serve}, err
}

func demoCommand() *cobra.Command {
	var flags teamFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use: "demo [NAME]", Short: "Play a scripted model through the real engine and sandbox; needs no key", Args: cobra.MaximumNArgs(1),
		Example: "  teamtui demo\n  teamtui demo werewolf --seat player3", ValidArgs: demoNames(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.set.Changed("workspace") || flags.set.Changed("team") || flags.set.Changed("model") {
				report(locale.Errorf("the demo brings its own folder, team and model, so -C, --team and --model do nothing here"))
			}
			return playDemo(cmd.Context(), &flags, append(args, team.Default)[0], asJSON)
		},
	}
	flags.addTo(cmd)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// playDemo leaves nothing behind: the workspace and the session live in one temp folder.
func playDemo(ctx context.Context, flags *teamFlags, name string, asJSON bool) error {
	watched, mode := hasScreen() && !asJSON, engine.NoGates
	if watched {
		mode = engine.DefaultMode
	}
	play, err := demoOf(name)
	if err != nil {
		return err
	}
	rules, err := flags.rules(engine.Rules{Mode: mode})
	if err := cmp.Or(err, flags.checkSeat(play.team)); err != nil {
		return err
	}
	if !watched {
		play.pace = 0
	}
	server, err := play.serve(play.pace)
	if err != nil {
		return err
	}
	defer server.Close()
	folder, err := os.MkdirTemp("", "teamtui-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	session, err := startDemo(flags, play.team, folder, server.URL(), rules)
	if err != nil {
		return err
	}
	if watched {
		defer fmt.Println(locale.T("That was a script. For real work, run `teamtui` in a project folder."))
		return show(ctx, ui.Options{Session: session, Request: play.request, Label: demo.Label})
	}
	var decisions io.Reader = strings.NewReader("")
	if asJSON || rules.Mode != engine.NoGates || play.team.Name != team.Default { // a seat, or an install, waits in any mode
		decisions = os.Stdin
	}
	printer := headless.Printer{Out: os.Stdout, JSON: asJSON, Demo: true}
	printer.Note(locale.F("This is the %s. The replies are fixed; all else is real.", locale.T(demo.Label)))
	return follow(ctx, session, app.Say{Text: play.request}, headless.Options{Printer: printer, Decisions: decisions})
}

func startDemo(flags *teamFlags, t *team.Team, folder, address string, rules engine.Rules) (*app.Session, error) {
	w, err := workspace.Open(filepath.Join(folder, "snake"))
	if err != nil {
		return nil, err
	}
	// Only the user's preferences and secrets matter here, so broken settings do not stop the demo.
	user, _ := loadSettings(w.Dir(), "")
	home := filepath.Join(folder, "teamtui")
	s := settings.Settings{
		Dirs: settings.Dirs{Config: home, Data: home, Cache: filepath.Join(home, "cache")}, Workspace: w.Dir(),
		Endpoint:    settings.Endpoint{BaseURL: address, Model: "scripted"},
		Preferences: user.Preferences, Secrets: user.Secrets, CommandTimeout: cmp.Or(user.CommandTimeout, time.Minute),
	}
	if install := builtin.Named(t.Name).Install; install != nil && user.Dirs.Cache != "" {
		if missing, err := install(user.Dirs); err == nil && missing.Script == "" { // what the user has installed serves the demo too
			s.Dirs.Cache = user.Dirs.Cache
		}
	}
	options := app.Options{Settings: s, Workspace: w, Team: t, Rules: func(engine.Rules) engine.Rules { return rules }}
	options.Engine, options.Image = flags.container()
	session, err := app.Open(options)
	if err != nil || t.Name != team.Default {
		return session, err
	}
	if err := needPython(session.Settings()); err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return session, nil
}

func needPython(s settings.Settings) error {
	box := app.NewSandbox(s, s.Workspace)
	if box.Engine() == "" {
		if _, err := osexec.LookPath("python3"); err != nil {
			return locale.Errorf("the demo really runs its tests, and they need python3; install it and try again")
		}
		return nil
	}
	cmd, cleanup, err := box.Command(sandbox.Spec{Script: "command -v python3"})
	if err != nil {
		return err
	}
	defer cleanup()
	if cmd.Run() != nil {
		return locale.Errorf("the demo really runs its tests, and they need python3; name an --image that has it")
	}
	return nil
}
