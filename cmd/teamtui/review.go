package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"teamtui/agents/app"
	"teamtui/exec/git"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/headless"
)

func reviewCommand() *cobra.Command {
	var flags teamFlags
	var resume, file string
	var asJSON bool
	var delivery headless.Delivery
	cmd := &cobra.Command{
		Use: "review [REF]", Short: "Test and review changes that anyone wrote", Args: cobra.MaximumNArgs(1),
		Long: `Test and review the uncommitted changes, or all since the branch left REF. It runs the suites,
shows the lines that the tests miss, and gets the reviewer's findings. Nothing changes unless a gate is passed.
In a terminal it opens the screen, and otherwise prints a report.

Exit status without a screen: 0 no new failure and no change asked for, or nothing to review; 1 otherwise;
2 wrong usage or settings; 3 waiting at another gate.`,
		Example: "  teamtui review\n  teamtui review origin/main </dev/null",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			review := app.Review{Ref: strings.Join(args, "")}
			if resume != "" && review.Ref+file != "" {
				return locale.Errorf("--resume goes on with a review as it began, so it takes no REF and no --file")
			}
			if review.Intent, err = readRequest(nil, file); err != nil {
				return err
			}
			var first app.Decision
			if resume == "" {
				first = review
			}
			printer := headless.Printer{Out: os.Stdout, JSON: asJSON}
			if hasScreen() && !asJSON && !delivery.Commits() {
				err = onScreenAfter(cmd.Context(), &flags, resume, "", first)
			} else {
				err = withoutScreen(cmd.Context(), &flags, resume, first, headless.Options{Printer: printer, Decisions: os.Stdin, Delivery: delivery})
			}
			if _, isNothing := errors.AsType[app.NothingToReviewError](err); !isNothing {
				return err
			} else if asJSON {
				printer.Notice(err.Error())
			} else {
				fmt.Println(visible.Text(locale.Explain(err)))
			}
			return nil
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&resume, "resume", "", "go on with the session `ID`, or last")
	cmd.Flags().StringVar(&file, "file", "", "read what the changes are for, such as a pull request's text, from `PATH`; - is standard input")
	addCommitFlags(cmd, &delivery)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func completeRef(cmd *cobra.Command, _ []string, _ string) (names []string, _ cobra.ShellCompDirective) {
	dir, _ := cmd.Flags().GetString("workspace")
	for _, name := range git.Refs(context.Background(), dir) {
		if isShellWord(strings.ReplaceAll(name, "/", "")) {
			names = append(names, name)
		}
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
