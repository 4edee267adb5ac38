package main

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"teamtui/exec/grant"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
)

func grantsCommand() *cobra.Command {
	var dir string
	// Each of the three commands ends by listing what is granted now.
	changing := func(change func(settings.Settings, grant.Grant) error) func(*cobra.Command, []string) error {
		return func(_ *cobra.Command, args []string) error {
			s, err := loadSettings(workspace.RealPath(cmp.Or(dir, ".")), "")
			if err != nil {
				return err
			}
			if change != nil {
				g, err := grant.Parse(strings.Join(args, " "))
				if err != nil {
					return err
				} else if err := change(s, g); err != nil {
					return err
				}
			}
			return listGrants(s)
		}
	}
	cmd := &cobra.Command{
		Use: "grants", Short: "List what this workspace's sandboxed commands may reach", Args: cobra.NoArgs, RunE: changing(nil),
		Long: "List what this workspace's sandboxed commands may reach. A grant is one of:\n\n" +
			"  network\n  port 5432\n  socket /run/x.sock\n  folder ~/data\n  folder ~/data write\n  file PATH        (a secret file of the workspace)\n  variable NAME    (from the workspace's .env)",
	}
	add := &cobra.Command{Use: "add WHAT", Short: "Grant something", Args: cobra.MinimumNArgs(1), RunE: changing(settings.Settings.AddGrant)}
	remove := &cobra.Command{Use: "remove WHAT", Short: "Take a grant back", Args: cobra.MinimumNArgs(1), RunE: changing(settings.Settings.RemoveGrant)}
	for _, each := range []*cobra.Command{cmd, add, remove} {
		addWorkspaceFlag(each, &dir)
	}
	cmd.AddCommand(add, remove)
	return cmd
}

func listGrants(s settings.Settings) error {
	grants, err := s.CurrentGrants()
	if err == nil && len(grants) == 0 {
		fmt.Println(locale.F("Nothing is granted in %s", visible.Line(s.Workspace)))
	}
	for _, g := range grants {
		fmt.Println(visible.Line(g.String()))
	}
	return err
}
