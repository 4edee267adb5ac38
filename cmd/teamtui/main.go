// Command teamtui pairs a developer with a team of model agents.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"teamtui/agents/notice"
	"teamtui/exec/sandbox"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
	"teamtui/ui/headless"
)

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(s)) }

func main() {
	collectAfterStart()
	sandbox.Main()
	os.Exit(execute())
}

func execute() int {
	_ = locale.Use(settings.Language()) // the screen and doctor report a name that it refuses
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	root := rootCommand()
	eachCommand(root, translateHelp)
	command, err := root.ExecuteContextC(ctx)
	if status, said := errors.AsType[exitStatus](err); said || err == nil {
		return int(status)
	}
	report(err)
	if asJSON, _ := command.Flags().GetBool("json"); asJSON && command.Flags().Lookup("gates") != nil {
		headless.Printer{Out: os.Stdout, JSON: true}.Stopped(notice.Plain(err.Error()))
	}
	return headless.ExitUsage
}

func report(err error) { fmt.Fprintln(os.Stderr, "teamtui:", visible.Text(locale.Explain(err))) }

func rootCommand() *cobra.Command {
	var flags teamFlags
	root := &cobra.Command{
		Use:   "teamtui [REQUEST]",
		Short: "Pair with a team of model agents, and approve every handoff",
		Long: `Pair with a team of model agents. All that one role hands to the next waits
for you to approve, edit or reject it, and generated code runs in a sandbox.
On the screen, ? shows every key.`,
		Example: `  teamtui demo
  teamtui -C todo "a to-do tool with add, list and delete"
  teamtui run --gates none --json "a snake game for the terminal"`,
		Version: version(), Args: cobra.ArbitraryArgs, SilenceErrors: true, SilenceUsage: true, SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 && len(args[0]) > 3 && !strings.Contains(args[0], " ") {
				if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
					return locale.Errorf("there is no command %q; did you mean `teamtui %s`? To ask the team that, type it after `teamtui` has opened", args[0], near[0])
				}
			}
			return onScreen(cmd.Context(), &flags, "", strings.Join(args, " "))
		},
	}
	flags.addTo(root)
	root.AddCommand(demoCommand(), doctorCommand(), evalCommand(), grantsCommand(), manpageCommand(), mcpCommand(), memoryCommand(),
		resumeCommand(), reviewCommand(), rewindCommand(), runCommand(), sessionsCommand(), setupCommand(), teamsCommand(), toolsCommand(), worldsCommand())
	addHelp(root)
	eachCommand(root, addCompletions)
	return root
}

// release is set by the linker; see .goreleaser.yaml.
var release string

func version() string {
	var built string
	if info, ok := debug.ReadBuildInfo(); ok {
		built = info.Main.Version
	}
	return cmp.Or(release, built, "(devel)")
}
