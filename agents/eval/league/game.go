package league

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"teamtui/agents/app"
	"teamtui/agents/engine"
	"teamtui/agents/eval"
	"teamtui/agents/memory"
	"teamtui/agents/model"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/world/experience"
	"teamtui/exec/sandbox"
	"teamtui/internal/locale"
)

// Game is one that has ended with scores.
type Game struct {
	Seats    []Seat          `json:"seats"`
	Defaults int             `json:"defaults"` // moves played for a model that gave no legal one
	Usage    model.Usage     `json:"usage"`
	Elapsed  time.Duration   `json:"elapsed"`
	Lessons  []memory.Lesson `json:"lessons,omitempty"` // that it left, if it began with none
}

// Seat is how one did. In a world that deals no parts, its part is its role.
type Seat struct {
	Name  string  `json:"seat"`
	Part  string  `json:"part"`
	Model string  `json:"model,omitempty"`
	Score float64 `json:"score"`
}

// Winners are the parts that had the best score.
func (g Game) Winners() (parts []string) {
	best := slices.MaxFunc(g.Seats, func(a, b Seat) int { return cmp.Compare(a.Score, b.Score) })
	for _, seat := range g.Seats {
		if seat.Score == best.Score {
			parts = append(parts, seat.Part)
		}
	}
	slices.Sort(parts)
	return slices.Compact(parts)
}

func scored(places []record.Seat, scores map[string]float64, parts map[string]string, modelOf func(role string) string) (seats []Seat, err error) {
	for _, place := range places {
		if score, isScored := scores[place.Name]; isScored {
			seats = append(seats, Seat{place.Name, cmp.Or(parts[place.Name], place.Role), modelOf(place.Role), score})
		}
	}
	if seats == nil {
		err = locale.Errorf("this world's result has no `scores` by seat, so there is nothing to measure")
	}
	return seats, err
}

// worldAlone leaves out the team's other steps, which could write to the workspace with nobody at their gates.
func (l *League) worldAlone() *team.Team {
	alone, step := *l.Team, l.Team.StepOfKind(team.World)
	alone.Steps = []team.Step{{Name: step.Name, Kind: step.Kind, World: step.World, Seats: step.Seats, Options: step.Options}}
	return &alone
}

// optionsIn gives a home in a folder. It keeps the user's cache, in which a world may be installed.
func (l *League) optionsIn(folder string, seed int64) app.Options {
	s, own := l.Settings.Apart(folder, l.Workspace.Dir()), l.Settings.Dirs
	s.Dirs.Cache = own.Cache
	rules := engine.Rules{Mode: engine.NoGates, Network: l.Network, AllowExposed: l.AllowExposed, MaxTokens: l.MaxTokens, Seed: &seed}
	return app.Options{
		Settings: s, Workspace: l.Workspace, Team: l.worldAlone(), Hidden: []string{l.Keep, own.Config, own.Data},
		Rules: func(engine.Rules) engine.Rules { return rules },
	}
}

// play has the models play one game, from a pool that holds just these lessons.
func (r *run) play(ctx context.Context, arm Arm, seed int64, lessons []memory.Lesson) (Game, error) {
	folder, err := os.MkdirTemp(r.folder, fmt.Sprintf("%s-seed-%d-", strings.ReplaceAll(string(arm), " ", "-"), seed))
	if err != nil {
		return Game{}, err
	}
	if r.Keep == "" {
		defer sandbox.Remove(folder)
	}
	options := r.optionsIn(folder, seed)
	pool := experience.Of(options.Settings.Dirs, r.Workspace.Dir(), options.Team.Steps[0].World)
	if err := pool.Add(lessons); err != nil {
		return Game{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, r.Timeout)
	defer cancel()
	game, err := sitThrough(ctx, options)
	if err == nil && arm == PoolOff {
		game.Lessons, err = pool.List()
	}
	for i := range game.Lessons { // so that no game's lessons rank higher for having been learnt later
		game.Lessons[i].Updated = time.Time{}
	}
	return game, err
}

func sitThrough(ctx context.Context, options app.Options) (Game, error) {
	started := time.Now()
	session, err := app.Open(options)
	if err != nil {
		return Game{}, err
	}
	reached := ""
	if err = session.Decide(ctx, app.Say{Text: locale.T("Play to win.")}); err == nil {
		reached, err = eval.Attend(ctx, session)
	}
	err = errors.Join(err, session.Close())
	state := session.State()
	game, why := Game{Usage: state.Usage(), Elapsed: time.Since(started)}, ""
	modelOf := func(role string) string {
		return cmp.Or(session.ModelOf(state, role), options.Settings.Endpoint.Label())
	}
	for _, entry := range state.Entries {
		switch {
		case entry.Kind == engine.ResultEntry && err == nil:
			game.Seats, err = scored(engine.View[record.Table](state).Seats, entry.World.Scores, entry.World.Parts, modelOf)
			return game, err
		case entry.Notice.Code == "default_played":
			game.Defaults++
		case entry.Kind == engine.NoticeEntry:
			why = entry.Notice.String()
		}
	}
	if reached != "" {
		return game, locale.Errorf("the game stopped at the cap on %s; see --max-tokens and --timeout", locale.T(reached))
	}
	return game, cmp.Or(err, errors.New(why))
}
