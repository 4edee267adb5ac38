package main

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/team"
	"teamtui/exec/sandbox"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
)

// addCompletions goes by a flag's name and by the first argument in a command's Use, so a new
// command that takes a team or a session needs no word here. The rest complete as files.
func addCompletions(cmd *cobra.Command) {
	for name, complete := range map[string]cobra.CompletionFunc{
		"gates":     oneOf(engine.Modes...),
		"sandbox":   oneOf(sandbox.Builtin, "docker", "podman"),
		"scope":     oneOf("project", "user"),
		"team":      completeTeam,
		"resume":    completeSession,
		"workspace": cobra.FixedCompletions(nil, cobra.ShellCompDirectiveFilterDirs),
	} {
		if cmd.Flags().Lookup(name) != nil {
			_ = cmd.RegisterFlagCompletionFunc(name, complete) // it fails only for a missing or repeated flag
		}
	}
	switch _, arguments, _ := strings.Cut(cmd.Use, " "); {
	case arguments == "":
		cmd.ValidArgsFunction = cobra.NoFileCompletions
	case arguments == "[REF]":
		cmd.ValidArgsFunction = firstArgument(completeRef)
	case arguments == "NAME|FILE":
		cmd.ValidArgsFunction = firstArgument(completeTeam)
	case strings.Contains(arguments, "ID") && strings.Contains(arguments, app.Last):
		cmd.ValidArgsFunction = firstArgument(completeSession)
	}
}

func oneOf[Word ~string](words ...Word) cobra.CompletionFunc {
	names := make([]string, len(words))
	for i, word := range words {
		names[i] = string(word)
	}
	return cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp)
}

func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

// completeTeam leaves the word to the shell, as a file, when no team's name starts with it.
func completeTeam(cmd *cobra.Command, _ []string, typed string) (names []string, _ cobra.ShellCompDirective) {
	dirs, err := settings.Locate()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	dir, _ := cmd.Flags().GetString("workspace")
	for _, source := range team.FoldersOf(dirs.Config, cmp.Or(dir, ".")).Sources() {
		if strings.HasPrefix(source.Name, typed) && isShellWord(source.Name) && !slices.Contains(names, source.Name) {
			names = append(names, source.Name)
		}
	}
	if len(names) == 0 {
		return nil, cobra.ShellCompDirectiveDefault
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// isShellWord keeps out a name that a shell would expand. A cloned repository chooses its teams' names.
func isShellWord(name string) bool {
	return !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.", r)
	})
}

func completeSession(*cobra.Command, []string, string) (ids []string, _ cobra.ShellCompDirective) {
	dirs, err := settings.Locate()
	if err != nil {
		return nil, cobra.ShellCompDirectiveError
	}
	summaries, _ := app.CatalogueOf(dirs).List()
	for _, s := range summaries {
		ids = append(ids, cobra.CompletionWithDesc(s.ID, visible.Line(s.Title)))
	}
	return append(ids, app.Last), cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
}
