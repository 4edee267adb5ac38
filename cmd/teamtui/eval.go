package main

import "github.com/spf13/cobra"

func evalCommand() *cobra.Command {
	return &cobra.Command{Use: "eval", Short: "Measure teams on a set of tasks"}
}
