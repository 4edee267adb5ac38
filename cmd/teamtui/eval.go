package main

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"teamtui/agents/eval"
	"teamtui/agents/eval/league"
	"teamtui/agents/team"
	"teamtui/internal/locale"
	"teamtui/ui/headless"
	"teamtui/ui/scoreboard"
)

func evalCommand() *cobra.Command {
	var e eval.Eval
	var teams []string
	var model string
	var poolParts []string
	var limit, seed, games int
	var asJSON, noBaseline bool
	cmd := &cobra.Command{
		Use: "eval FILE|TEAM", Short: "Measure teams on a set of tasks, or in a world",
		Long: `Measure teams on tasks with hidden tests, beside one bare call of the same model.
FILE is HumanEval, MBPP or QuixBugs as published, or a folder of your own tasks. An interrupted eval resumes.
A TEAM with a world plays many seeds, without and with its pool of experience, beside random play.

Exit status: 0 every task is scored, passed or not; 1 some are not; 2 wrong usage or settings.`,
		Example: "  teamtui eval HumanEval.jsonl.gz --team solo --team default --limit 20\n  teamtui eval werewolf --games 50",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if cmd.Flags().Changed("limit") && limit <= 0 || e.Jobs <= 0 || e.MaxTokens <= 0 || e.Timeout <= 0 {
				return locale.Errorf("--limit, --jobs, --max-tokens and --timeout take a number above 0")
			}
			playing, err := teamInWorld(args, teams, cmd.Flags().Changed("team"))
			switch {
			case err != nil:
				return err
			case playing != nil:
				l := league.League{Team: playing, Games: cmp.Or(limit, games), Seed: int64(seed), PoolParts: poolParts, Limits: e.Limits}
				return evalWorld(cmd.Context(), l, model, asJSON)
			case len(args) != 1:
				return locale.Errorf("name one file or folder of tasks, as in `teamtui eval HumanEval.jsonl.gz`")
			case cmd.Flags().Changed("games") || poolParts != nil:
				return locale.Errorf("--games and --pool are for a team with a world, as in `teamtui eval werewolf`")
			}
			e.Source = args[0]
			if e.Tasks, err = eval.Load(e.Source); err != nil {
				return err
			}
			if cmd.Flags().Changed("seed") {
				eval.Shuffle(e.Tasks, seed)
			}
			if limit > 0 {
				e.Tasks = e.Tasks[:min(limit, len(e.Tasks))]
			}
			if e.Settings, err = loadSettings(".", model); err != nil {
				return err
			}
			e.AllowExposed = e.AllowExposed || e.Settings.AllowExposed
			e.Entrants, err = entrants(teams, !noBaseline, team.FoldersOf(e.Settings.Dirs.Config, "."))
			if err := cmp.Or(err, e.Settings.Ready()); err != nil {
				return err
			}
			board := scoreboard.New(os.Stdout, asJSON, &e)
			board.Begin()
			standings, err := e.Run(cmd.Context(), board.Progress)
			if err != nil {
				return err
			}
			if board.Finish(standings); !standings.Complete {
				return exitStatus(headless.ExitFailed)
			}
			return nil
		},
	}
	flags := cmd.Flags()
	flags.StringArrayVar(&teams, "team", []string{team.Default}, "a team's `NAME` or file, or bare; repeat it to compare several")
	flags.StringVar(&model, "model", "", "the model's `NAME`")
	flags.IntVar(&limit, "limit", 0, "take the first `N` tasks")
	flags.IntVar(&seed, "seed", 0, "shuffle the tasks before --limit; the same `N` gives the same order")
	flags.IntVar(&games, "games", 20, "in a world, play `N` seeds, from --seed on")
	flags.StringSliceVar(&poolParts, "pool", nil, "in a world, give lessons only to these `PARTS`, with commas between them")
	flags.IntVar(&e.Jobs, "jobs", 4, "make `N` attempts at once")
	flags.IntVar(&e.MaxTokens, "max-tokens", eval.DefaultMaxTokens, "stop a team after `N` uncached tokens on one task")
	flags.DurationVar(&e.Timeout, "timeout", time.Hour, "stop a team after this `TIME` on one task")
	flags.BoolVar(&noBaseline, "no-baseline", false, "leave out the bare call")
	flags.BoolVar(&e.Fresh, "fresh", false, "forget the results of an interrupted run")
	flags.StringVar(&e.Keep, "keep", "", "keep each attempt's workspace and session in `DIR`")
	flags.BoolVar(&e.Network, "network", false, "let commands and hidden tests use the network")
	flags.BoolVar(&e.AllowExposed, "allow-exposed", false, "run commands although this machine cannot keep all of the sandbox's promises")
	addJSONFlag(cmd, &asJSON)
	return cmd
}

func entrants(names []string, withBaseline bool, folders team.Folders) (list []eval.Entrant, err error) {
	has := func(name string) bool {
		return slices.ContainsFunc(list, func(entrant eval.Entrant) bool { return entrant.Name == name })
	}
	for _, name := range names {
		entrant := eval.Entrant{Name: eval.Bare}
		if !strings.EqualFold(name, eval.Bare) {
			entrant.Name = name
			if entrant.Team, err = team.Load(name, folders); err != nil {
				return nil, err
			}
		}
		if !has(entrant.Name) {
			list = append(list, entrant)
		}
	}
	if withBaseline && !has(eval.Bare) {
		list = slices.Insert(list, 0, eval.Entrant{Name: eval.Bare, Unasked: true})
	}
	return list, nil
}
