// Package league measures a team in its world. It plays the same seeds with an empty pool of experience and then
// with the lessons of the other seeds' games, beside random legal play. Every game has a home of its own,
// so the user's pool and sessions are neither read nor written.
package league

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"

	"teamtui/agents/eval"
	"teamtui/agents/memory"
	"teamtui/agents/team"
	"teamtui/exec/sandbox"
	"teamtui/exec/workspace"
	"teamtui/internal/locale"
	"teamtui/internal/settings"
)

// maxGames narrows an interval to a point either way.
const maxGames = 10_000

// Arm is one way to play.
type Arm string

// The arms, in the order in which they are played.
const (
	Random  Arm = "random"
	PoolOff Arm = "pool off"
	PoolOn  Arm = "pool on"
)

// League is one measurement. The caller has called Check and Settings.Ready.
type League struct {
	Settings  settings.Settings
	Workspace *workspace.Workspace // in which a world's command is found; nothing is written to it
	Team      *team.Team
	Games     int
	Seed      int64    // the first
	PoolParts []string // the only parts that get lessons, unless nil
	eval.Limits
}

// Progress tells of a models' game that has ended.
type Progress struct {
	Arm         Arm
	Seed        int64
	Game        Game
	Err         error // why it has no result
	Resumed     bool
	Done, Total int
}

// Standings has a column for each arm that was played.
type Standings struct {
	Columns  []Column
	Complete bool
}

// run is a League in progress. Its mutex guards the counts, and keeps reports in order.
type run struct {
	*League
	sync.Mutex
	folder        string
	report        func(Progress)
	journals      []eval.Journal[Game]
	done, outages int
}

// Check refuses a league that cannot be played.
func (l *League) Check() error {
	if l.Games < 1 || l.Games > maxGames {
		return locale.Errorf("--games takes a number from 1 to %d", maxGames)
	}
	return nil
}

// Run rates what has finished, even if ctx ends, and keeps the results until a run is complete.
// An error means that no model was called.
func (l *League) Run(ctx context.Context, report func(Progress)) (Standings, error) {
	r := &run{League: l, report: report, folder: l.Keep}
	var err error
	if l.Keep == "" {
		r.folder, err = os.MkdirTemp("", "teamtui-eval-")
		defer sandbox.Remove(r.folder)
	} else if err = os.MkdirAll(l.Keep, 0o755); err != nil {
		err = fmt.Errorf("--keep: %w", err)
	}
	if err != nil {
		return Standings{}, err
	}
	random, err := r.playAtRandom(ctx)
	if err != nil {
		return Standings{}, err
	}
	if err := l.checkPoolParts(random); err != nil {
		return Standings{}, err
	}
	played := map[Arm][]Game{Random: random}
	off := r.playAll(ctx, PoolOff, func(int) []memory.Lesson { return nil })
	played[PoolOff] = off
	isComplete := len(off) == l.Games
	if isComplete && l.Games > 1 && slices.ContainsFunc(off, func(game Game) bool { return len(game.Lessons) > 0 }) {
		played[PoolOn] = r.playAll(ctx, PoolOn, func(i int) []memory.Lesson { return poolFor(i, off, l.PoolParts) })
		isComplete = len(played[PoolOn]) == l.Games
	}
	if isComplete {
		for _, journal := range r.journals {
			journal.Forget()
		}
	}
	return Standings{rate(played), isComplete}, nil
}

// playAll gives the games that finished, in the order of their seeds.
func (r *run) playAll(ctx context.Context, arm Arm, pool func(game int) []memory.Lesson) []Game {
	games := make([]Game, r.Games)
	var workers sync.WaitGroup
	slots := make(chan struct{}, r.Jobs)
	for i := range games {
		p, lessons := Progress{Arm: arm, Seed: r.Seed + int64(i)}, pool(i)
		journal := eval.JournalOf[Game](r.Settings, []any{arm, p.Seed, lessons, r.Workspace.Dir(), locale.IsChinese()}, r.Team, r.MaxTokens, r.Network)
		if r.journals = append(r.journals, journal); r.Fresh {
			journal.Forget()
		}
		slots <- struct{}{}
		workers.Go(func() {
			defer func() { <-slots }()
			switch earlier := journal.Read(); {
			case earlier != nil:
				p.Game, p.Resumed = *earlier, true
			case ctx.Err() != nil || r.hasGivenUp():
				return
			default:
				if p.Game, p.Err = r.play(ctx, arm, p.Seed, lessons); p.Err == nil {
					p.Err = journal.Write(p.Game)
				}
			}
			if p.Err == nil {
				games[i] = p.Game
			}
			if p.Err == nil || ctx.Err() == nil {
				r.tell(p)
			}
		})
	}
	workers.Wait()
	return slices.DeleteFunc(games, func(game Game) bool { return game.Seats == nil })
}

func (r *run) hasGivenUp() bool {
	r.Lock()
	defer r.Unlock()
	return r.outages >= eval.MaxOutages
}

func (r *run) tell(p Progress) {
	r.Lock()
	defer r.Unlock()
	if p.Err != nil {
		r.outages++
	} else if !p.Resumed {
		r.outages = 0
	}
	p.Done, p.Total = r.done%r.Games+1, r.Games
	r.done++
	r.report(p)
}
