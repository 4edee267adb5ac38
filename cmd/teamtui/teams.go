package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
	"teamtui/ui/headless"
)

func teamsCommand() *cobra.Command {
	var dir string
	var here bool
	cmd := &cobra.Command{
		Use: "teams", Short: "List the teams: built in, yours and the workspace's", Args: cobra.NoArgs,
		RunE: withTeamFolders(&dir, func(folders team.Folders, _ []string) error {
			_, err := fmt.Print(folders.Describe())
			return err
		}),
	}
	show := &cobra.Command{
		Use: "show NAME|FILE", Short: "Show a team's roles and draw its flow", Args: cobra.ExactArgs(1),
		RunE: withTeamFolders(&dir, func(folders team.Folders, args []string) error {
			return printTeam(args[0], folders, func(t *team.Team) string { return t.Describe(team.PageWidth) })
		}),
	}
	check := &cobra.Command{
		Use: "check NAME|FILE", Short: "Report the mistakes in a team file", Args: cobra.ExactArgs(1),
		RunE: withTeamFolders(&dir, func(folders team.Folders, args []string) error {
			if unreached, _ := team.Unreached(args[0], folders); len(unreached) > 0 { // printTeam reports a team that does not load
				fmt.Fprintln(os.Stderr, visible.Text(locale.Explain(unreached)))
			}
			return printTeam(args[0], folders, func(t *team.Team) string { return locale.F("%s is valid: %s\n", visible.Line(t.Name), t.Summary()) })
		}),
	}
	scaffold := &cobra.Command{
		Use: "new NAME", Short: "Write a short team file to start from", Args: cobra.ExactArgs(1),
		RunE: withTeamFolders(&dir, func(folders team.Folders, args []string) error { return newTeam(folders, args[0], here) }),
	}
	scaffold.Flags().BoolVar(&here, "here", false, "write it in the workspace's .teamtui/teams, not in your config folder")
	for _, each := range []*cobra.Command{cmd, show, check, scaffold} {
		addWorkspaceFlag(each, &dir)
	}
	cmd.AddCommand(show, check, scaffold, &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of a team file", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			_, err := os.Stdout.Write(team.Schema())
			return err
		},
	})
	return cmd
}

func withTeamFolders(dir *string, act func(team.Folders, []string) error) func(*cobra.Command, []string) error {
	return func(_ *cobra.Command, args []string) error {
		dirs, err := settings.Locate()
		if err != nil {
			return err
		}
		return act(team.FoldersOf(dirs.Config, cmp.Or(*dir, ".")), args)
	}
}

func printTeam(name string, folders team.Folders, describe func(*team.Team) string) error {
	t, err := team.Load(name, folders)
	if mistakes, invalid := errors.AsType[team.Mistakes](err); invalid {
		// Editors jump to a line that starts with FILE:LINE.
		fmt.Fprintln(os.Stderr, visible.Text(locale.Explain(mistakes)))
		return exitStatus(headless.ExitUsage)
	} else if err != nil {
		return err
	}
	_, err = fmt.Print(describe(t))
	return err
}

func newTeam(folders team.Folders, name string, here bool) error {
	origin := team.FromUser
	if here {
		origin = team.FromWorkspace
	}
	path, err := folders.Scaffold(name, origin)
	if err == nil {
		fmt.Println(locale.F("Wrote %s\nEdit it, draw it with `teamtui teams show %s`, and use it with `teamtui --team %[2]s`.", visible.Line(path), name))
	}
	return err
}
