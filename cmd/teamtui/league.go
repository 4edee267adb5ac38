package main

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"teamtui/agents/eval/league"
	"teamtui/agents/team"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
	"teamtui/ui/headless"
	"teamtui/ui/scoreboard"
)

// teamInWorld is the team with a world that eval's argument names, or its --team if there is none. For an eval on tasks it is nil.
func teamInWorld(args, flagged []string, hasFlag bool) (*team.Team, error) {
	names := args
	if hasFlag && len(args) == 0 {
		names = flagged
	}
	if len(names) == 0 {
		return nil, nil
	}
	_, statErr := os.Stat(names[0])
	isTeamFile := slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(names[0]))) && filepath.Base(names[0]) != "task.yaml"
	if len(args) > 0 && statErr == nil && !isTeamFile {
		return nil, nil
	}
	dirs, err := settings.Locate()
	if err != nil {
		return nil, err
	}
	t, err := team.Load(names[0], team.FoldersOf(dirs.Config, "."))
	switch {
	case err != nil && (isTeamFile || len(args) == 0):
		return nil, err
	case t == nil || t.StepOfKind(team.World).Name == "":
		return nil, nil
	case len(names) > 1 || hasFlag && len(args) > 0:
		return nil, locale.Errorf("name one team with a world; to compare models, seat a role for each in that team")
	}
	return t, nil
}

func evalWorld(ctx context.Context, l league.League, model string, asJSON bool) (err error) {
	if l.Settings, err = loadSettings(".", model); err != nil {
		return err
	}
	dirs := l.Settings.Dirs
	l.AllowExposed = l.AllowExposed || l.Settings.AllowExposed
	l.Workspace, err = workspace.Open(".", dirs.Config, dirs.Data, dirs.Cache)
	if err := cmp.Or(err, l.Settings.Ready(), l.Check()); err != nil {
		return err
	}
	board := scoreboard.NewLeague(os.Stdout, asJSON, &l)
	board.Begin()
	standings, err := l.Run(ctx, board.Progress)
	if err != nil {
		return err
	}
	if board.Finish(standings); !standings.Complete {
		return exitStatus(headless.ExitFailed)
	}
	return nil
}
