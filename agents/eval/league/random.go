package league

import (
	"context"
	"path/filepath"

	"teamtui/agents/app"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/world/builtin"
	"teamtui/agents/world/rehearsal"
	"teamtui/internal/locale"
)

// randomGames is how many are played for each of the models', since they cost nothing.
const randomGames = 10

// playAtRandom also finds a world that is broken or gives no scores, before anything is paid for.
func (r *run) playAtRandom(ctx context.Context) ([]Game, error) {
	session, err := app.Open(r.optionsIn(filepath.Join(r.folder, string(Random)), r.Seed))
	if err != nil {
		return nil, err
	}
	defer session.Close()
	open, request, err := session.OpenWorld()
	if err != nil {
		return nil, locale.Errorf("the world cannot be played: %w", err)
	}
	defer open.Close()
	step, games := r.Team.StepOfKind(team.World), make([]Game, r.Games*randomGames)
	if builtin.Named(step.World.Name).IsLive {
		games = games[:r.Games]
	}
	for i := range games {
		request.Seed = r.Seed + int64(i)
		var names []string
		result, err := rehearsal.Play(ctx, open, request, func(e rehearsal.Exchange) error {
			names = e.Frame.SeatsAfter(e.Request)
			return ctx.Err()
		})
		if err != nil {
			return nil, locale.Errorf("random play with seed %d: %w", request.Seed, err)
		}
		if games[i].Seats, err = scored(placesOf(step.Seats, names), result.Scores, result.Parts, func(string) string { return "" }); err != nil {
			return nil, err
		}
	}
	return games, nil
}

func placesOf(seating team.Seating, names []string) (places []record.Seat) {
	for i, name := range names {
		places = append(places, record.Seat{Name: name, Role: seating.RoleAt(i)})
	}
	return places
}
