package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"github.com/charmbracelet/x/term"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"teamtui/internal/lazy"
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
		return locale.Errorf("this command is written `%s`; see `%s --help`", withPlaceholders(synopsis(cmd)), cmd.CommandPath())
	}
}

func synopsis(cmd *cobra.Command) string {
	return cmd.CommandPath() + strings.TrimPrefix(cmd.Use, cmd.Name())
}

// translateHelp lets commands and flags be declared in plain English.
func translateHelp(cmd *cobra.Command) {
	cmd.Short, cmd.Long, cmd.Example = locale.T(cmd.Short), locale.T(cmd.Long), locale.T(cmd.Example)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { flag.Usage = locale.T(flag.Usage) })
}

func printUsage(cmd *cobra.Command) error {
	var forms, commands, sections []string
	if cmd.Runnable() {
		forms = append(forms, "  "+withPlaceholders(cmd.UseLine()))
	}
	if cmd.HasSubCommands() {
		forms = append(forms, "  "+withPlaceholders(cmd.CommandPath()+" COMMAND"))
	}
	width, _, _ := term.GetSize(os.Stdout.Fd()) // 0 without a terminal
	for _, sub := range cmd.Commands() {
		commands = append(commands, paint.Beside(fmt.Sprintf("  %-*s ", sub.NamePadding(), sub.Name()), sub.Short, width))
	}
	section := func(heading string, lines ...string) {
		if body := strings.Join(lines, "\n"); body != "" {
			sections = append(sections, heading+"\n"+body)
		}
	}
	section(locale.T("Usage:"), forms...)
	section(locale.T("Examples:"), cmd.Example)
	section(locale.T("Commands:"), commands...)
	section(locale.T("Flags:"), flagLines(cmd.Flags(), width)...)
	_, err := fmt.Fprintln(cmd.OutOrStderr(), strings.Join(sections, "\n\n"))
	return err
}

var placeholder = lazy.Regexp(`\b[A-Z]{2,}\b|\[(?:flags|command)\]`)

// withPlaceholders translates the words of a command's form that stand for something else.
func withPlaceholders(form string) string {
	return placeholder().ReplaceAllStringFunc(form, locale.Name)
}

// flagLines lines up the descriptions again, since pflag counts bytes and not cells.
func flagLines(flags *pflag.FlagSet, width int) []string {
	const gap = "   " // which pflag leaves before a description
	var lines, descriptions []string
	widest := 0
	for line := range strings.Lines(strings.ReplaceAll(flags.FlagUsages(), " (default ", locale.T(" (default "))) {
		column := strings.LastIndex(line, gap)
		name := strings.TrimRight(line[:column], " ")
		lines, descriptions = append(lines, name), append(descriptions, strings.TrimSpace(line[column:]))
		widest = max(widest, ansi.StringWidth(name))
	}
	for i, name := range lines {
		lines[i] = paint.Beside(padded(name, widest)+gap, descriptions[i], width)
	}
	return lines
}

// padded fills text up to so many cells.
func padded(text string, width int) string { return text + paint.Spaces(width-ansi.StringWidth(text)) }
