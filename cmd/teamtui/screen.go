package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"mvdan.cc/sh/v3/syntax"

	"teamtui/agents/app"
	"teamtui/agents/team"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui"
	"teamtui/ui/headless"
	"teamtui/ui/picker"
	"teamtui/ui/setup"
)

var errNoScreen = locale.Errorf("this needs a terminal; without one, use `teamtui run`")

func hasScreen() bool { return term.IsTerminal(os.Stdin.Fd()) && term.IsTerminal(os.Stdout.Fd()) }

func onScreen(ctx context.Context, flags *teamFlags, resume, request string) error {
	return onScreenAfter(ctx, flags, resume, request, nil)
}

// onScreenAfter opens no screen if the first decision, which may be nil, is refused.
func onScreenAfter(ctx context.Context, flags *teamFlags, resume, request string, first app.Decision) error {
	options, err := flags.prepare(resume)
	if err != nil {
		return err
	}
	if !hasScreen() {
		return errNoScreen
	}
	if err := ui.CheckPreferences(options.Settings); err != nil {
		return err
	}
	for options.Settings.Ready() != nil {
		choice, err := setup.Run(ctx, options.Settings)
		if err != nil || choice == setup.Quit {
			return err
		}
		if choice == setup.PlayDemo {
			return playDemo(ctx, flags, team.Default, false)
		}
		if options, err = flags.prepare(resume); err != nil {
			return err
		}
	}
	session, err := app.Open(options)
	if err != nil {
		return err
	}
	if first != nil {
		if err := session.Decide(ctx, first); err != nil {
			return cmp.Or(session.Close(), err)
		}
	}
	return showEach(ctx, options, ui.Options{Session: session, Request: request})
}

// showEach shows a session, and then each that the human starts with /new.
func showEach(ctx context.Context, options app.Options, screen ui.Options) error {
	for {
		var next *ui.Options
		session := screen.Session
		screen.New = func(request string) { next = &ui.Options{Request: request} }
		screen.Resume = locale.F("If you had sent a request, go on with: teamtui resume %s", session.ID())
		err := show(ctx, screen)
		if command := startCommand(session); command != "" {
			fmt.Println(locale.F("Start what was built with: %s", visible.Text(command)))
		}
		if session.Stored() {
			fmt.Println(locale.F("Saved. Go on with: teamtui resume %s", session.ID()))
		}
		if err != nil || next == nil || ctx.Err() != nil {
			return err
		}
		if screen = *next; session.Stored() {
			screen.Note = locale.F("The last session is saved: teamtui resume %s", session.ID())
		}
		if screen.Session, err = app.Open(options.After(session)); err != nil {
			return err
		}
	}
}

// startCommand starts the team's program from the human's own folder, or is "".
func startCommand(session *app.Session) string {
	state, folder := session.State(), session.Settings().Workspace
	command := cmp.Or(state.Outside, state.Program)
	if here, _ := os.Getwd(); command == "" || workspace.RealPath(here) == workspace.RealPath(folder) {
		return command
	}
	quoted, err := syntax.Quote(folder, syntax.LangBash)
	if err != nil {
		return command
	}
	return "cd " + quoted + " && " + command
}

func show(ctx context.Context, options ui.Options) error {
	if err := errors.Join(ui.Run(ctx, options), options.Session.Close()); err != nil {
		report(err)
		return exitStatus(headless.ExitFailed)
	}
	return nil
}

func resumeCommand() *cobra.Command {
	var flags teamFlags
	var last bool
	cmd := &cobra.Command{
		Use: "resume [ID | --last]", Short: "Reopen a session where it stood", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			var id string
			switch {
			case last && len(args) > 0:
				return locale.Errorf("give an id or --last, not both")
			case last:
				id = app.Last
			case len(args) > 0 && args[0] != "":
				id = args[0]
			default:
				if id, err = pickSession(cmd.Context()); err != nil || id == "" {
					return err
				}
			}
			return onScreen(cmd.Context(), &flags, id, "")
		},
	}
	flags.addTo(cmd)
	cmd.Flags().BoolVar(&last, "last", false, "the latest session of this workspace, or else of all")
	return cmd
}

func pickSession(ctx context.Context) (string, error) {
	if !hasScreen() {
		return "", errNoScreen
	}
	s, err := loadSettings(".", "")
	if err != nil {
		return "", err
	}
	summaries, err := app.CatalogueOf(s.Dirs).List()
	if err != nil {
		return "", err
	}
	if len(summaries) == 0 {
		return app.Last, nil // which explains that there is none
	}
	return picker.Run(ctx, summaries, s)
}
