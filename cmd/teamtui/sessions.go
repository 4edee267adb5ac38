package main

import (
	"bufio"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"teamtui/agents"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
)

func sessionsCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "sessions", Short: "List sessions, the latest first", Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error { return listSessions(asJSON) },
	}
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func listSessions(asJSON bool) error {
	dirs, err := settings.Locate()
	if err != nil {
		return err
	}
	summaries, err := agents.Sessions(dirs).List()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	if len(summaries) == 0 && !asJSON {
		fmt.Fprintln(out, "There are no sessions yet; start one with `teamtui`.")
	}
	for _, s := range summaries {
		if s.Process = 0; asJSON {
			err = visible.WriteJSON(out, s)
		} else {
			_, err = fmt.Fprintf(out, "%s  %-8s  %s  %s  (%s)\n",
				s.ID, s.Status, s.Updated.Local().Format("2006-01-02 15:04"), visible.Line(s.Title), visible.Line(s.Workspace))
		}
		if err != nil {
			return err
		}
	}
	return out.Flush()
}
