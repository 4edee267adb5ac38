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
	"strings"
	"time"

	"github.com/spf13/cobra"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/team"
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
const demoTokensPerSecond = 250

func demoCommand() *cobra.Command {
	var flags teamFlags
	var asJSON bool
	cmd := &cobra.Command{
		Use: "demo", Short: "Play a scripted model through the real engine and sandbox; needs no key", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if flags.set.Changed("workspace") || flags.set.Changed("team") || flags.set.Changed("model") {
				report(locale.Errorf("the demo brings its own folder, team and model, so -C, --team and --model do nothing here"))
			}
			return playDemo(cmd.Context(), &flags, asJSON)
		},
	}
	flags.addTo(cmd)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// playDemo leaves nothing behind: the workspace and the session live in one temp folder.
func playDemo(ctx context.Context, flags *teamFlags, asJSON bool) error {
	watched, mode, pace := hasScreen() && !asJSON, engine.NoGates, 0
	if watched {
		mode, pace = engine.DefaultMode, demoTokensPerSecond
	}
	rules, err := flags.rules(engine.Rules{Mode: mode})
	if err != nil {
		return err
	}
	server, err := scripted.Start(demo.Script(), pace)
	if err != nil {
		return err
	}
	defer server.Close()
	folder, err := os.MkdirTemp("", "teamtui-demo-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(folder)
	session, err := startDemo(flags, folder, server.URL(), rules)
	if err != nil {
		return err
	}
	if watched {
		defer fmt.Println(locale.T("That was a script. For real work, run `teamtui` in a project folder."))
		return show(ctx, ui.Options{Session: session, Request: locale.T(demo.Request), Label: demo.Label})
	}
	var decisions io.Reader = strings.NewReader("")
	if asJSON || rules.Mode != engine.NoGates {
		decisions = os.Stdin
	}
	printer := headless.Printer{Out: os.Stdout, JSON: asJSON, Demo: true}
	printer.Note(locale.F("This is the %s. The replies are fixed; the engine, the sandbox and the tests are real.", locale.T(demo.Label)))
	return follow(ctx, session, app.Say{Text: locale.T(demo.Request)}, headless.Options{Printer: printer, Decisions: decisions})
}

func startDemo(flags *teamFlags, folder, address string, rules engine.Rules) (*app.Session, error) {
	w, err := workspace.Open(filepath.Join(folder, "snake"))
	if err != nil {
		return nil, err
	}
	t, err := team.Load(team.Default, team.Folders{})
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
	options := app.Options{Settings: s, Workspace: w, Team: t, Rules: func(engine.Rules) engine.Rules { return rules }}
	options.Engine, options.Image = flags.container()
	session, err := app.Open(options)
	if err != nil {
		return nil, err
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
