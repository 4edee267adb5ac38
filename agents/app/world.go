package app

import (
	"context"

	"teamtui/agents/team"
	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/agents/world/launch"
	"teamtui/agents/world/rehearsal"
	"teamtui/internal/locale"
)

// OpenWorld gives the team's world apart from any job, with its first request but for the seed. The caller closes it.
func (s *Session) OpenWorld() (builtin.World, world.Request, error) {
	step := s.State().Team.StepOfKind(team.World)
	seats := step.Seats.Names()
	first := world.Request{Seats: append([]string{}, seats...), Options: step.Options.JSON(), Language: "en"}
	if install, err := launch.Missing(s.runner.Host(), step.World); err != nil {
		return nil, first, err
	} else if install.Script != "" {
		return nil, first, locale.Errorf("it is not installed yet; play it once, and approve its install")
	}
	w, err := launch.Open(s.runner.Host(), step.World)
	return w, first, err
}

// CheckWorld plays that world at random, from a seed on, and stores nothing.
func (s *Session) CheckWorld(ctx context.Context, seed int64) (rehearsal.Report, error) {
	played, first, err := s.OpenWorld()
	if err != nil {
		return rehearsal.Report{}, err
	}
	defer played.Close()
	first.Seed = seed
	if builtin.Named(s.State().Team.StepOfKind(team.World).World.Name).IsLive {
		return rehearsal.CheckStart(ctx, played, first)
	}
	replayed, _, err := s.OpenWorld()
	if err != nil {
		return rehearsal.Report{}, err
	}
	defer replayed.Close()
	return rehearsal.Check(ctx, played, replayed, first)
}
