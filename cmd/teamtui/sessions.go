package main

import (
	"bufio"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"teamtui/agents/app"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
	"teamtui/session"
	"teamtui/ui/headless"
)

func sessionsCommand() *cobra.Command {
	var asJSON, asHTML bool
	cmd := &cobra.Command{
		Use: "sessions [WORDS]", Short: "List sessions, the latest first, or those that match WORDS", Args: cobra.ArbitraryArgs,
		RunE: func(_ *cobra.Command, args []string) error { return listSessions(strings.Join(args, " "), asJSON) },
	}
	addJSONFlag(cmd, &asJSON)
	export := &cobra.Command{
		Use: "export ID|last", Short: "Print a session as markdown, a web page or JSON", Args: cobra.ExactArgs(1),
		RunE: withSession(func(dirs settings.Dirs, summary session.Summary, _ []string) error {
			state, secrets, err := app.CatalogueOf(dirs).ForExport(summary)
			switch {
			case err != nil:
				return err
			case asJSON:
				return headless.ExportJSON(os.Stdout, summary.ID, state, secrets)
			case asHTML:
				return headless.ExportHTML(os.Stdout, summary.ID, state, secrets)
			}
			return headless.ExportMarkdown(os.Stdout, summary.ID, state, secrets)
		}),
	}
	export.Flags().BoolVar(&asJSON, "json", false, "print one JSON object")
	export.Flags().BoolVar(&asHTML, "html", false, "print one web page that needs no other file")
	export.MarkFlagsMutuallyExclusive("json", "html")
	cmd.AddCommand(export, &cobra.Command{
		Use: "rename ID|last TITLE", Short: "Give a session another title", Args: cobra.MinimumNArgs(2),
		RunE: withSession(func(dirs settings.Dirs, summary session.Summary, title []string) error {
			return app.CatalogueOf(dirs).Rename(summary, strings.Join(title, " "))
		}),
	}, &cobra.Command{
		Use: "delete ID|last", Short: "Delete a session for good; its workspace stays", Args: cobra.ExactArgs(1),
		RunE: withSession(func(dirs settings.Dirs, summary session.Summary, _ []string) error {
			err := app.CatalogueOf(dirs).Delete(summary)
			if err == nil {
				fmt.Println(locale.F("Deleted %s: %s", summary.ID, visible.Line(summary.Title)))
			}
			return err
		}),
	})
	return cmd
}

// withSession finds the session that the first argument names, and passes on the other arguments.
func withSession(act func(settings.Dirs, session.Summary, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		dirs, err := settings.Locate()
		if err != nil {
			return err
		}
		summary, err := app.CatalogueOf(dirs).Find(args[0], ".")
		if err != nil {
			return err
		}
		if err := refuseOtherProject(args[0], summary, "."); err != nil && cmd.Name() == "delete" {
			return err
		}
		return act(dirs, summary, args[1:])
	}
}

func listSessions(query string, asJSON bool) error {
	dirs, err := settings.Locate()
	if err != nil {
		return err
	}
	summaries, err := app.CatalogueOf(dirs).List()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	if len(summaries) == 0 && !asJSON {
		fmt.Fprintln(out, locale.T("There are no sessions yet; start one with `teamtui`."))
	}
	for _, s := range slices.DeleteFunc(summaries, func(s session.Summary) bool { return !s.Matches(query) }) {
		if s.Process, s.Gist, s.Origin = 0, "", ""; asJSON {
			err = visible.WriteJSON(out, s)
		} else {
			_, err = fmt.Fprintf(out, "%s  %s  %s  %s  (%s)\n", s.ID, padded(locale.T(s.Status), 8),
				s.Updated.Local().Format("2006-01-02 15:04"), visible.Line(s.Title), visible.Line(s.Workspace))
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}
