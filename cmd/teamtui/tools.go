package main

import (
	"bufio"
	"fmt"
	"math"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"teamtui/agents/toolbox"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
)

func toolsCommand() *cobra.Command {
	var (
		box             *toolbox.Box
		skills          toolbox.Skills
		asJSON, replace bool
		description     string
	)
	cmd := &cobra.Command{
		Use: "tools [WORDS]", Short: "List the functions, classes and scripts in your toolbox, or rank them for WORDS", Args: cobra.ArbitraryArgs,
		PersistentPreRunE: func(*cobra.Command, []string) error {
			dirs, err := settings.Locate()
			box, skills = toolbox.Open(dirs), toolbox.OpenSkills(dirs)
			return err
		},
		RunE: func(_ *cobra.Command, words []string) error {
			return listTools(box, skills, strings.Join(words, " "), asJSON)
		},
	}
	addJSONFlag(cmd, &asJSON)
	add := &cobra.Command{
		Use: "add FILE[:NAME,...]", Short: "Add a Python file's public functions and classes, or those named, or a script", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error { return addTools(box, args[0], description, replace) },
	}
	add.Flags().StringVar(&description, "description", "", "`TEXT` that says what the tool does, in place of a docstring")
	add.Flags().BoolVar(&replace, "replace", false, "replace the toolbox's file of the same name")
	cmd.AddCommand(add, &cobra.Command{
		Use: "remove NAME", Short: "Remove a tool, given as NAME or FILE:NAME, or all tools of a FILE", Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			remove := skills.Remove
			if box.Has(args[0]) {
				remove = box.Remove
			}
			err := remove(args[0])
			if err == nil {
				fmt.Println(locale.F("Removed %s", visible.Line(args[0])))
			}
			return err
		},
	})
	return cmd
}

func addTools(box *toolbox.Box, path, description string, replace bool) error {
	var names []string
	if _, err := os.Stat(path); err != nil { // a path may have a colon of its own
		if colon := strings.LastIndex(path, ":"); colon > 0 {
			path, names = path[:colon], strings.Fields(strings.ReplaceAll(path[colon+1:], ",", " "))
		}
	}
	source, err := toolbox.ReadSource(path)
	if err != nil {
		return err
	}
	tools, err := box.Add(path, source, description, names, replace)
	if err != nil {
		return err
	}
	fmt.Println(locale.F("Kept in %s", visible.Line(box.Path(tools[0].File))))
	return printTools(tools, false)
}

func listTools(box *toolbox.Box, skills toolbox.Skills, query string, asJSON bool) error {
	var tools []toolbox.Tool
	for _, each := range []shelf{box, skills} {
		found, err := toolsOn(each, query)
		if err != nil {
			return err
		}
		tools = append(tools, found...)
	}
	if len(tools) == 0 && !asJSON {
		fmt.Println(locale.T("No tools found; add one with `teamtui tools add FILE`."))
	}
	return printTools(tools, asJSON)
}

// shelf is a part of the toolbox.
type shelf interface {
	Faults() ([]string, error)
	List() ([]toolbox.Tool, error)
	Find(query string, most int) ([]toolbox.Tool, error)
}

func toolsOn(s shelf, query string) ([]toolbox.Tool, error) {
	faults, err := s.Faults()
	if err != nil {
		return nil, err
	}
	for _, fault := range faults {
		fmt.Fprintln(os.Stderr, locale.F("Left out: %s", visible.Line(fault)))
	}
	if query == "" {
		return s.List()
	}
	return s.Find(query, math.MaxInt)
}

func printTools(tools []toolbox.Tool, asJSON bool) error {
	out := bufio.NewWriter(os.Stdout)
	for _, t := range tools {
		if !asJSON {
			fmt.Fprintf(out, "%s  %s\n    %s\n", visible.Line(t.File), visible.Line(t.Signature), visible.Line(t.Description))
		} else if err := visible.WriteJSON(out, t); err != nil {
			return err
		}
	}
	return out.Flush()
}
