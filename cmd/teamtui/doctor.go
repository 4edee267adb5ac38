package main

import (
	"cmp"
	"os"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"

	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/ui/doctor"
	"teamtui/ui/headless"
)

func doctorCommand() *cobra.Command {
	var dir, model string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "doctor", Short: "Check the settings, the model, the sandbox and the toolchains", Args: cobra.NoArgs,
		Long: `Reports each setting and where it came from, makes one short call to the model, and checks the
sandbox, the toolchains and your team, theme and MCP files. Each problem comes with its remedy.

Exit status: 0 no problem, although there may be warnings; 1 a problem; 2 wrong usage.`,
		RunE: func(cmd *cobra.Command, _ []string) error {
			here := workspace.RealPath(cmp.Or(dir, "."))
			if info, err := os.Stat(here); err != nil || !info.IsDir() {
				return locale.Errorf("%s is no folder; name the workspace with -C", here)
			}
			width, _, _ := term.GetSize(os.Stdout.Fd()) // 0 without a terminal
			options := doctor.Options{Workspace: here, Model: model, Version: version(), JSON: asJSON, Out: os.Stdout, Width: width}
			if !doctor.Run(cmd.Context(), options) {
				return exitStatus(headless.ExitFailed)
			}
			return nil
		},
	}
	addWorkspaceFlag(cmd, &dir)
	cmd.Flags().StringVar(&model, "model", "", "the model's `NAME`")
	addJSONFlag(cmd, &asJSON)
	return cmd
}
