package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"teamtui/agents/team"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/ui/setup"
)

func setupCommand() *cobra.Command {
	var flags teamFlags // for the demo, which set-up offers
	flags.addTo(&cobra.Command{})
	cmd := &cobra.Command{
		Use: "setup", Short: "Choose a provider, its key and a model, and test them", Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			s, err := loadSettings(workspace.RealPath(cmp.Or(flags.dir, ".")), "")
			if err != nil {
				return err
			}
			if !hasScreen() {
				return locale.Errorf("set-up needs a terminal; without one, set a key such as DEEPSEEK_API_KEY in the environment")
			}
			choice, err := setup.Run(cmd.Context(), s)
			if err == nil && choice == setup.PlayDemo {
				return playDemo(cmd.Context(), &flags, team.Default, false)
			}
			return err
		},
	}
	addWorkspaceFlag(cmd, &flags.dir)
	return cmd
}
