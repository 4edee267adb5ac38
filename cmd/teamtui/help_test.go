package main

import (
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"teamtui/internal/locale"
)

func TestAllHelpIsTranslated(t *testing.T) {
	english := rootCommand()
	if err := locale.Use("zh"); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = locale.Use("en") })
	eachCommand(english, func(cmd *cobra.Command) {
		texts := []string{cmd.Short, cmd.Long}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) { texts = append(texts, flag.Usage) })
		for _, text := range texts {
			if text != "" && locale.T(text) == text {
				t.Errorf("for %s, internal/locale/zh/help.json needs %q", cmd.CommandPath(), text)
			}
		}
	})
}

func TestTheManPageHasEveryCommandAndFlag(t *testing.T) {
	page := strings.NewReplacer(`\-`, "-", `\&`, "").Replace(manpage(rootCommand()))
	eachCommand(rootCommand(), func(cmd *cobra.Command) {
		wants := []string{synopsis(cmd)}
		cmd.Flags().VisitAll(func(flag *pflag.Flag) {
			_, usage := pflag.UnquoteUsage(flag)
			wants = append(wants, "--"+flag.Name, usage)
		})
		for _, want := range wants {
			if !strings.Contains(page, want) {
				t.Errorf("for %s, the man page lacks %q", cmd.CommandPath(), want)
			}
		}
	})
}
