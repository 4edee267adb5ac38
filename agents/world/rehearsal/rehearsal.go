// Package rehearsal plays a world with random legal moves and no model, to find its faults before anyone pays for a game.
package rehearsal

import (
	"context"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"

	"teamtui/agents/world"
	"teamtui/agents/world/action"
	"teamtui/agents/world/builtin"
	"teamtui/internal/locale"
)

const (
	longestGame = 10_000 // frames
	games       = 20
	enough      = 3000 // frames, after which no further game is begun
	liveFrames  = 6
)

// Exchange is a request, and the frame that answered it.
type Exchange struct {
	Request world.Request
	Frame   world.Frame
}

// Play plays one game from its first request. The seed also decides the moves, and each free text in them is a mark of its own.
// If see is not nil it gets each exchange, and can end the game with an error.
func Play(ctx context.Context, w builtin.World, request world.Request, see func(Exchange) error) (*world.Result, error) {
	dice, marks, idle := rand.New(rand.NewPCG(uint64(request.Seed), 0)), 0, 0
	words := func() string { marks++; return fmt.Sprintf(markForm, marks) }
	request.Actions = map[string]json.RawMessage{}
	for number := 1; number <= longestGame; number++ {
		frame, err := w.Play(ctx, request)
		if err == nil && see != nil {
			err = see(Exchange{request, frame})
		}
		if idle++; len(frame.Ask) > 0 {
			idle = 0
		}
		switch {
		case err != nil:
			return nil, locale.Errorf("frame %d: %w", number, err)
		case frame.Result != nil:
			return frame.Result, nil
		case idle == world.MaxIdleFrames:
			return nil, locale.Errorf("it never ends: %d frames in a row ask nobody; ask a seat, or give a `result`", idle)
		}
		request.State, request.Seats, request.Actions = frame.State, frame.SeatsAfter(request), map[string]json.RawMessage{}
		for _, ask := range frame.Ask {
			if request.Actions[ask.Seat] = action.Must(ask.Action).Random(dice, words); request.Actions[ask.Seat] == nil {
				request.Actions[ask.Seat] = ask.Default
			}
		}
	}
	return nil, locale.Errorf("it did not end within %d frames; give a `result` after some rounds, whatever the moves", longestGame)
}

// Report says how much a check has played.
type Report struct{ Games, Frames int }

// Check plays several seeds and looks for leaks. It then sends every request again, last first, to another opening of the same world.
func Check(ctx context.Context, played, replayed builtin.World, first world.Request) (report Report, err error) {
	for ; report.Games < games && report.Frames < enough; first.Seed++ {
		var exchanges []Exchange
		var known knowledge
		_, err := Play(ctx, played, first, func(e Exchange) error {
			exchanges = append(exchanges, e)
			return known.follow(e)
		})
		if err == nil {
			err = replay(ctx, replayed, exchanges)
		}
		if err != nil {
			return report, locale.Errorf("with seed %d, %w", first.Seed, err)
		}
		report.Games, report.Frames = report.Games+1, report.Frames+len(exchanges)
	}
	return report, nil
}

// CheckStart plays only the first frames, of a live world, which takes its time and does not repeat itself.
func CheckStart(ctx context.Context, w builtin.World, first world.Request) (Report, error) {
	report := Report{Games: 1}
	_, err := Play(ctx, w, first, func(Exchange) error {
		if report.Frames++; report.Frames == liveFrames {
			return context.Canceled
		}
		return nil
	})
	if report.Frames == liveFrames {
		return report, nil
	}
	return report, err
}

func replay(ctx context.Context, w builtin.World, exchanges []Exchange) error {
	for i, e := range slices.Backward(exchanges) {
		again, err := w.Play(ctx, e.Request)
		if err != nil {
			return locale.Errorf("frame %d, when its request was sent again as after a resume: %w", i+1, err)
		}
		if key := firstDifference(e.Frame, again); key != "" {
			return locale.Errorf("frame %d: its `%s` differs in a replay of the same request; keep all in the state, and draw only from the seed", i+1, key)
		}
	}
	return nil
}

func firstDifference(a, b world.Frame) string {
	var first, second map[string]any
	_, _ = json.Unmarshal(world.JSON(a), &first), json.Unmarshal(world.JSON(b), &second)
	for _, key := range world.FrameKeys {
		if !reflect.DeepEqual(first[key], second[key]) {
			return key
		}
	}
	return ""
}
