package main

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"teamtui/agents/memory"
	"teamtui/agents/team"
	"teamtui/agents/world/experience"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/internal/visible"
)

func memoryCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use: "memory [WORDS]", Short: "List the team's lessons, the latest first, or those that match WORDS", Args: cobra.ArbitraryArgs,
		RunE: withLessons(func(store *memory.Store, _ *cobra.Command, words []string) error {
			return listLessons(store, strings.Join(words, " "), asJSON)
		}),
	}
	addJSONFlag(cmd, &asJSON)
	cmd.PersistentFlags().String("world", "", "use the pool of experience of the team `NAME`, which plays in a world")
	var flags lessonFlags
	add := &cobra.Command{Use: "add TEXT", Short: "Add a lesson; by default for every role in this project, with importance 2", Args: cobra.MinimumNArgs(1), RunE: withLessons(flags.add)}
	edit := &cobra.Command{Use: "edit ID [TEXT]", Short: "Change a lesson's text, role, scope or importance", Args: cobra.MinimumNArgs(1), RunE: withLessons(flags.edit)}
	for _, each := range []*cobra.Command{add, edit} {
		addWorkspaceFlag(each, &flags.dir)
		each.Flags().StringVar(&flags.role, "role", "", "give it to `ROLE`, or to all")
		each.Flags().StringVar(&flags.scope, "scope", "", "`SCOPE` is project, or user for every project")
		each.Flags().IntVar(&flags.importance, "importance", 0, "`N` from 1 to 3; a project's lessons of 3 hold for all work in it")
		each.Flags().StringVar(&flags.topic, "topic", "", "more `WORDS` that make it relevant to a request")
	}
	cmd.AddCommand(add, edit, &cobra.Command{Use: "forget ID...", Short: "Forget lessons", Args: cobra.MinimumNArgs(1), RunE: withLessons(forgetLessons)})
	return cmd
}

func withLessons(act func(*memory.Store, *cobra.Command, []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		dirs, err := settings.Locate()
		if err != nil {
			return err
		}
		name, _ := cmd.Flags().GetString("world")
		if name == "" {
			return act(memory.Open(dirs), cmd, args)
		}
		t, err := team.Load(name, team.FoldersOf(dirs.Config, "."))
		if err == nil {
			err = needWorld(t)
		}
		if err != nil {
			return err
		}
		return act(experience.Of(dirs, workspace.RealPath("."), t.StepOfKind(team.World).World).Store, cmd, args)
	}
}

type lessonFlags struct {
	dir, role, scope, topic string
	importance              int
}

func (f *lessonFlags) add(store *memory.Store, cmd *cobra.Command, words []string) error {
	if f.scope = cmp.Or(f.scope, "project"); cmd.Flags().Changed("world") {
		f.scope = "user" // a pool has no projects
	}
	l, err := f.amend(memory.Lesson{Importance: memory.DefaultImportance}, cmd, words)
	if err != nil {
		return err
	} else if err := store.Add([]memory.Lesson{l}); err != nil {
		return err
	}
	fmt.Println(locale.F("Kept: %s", visible.Line(l.Text)))
	return nil
}

func (f *lessonFlags) edit(store *memory.Store, cmd *cobra.Command, args []string) error {
	if len(args) == 1 && cmd.Flags().NFlag() == 0 {
		return locale.Errorf("give the new text, or a flag; see `%s --help`", cmd.CommandPath())
	}
	l, err := findLesson(store, args[0])
	if err != nil {
		return err
	}
	if l, err = f.amend(l, cmd, args[1:]); err != nil {
		return err
	} else if err := store.Update(l); err != nil {
		return err
	}
	fmt.Println(describeLesson(l))
	return nil
}

// amend changes only what the command line names.
func (f *lessonFlags) amend(l memory.Lesson, cmd *cobra.Command, words []string) (memory.Lesson, error) {
	if len(words) > 0 {
		l.Text = strings.Join(words, " ")
	}
	if cmd.Flags().Changed("role") {
		l.Role = memory.RoleNamed(f.role)
	}
	if cmd.Flags().Changed("topic") {
		l.Topic = f.topic
	}
	if cmd.Flags().Changed("importance") {
		if l.Importance = f.importance; l.Importance == 0 { // the store would take 0 for the default
			return l, locale.Errorf("there is no importance %d; give 1, 2 or 3", l.Importance)
		}
	}
	switch scope := strings.ToLower(f.scope); {
	case scope == "user":
		l.Project = ""
	case scope == "project", scope == "" && f.dir != "":
		l.Project = workspace.RealPath(cmp.Or(f.dir, l.Project, "."))
	case scope != "":
		return l, locale.Errorf("there is no scope %q; give project or user", f.scope)
	}
	return l, nil
}

func findLesson(store *memory.Store, id string) (memory.Lesson, error) {
	number, err := strconv.Atoi(id)
	if err != nil {
		return memory.Lesson{}, locale.Errorf("%q is not a lesson's number; `teamtui memory` lists them", id)
	}
	return store.Get(number)
}

// forgetLessons forgets none if one of the ids is wrong.
func forgetLessons(store *memory.Store, _ *cobra.Command, ids []string) error {
	var lessons []memory.Lesson
	for _, id := range ids {
		l, err := findLesson(store, id)
		if err != nil {
			return err
		} else if !slices.ContainsFunc(lessons, func(seen memory.Lesson) bool { return seen.ID == l.ID }) {
			lessons = append(lessons, l)
		}
	}
	for _, l := range lessons {
		if err := store.Forget(l.ID); err != nil {
			return err
		}
		fmt.Println(locale.F("Forgot %s", describeLesson(l)))
	}
	return nil
}

func listLessons(store *memory.Store, query string, asJSON bool) error {
	lessons, err := store.List()
	if err != nil {
		return err
	}
	out := bufio.NewWriter(os.Stdout)
	lessons = slices.DeleteFunc(lessons, func(l memory.Lesson) bool { return !l.Matches(query) })
	if len(lessons) == 0 && !asJSON {
		fmt.Fprintln(out, locale.T("No lessons found; add one with `teamtui memory add TEXT`."))
	}
	for _, l := range lessons {
		if !asJSON {
			fmt.Fprintln(out, describeLesson(l))
		} else if err := visible.WriteJSON(out, l); err != nil {
			return err
		}
	}
	return out.Flush()
}

func describeLesson(l memory.Lesson) string {
	return visible.Line(fmt.Sprint(l.ID, "  ", locale.F("%s (%s, %s): %s", locale.Name(cmp.Or(l.Role, "all")), cmp.Or(l.Project, locale.Name("user")), strconv.Itoa(l.Importance), l.Text)))
}
