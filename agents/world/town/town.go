// Package town is a world in which residents plan their day, meet, talk and reflect, and news goes round.
// Code walks them and skips the time between meetings, so a day takes few calls. Memory is teamtui's: the town only says how much each thing matters.
//
// setting.go decides who plays and for how long, clock.go runs a frame, asks.go and talk.go have the moves, and rumours.go follows the facts.
package town

import (
	"context"
	"encoding/json"
	"math/rand/v2"

	"teamtui/agents/world"
	"teamtui/agents/world/builtin"
	"teamtui/internal/locale"
)

func init() {
	builtin.Register(builtin.Entry{Name: "town", Open: func(builtin.Host) builtin.World { return &openTown{} }, Player: player})
}

// openTown keeps the town that it read last, since reading takes longer than a frame.
type openTown struct{ last *source }

func (*openTown) Close() {}

func (o *openTown) Play(_ context.Context, request world.Request) (frame world.Frame, err error) {
	s := state{Language: request.Language} // which then stays, since the built-in residents' names go with it
	if !request.IsFirst() {
		s.Language = ""
		if err := json.Unmarshal(request.State, &s); err != nil {
			return frame, locale.Errorf("the town's state cannot be read; start a new session: %w", err)
		}
	}
	if request.Language = s.Language; o.last == nil || !o.last.isOf(request) {
		if o.last, err = readSource(request); err != nil {
			return frame, err
		}
	}
	d := day{state: &s, source: o.last, frame: &frame, dice: rand.New(rand.NewPCG(uint64(request.Seed), uint64(s.Moves)))}
	if request.IsFirst() {
		err = d.begin(request)
	} else {
		err = d.resume(request)
	}
	if err != nil {
		return world.Frame{}, err
	}
	if d.needsMap {
		frame.View = d.views()
	}
	frame.State = world.JSON(s)
	return frame, nil
}
