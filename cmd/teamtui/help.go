package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"teamtui/internal/locale"
	"teamtui/ui/paint"
)

// eachCommand visits a command, and then those below it.
func eachCommand(cmd *cobra.Command, visit func(*cobra.Command)) {
	visit(cmd)
	for _, sub := range cmd.Commands() {
		eachCommand(sub, visit)
	}
}

// addHelp puts our words in place of cobra's, which cannot be translated.
func addHelp(root *cobra.Command) {
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	root.InitDefaultVersionFlag()
	root.Flags().Lookup("version").Usage = "print the version"
	eachCommand(root, func(cmd *cobra.Command) {
		switch cmd.CommandPath() {
		case "teamtui help":
			cmd.Short, cmd.Long = "Show a command's help", ""
		case "teamtui completion":
			cmd.Short, cmd.Long = "Print a shell's completion script", ""
			cmd.Example = "  source <(teamtui completion bash)\n  source <(teamtui completion zsh)\n  teamtui completion fish | source"
			for _, shell := range cmd.Commands() {
				shell.Short, shell.Long = "Print the script for this shell", ""
				shell.Flags().Lookup("no-descriptions").Usage = "offer names without descriptions"
			}
		}
		cmd.InitDefaultHelpFlag()
		cmd.Flags().Lookup("help").Usage = "show this help"
		if cmd.Args != nil {
			cmd.Args = explained(cmd.Args)
		}
	})
	root.SetUsageFunc(printUsage)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return locale.Errorf("%w; see `%s --help`", err, cmd.CommandPath())
	})
}

// explained names the form that a command takes, where cobra only counts arguments.
func explained(check cobra.PositionalArgs) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		switch {
		case check(cmd, args) == nil:
			return nil
		case cmd.HasSubCommands():
			return locale.Errorf("there is no command %q; see `%s --help`", args[0], cmd.CommandPath())
		}
		return locale.Errorf("this command is written `%s`; see `%s --help`", synopsis(cmd), cmd.CommandPath())
	}
}

func synopsis(cmd *cobra.Command) string {
	return cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
}

// translateHelp lets commands and flags be declared in plain English.
func translateHelp(cmd *cobra.Command) {
	cmd.Short, cmd.Long = locale.T(cmd.Short), locale.T(cmd.Long)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = locale.T(flag.Usage) })
}

func printUsage(cmd *cobra.Command) error {
	const flagGap = "   " // which pflag leaves before a description
	var forms, commands, flags, sections []string
	if cmd.Runnable() {
		forms = append(forms, "  "+cmd.UseLine())
	}
	if cmd.HasSubCommands() {
		forms = append(forms, "  "+cmd.CommandPath()+" COMMAND")
	}
	width, _, _ := term.GetSize(os.Stdout.Fd()) // 0 without a terminal
	for _, sub := range cmd.Commands() {
		commands = append(commands, paint.Beside(fmt.Sprintf("  %-*s ", sub.NamePadding(), sub.Name()), sub.Short, width))
	}
	for line := range strings.Lines(strings.ReplaceAll(cmd.Flags().FlagUsages(), " (default ", locale.T(" (default "))) {
		column := strings.LastIndex(line, flagGap) + len(flagGap)
		flags = append(flags, paint.Beside(line[:column], strings.TrimSpace(line[column:]), width))
	}
	section := func(heading string, lines ...string) {
		if body := strings.Join(lines, "\n"); body != "" {
			sections = append(sections, heading+"\n"+body)
		}
	}
	section(locale.T("Usage:"), forms...)
	section(locale.T("Examples:"), cmd.Example)
	section(locale.T("Commands:"), commands...)
	section(locale.T("Flags:"), flags...)
	_, err := fmt.Fprintln(cmd.OutOrStderr(), strings.Join(sections, "\n\n"))
	return err
}
