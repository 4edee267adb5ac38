package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/muesli/roff"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"teamtui/internal/locale"
)

func manpageCommand() *cobra.Command {
	return &cobra.Command{
		Use: "manpage", Short: "Print the man page", Args: cobra.NoArgs, Example: "  teamtui manpage | man -l -",
		RunE: func(*cobra.Command, []string) error {
			_ = locale.Use("en") // a package has one page for all its users
			_, err := fmt.Println(manpage(rootCommand()))
			return err
		},
	}
}

func manpage(root *cobra.Command) string {
	page := manual{roff.NewDocument()}
	page.Heading(1, root.Name(), "User Commands", time.Now())
	page.Section("Name")
	page.Text(root.Name() + " - " + root.Short)
	page.Section("Synopsis")
	page.Text(root.UseLine() + "\n" + root.Name() + " COMMAND")
	page.Section("Description")
	page.prose(root.Long)
	page.Section("Options")
	page.flags(root, pflag.NewFlagSet("", pflag.ContinueOnError))
	page.Section("Commands")
	eachCommand(root, func(cmd *cobra.Command) {
		if cmd != root {
			page.command(cmd)
		}
	})
	page.Section("Environment")
	page.item("DEEPSEEK_API_KEY, OPENAI_API_KEY, OPENAI_BASE_URL", "The model's key and address. Other providers have variables of the same form.")
	page.item("TEAMTUI_MODEL", "The model's name.")
	page.item("TEAMTUI_HOME", "One folder for settings, sessions and caches, in place of those below.")
	page.Section("Files")
	page.item("~/.config/teamtui/config.yaml", "Settings. teamtui doctor reports each and where it came from.")
	page.item("~/.local/share/teamtui, ~/.cache/teamtui", "Sessions and other data, and caches.")
	page.item("/usr/share/doc/teamtui", "The manual, where a package has installed it.")
	page.Section("Examples")
	page.prose(root.Example)
	// A bare hyphen may be typeset as one that no shell takes for a flag's.
	heading, body, _ := strings.Cut(page.String(), "\n")
	return heading + "\n" + strings.ReplaceAll(body, "-", `\-`)
}

type manual struct{ *roff.Document }

func (m manual) command(cmd *cobra.Command) {
	m.Paragraph()
	m.TextBold(synopsis(cmd))
	m.Indent(4)
	m.prose(cmp.Or(cmd.Long, cmd.Short+".") + "\n\n" + cmd.Example)
	m.flags(cmd, cmd.Root().Flags())
	m.IndentEnd()
}

// prose lets man fill each paragraph, and keeps an indented line by itself.
func (m manual) prose(text string) {
	var paragraphs []string
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		if !strings.HasPrefix(paragraph, " ") {
			paragraph = strings.ReplaceAll(paragraph, "\n", " ")
		}
		paragraphs = append(paragraphs, paragraph)
	}
	m.Text(strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n"))
}

// flags only names those that are described already.
func (m manual) flags(cmd *cobra.Command, described *pflag.FlagSet) {
	var shared []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		name := "--" + flag.Name
		if same := described.Lookup(flag.Name); same != nil && same.Usage == flag.Usage {
			if flag.Name != "help" {
				shared = append(shared, name)
			}
			return
		}
		if flag.Shorthand != "" {
			name = "-" + flag.Shorthand + ", " + name
		}
		value, usage := pflag.UnquoteUsage(flag)
		if usual := strings.Trim(flag.DefValue, "[]"); !slices.Contains([]string{"", "0", "false"}, usual) {
			usage += " (default: " + usual + ")"
		}
		m.item(strings.TrimSpace(name+" "+value), usage)
	})
	if len(shared) > 0 {
		m.Paragraph()
		m.Text("As under OPTIONS: " + strings.Join(shared, ", "))
	}
}

func (m manual) item(tag, text string) {
	m.TaggedParagraph(-1)
	m.TextBold(tag)
	m.EndSection()
	m.Text(text)
}
