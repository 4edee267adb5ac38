package league

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"teamtui/agents/memory"
)

// Five allies win and lose together. Counted as five trials, their interval would hold the truth in about 6 leagues of 10.
func TestIntervalsHoldTheTruthAlthoughSeatsWinTogether(t *testing.T) {
	const leagues, truth = 1000, 0.3
	dice, held := rand.New(rand.NewPCG(1, 1)), 0
	for range leagues {
		var games []Game
		for range 30 {
			seat := Seat{Part: "villager"}
			if dice.Float64() < truth {
				seat.Score = 1
			}
			games = append(games, Game{Seats: slices.Repeat([]Seat{seat}, 5)})
		}
		if r := rate(map[Arm][]Game{Random: games})[0].Rates[0]; r.Low <= truth && truth <= r.High {
			held++
		}
	}
	if held < 930 || held > 985 {
		t.Errorf("%d of %d intervals hold the truth", held, leagues)
	}
}

func TestPointsGetStudentsInterval(t *testing.T) {
	var games []Game
	for _, score := range []float64{2, 4, 6, 8, 10} {
		games = append(games, Game{Seats: []Seat{{Part: "bidder", Score: score}}})
	}
	column := rate(map[Arm][]Game{PoolOff: games})[0]
	if r := column.Rates[0]; !column.IsPoints || r.Mean != 6 || math.Abs(r.High-(6+2.776*math.Sqrt2)) > 0.02 {
		t.Errorf("got %+v", column)
	}
	if r := rate(map[Arm][]Game{PoolOff: games[:4]})[0].Rates[0]; r.HasInterval {
		t.Errorf("four games give %+v", r)
	}
}

func TestRatesByPartAndModel(t *testing.T) {
	game := Game{Seats: []Seat{{"1", "wolf", "a", 1}, {"2", "seer", "a", 0}, {"3", "wolf", "b", 1}}}
	var groups []Group
	var means []float64
	for _, r := range rate(map[Arm][]Game{PoolOn: {game}})[0].Rates {
		groups, means = append(groups, r.Group), append(means, r.Mean)
	}
	want := []Group{{"seer", ""}, {"wolf", ""}, {"", "a"}, {"", "b"}, {"seer", "a"}, {"wolf", "a"}, {"wolf", "b"}}
	if !slices.Equal(groups, want) || !slices.Equal(means, []float64{0, 1, 0.5, 1, 0, 1, 1}) {
		t.Errorf("got %v with %v", groups, means)
	}
}

func TestAPoolNeverHoldsItsOwnGame(t *testing.T) {
	for _, count := range []int{1, 2, poolGames + 1, 3 * poolGames} {
		games := make([]Game, count)
		for i := range games {
			games[i].Lessons = []memory.Lesson{{ID: i, Role: "seer"}, {ID: i, Role: "wolf"}}
		}
		for i := range games {
			pool := poolFor(i, games, []string{"Seer"})
			if len(pool) != min(count-1, poolGames) || slices.ContainsFunc(pool, func(l memory.Lesson) bool { return l.ID == i || l.Role != "seer" }) {
				t.Fatalf("game %d of %d gets %v", i, count, pool)
			}
		}
	}
}
