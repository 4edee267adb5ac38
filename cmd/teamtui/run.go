package main

import (
	"context"
	"errors"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"teamtui/agents"
	"teamtui/agents/engine"
	"teamtui/ui/headless"
)

func runCommand() *cobra.Command {
	var flags teamFlags
	var resume string
	var asJSON bool
	cmd := &cobra.Command{
		Use: "run [REQUEST | --resume ID|last]", Short: "Work without a screen",
		Long: `Work without a screen. Decisions come on standard input; when it ends while a gate waits, the session is saved.

Exit status: 0 accepted, or waiting for acceptance with every check passed; 1 waiting for acceptance
otherwise, failed or handed back; 2 wrong usage or settings; 3 waiting at another gate.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request := strings.TrimSpace(strings.Join(args, " "))
			if request == "" && resume == "" {
				return errors.New(`give a request, as in teamtui run "a to-do tool", or --resume last`)
			}
			p, err := newPlan(&flags, resume)
			if err != nil {
				return err
			}
			if err := p.settings.Ready(); err != nil {
				return err
			}
			runner, err := p.open()
			if err != nil {
				return err
			}
			return follow(cmd.Context(), runner, request, os.Stdin, headless.Printer{Out: os.Stdout, JSON: asJSON})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&resume, "resume", "", "go on with the session `ID`, or last; REQUEST is then a message to it")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print one JSON object a line")
}

// follow gives the team a message, or else has it go on, and closes the runner at the end.
func follow(ctx context.Context, runner *agents.Runner, message string, decisions io.Reader, printer headless.Printer) error {
	defer runner.Close()
	follower := headless.Follow(runner, printer)
	var err error
	if message == "" {
		err = runner.Send(engine.Continue{})
	} else {
		err = runner.Say(message)
	}
	if err != nil && runner.Err() == nil {
		return err
	}
	return exitStatus(follower.Run(ctx, decisions))
}
