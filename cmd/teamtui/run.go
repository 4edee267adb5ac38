package main

import (
	"context"
	"io"
	"os"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/ui/headless"
)

func runCommand() *cobra.Command {
	var flags teamFlags
	var resume, file string
	var asJSON bool
	var delivery headless.Delivery
	cmd := &cobra.Command{
		Use: "run [REQUEST | - | --file PATH | --resume ID|last]", Short: "Work without a screen",
		Long: `Work without a screen. Decisions come on standard input; when it ends while a gate waits, the session is saved.

Exit status: 0 accepted, or waiting for acceptance with no new failure and every testable criterion passed;
1 waiting for acceptance otherwise, failed or handed back; 2 wrong usage or settings; 3 waiting at another gate.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			request, err := readRequest(args, file)
			if err != nil {
				return err
			}
			if request == "" && resume == "" {
				return locale.Errorf(`give a request, as in teamtui run "a to-do tool", or --resume last`)
			}
			var first app.Decision
			if request != "" {
				first = app.Say{Text: request}
			}
			return withoutScreen(cmd.Context(), &flags, resume, first, headless.Options{Printer: headless.Printer{Out: os.Stdout, JSON: asJSON}, Decisions: os.Stdin, Delivery: delivery})
		},
	}
	flags.addTo(cmd)
	cmd.Flags().StringVar(&resume, "resume", "", "go on with the session `ID`, or last; REQUEST is then a message to it")
	cmd.Flags().StringVar(&file, "file", "", "read the request, such as a bug report, from `PATH`; - is standard input")
	addCommitFlags(cmd, &delivery)
	addJSONFlag(cmd, &asJSON)
	return cmd
}

// readRequest puts the words of the command line before the file's text.
func readRequest(args []string, file string) (string, error) {
	if i := slices.Index(args, "-"); file == "" && i >= 0 && i == len(args)-1 {
		args, file = args[:i], "-"
	}
	words := phrase.Trim(strings.Join(args, " "))
	if file == "" {
		return words, nil
	}
	source, err := os.Stdin, error(nil)
	if file != "-" {
		if source, err = os.Open(file); err != nil {
			return "", locale.Errorf("cannot read the request: %w", err)
		}
		defer source.Close()
	}
	data, err := io.ReadAll(io.LimitReader(transform.NewReader(source, unicode.BOMOverride(transform.Nop)), orders.MaxMessageSize+1))
	text := phrase.Trim(strings.ReplaceAll(string(data), "\r\n", "\n"))
	switch {
	case err != nil:
		return "", locale.Errorf("cannot read the request: %w", err)
	case len(data) > orders.MaxMessageSize:
		return "", locale.Errorf("the request in %s is over %d MB; put the file in the workspace, and name it in a short request", file, orders.MaxMessageSize>>20)
	case !utf8.ValidString(text) || strings.Contains(text, "\x00"):
		return "", locale.Errorf("the request in %s is not UTF-8 text; save it as UTF-8", file)
	case text == "":
		return "", locale.Errorf("the request in %s is empty", file)
	}
	return phrase.Trim(words + "\n\n" + text), nil
}

func addJSONFlag(cmd *cobra.Command, asJSON *bool) {
	cmd.Flags().BoolVar(asJSON, "json", false, "print one JSON object a line")
}

func addCommitFlags(cmd *cobra.Command, delivery *headless.Delivery) {
	cmd.Flags().BoolVar(&delivery.Commit, "commit", false, "once the work is accepted, commit the team's changes to git")
	cmd.Flags().StringVar(&delivery.Branch, "branch", "", "commit on a new branch, `NAME`")
	cmd.Flags().BoolVar(&delivery.SkipHooks, "no-verify", false, "commit without running the repository's git hooks")
}

func withoutScreen(ctx context.Context, flags *teamFlags, resume string, first app.Decision, following headless.Options) error {
	options, err := flags.prepare(resume)
	if err != nil {
		return err
	}
	if err := options.Settings.Ready(); err != nil {
		return err
	}
	session, err := app.Open(options)
	if err != nil {
		return err
	}
	return follow(ctx, session, first, following)
}

// follow gives the team a first decision, or with nil has it go on, and closes the session at the end.
func follow(ctx context.Context, session *app.Session, first app.Decision, options headless.Options) error {
	defer func() {
		if err := session.Close(); err != nil {
			report(err)
		}
	}()
	follower := headless.Follow(session, options)
	if first == nil {
		first = app.Order(engine.Continue{KeepCaps: true})
	}
	if err := session.Decide(ctx, first); err != nil && session.Err() == nil {
		return err
	}
	return exitStatus(follower.Run(ctx))
}
