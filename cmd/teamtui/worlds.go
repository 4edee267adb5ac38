package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"teamtui/agents/app"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/headless"
)

func worldsCommand() *cobra.Command {
	var dir string
	var seed int64
	var allowExposed bool
	cmd := &cobra.Command{
		Use: "worlds", Short: "List the teams that play in a world: a game or a simulation", Args: cobra.NoArgs,
		RunE: withTeamFolders(&dir, func(folders team.Folders, _ []string) error {
			_, err := fmt.Println(folders.DescribeWorlds() + "\n" + locale.T("Watch one with `teamtui --team NAME`, take a seat with --seat, or write your own with `teamtui worlds new NAME`."))
			return err
		}),
	}
	scaffold := &cobra.Command{
		Use: "new NAME", Short: "Write a short world and its team into the workspace, to start from", Args: cobra.ExactArgs(1),
		RunE: withTeamFolders(&dir, func(folders team.Folders, args []string) error {
			teamFile, program, err := folders.ScaffoldWorld(args[0])
			if err == nil {
				fmt.Println(locale.F("Wrote %s and %s\nEdit them, try them with `teamtui worlds check %s`, and play with `teamtui --team %[3]s`.", visible.Line(program), visible.Line(teamFile), args[0]))
			}
			return err
		}),
	}
	check := &cobra.Command{
		Use: "check NAME|FILE", Short: "Play a team's world with random legal moves, replay it, and look for leaks", Args: cobra.ExactArgs(1),
		Long: "Play a team's world with random legal moves and no model, replay it, and look for leaks. A command runs in the sandbox.\n\nExit status: 0 no fault; 1 a fault; 2 wrong usage or settings.",
		RunE: func(cmd *cobra.Command, args []string) error {
			options, err := app.Prepare(app.Target{Dir: dir, Team: args[0]})
			if _, isInvalid := errors.AsType[team.Mistakes](err); isInvalid {
				return faultOfWorld(err)
			} else if err != nil {
				return err
			}
			options.Settings.AllowExposed = options.Settings.AllowExposed || allowExposed
			return checkWorld(cmd.Context(), options, seed)
		},
	}
	check.Flags().Int64Var(&seed, "seed", 1, "begin with the seed `N`")
	check.Flags().BoolVar(&allowExposed, "allow-exposed", false, "run commands although this machine cannot keep all of the sandbox's promises")
	for _, each := range []*cobra.Command{cmd, scaffold, check} {
		addWorkspaceFlag(each, &dir)
	}
	cmd.AddCommand(scaffold, check)
	return cmd
}

func needWorld(t *team.Team) error {
	if t.StepOfKind(team.World).Name == "" {
		return locale.Errorf("the team %s plays in no world; `teamtui worlds` lists those that do", t.Name)
	}
	return nil
}

func checkWorld(ctx context.Context, options app.Options, seed int64) error {
	if err := needWorld(options.Team); err != nil {
		return err
	}
	session, err := app.Open(options)
	if err != nil {
		return err
	}
	defer session.Close()
	played, err := session.CheckWorld(ctx, seed)
	if err != nil {
		return faultOfWorld(locale.Errorf("the world of %s has a fault: %w", options.Team.Name, err))
	}
	fmt.Println(locale.F("%s shows no fault in %s, with %s.", visible.Line(options.Team.Name), locale.Count(played.Games, "random game"), locale.Count(played.Frames, "frame")))
	return nil
}

func faultOfWorld(err error) error {
	fmt.Fprintln(os.Stderr, visible.Text(locale.Explain(err)))
	return exitStatus(headless.ExitFailed)
}
