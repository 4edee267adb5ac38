package accordion

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestRowsGoToTheHeavyAndTitlesToTheRest(t *testing.T) {
	for _, c := range []struct {
		claims []Claim
		room   int
		want   []int
	}{
		{[]Claim{{}, {Weight: 1}, {}, {Weight: 1}}, 22, []int{1, 10, 1, 10}},
		{[]Claim{{Weight: 3}, {Weight: 1}}, 40, []int{30, 10}},
		{[]Claim{{Weight: 1}, {Weight: 3, Most: 5}}, 20, []int{15, 5}},
		{[]Claim{{Weight: 1}, {Weight: 1}, {Weight: 1}}, 11, []int{5, 5, 1}},
		{[]Claim{{}, {}, {}, {}, {Weight: 1}}, 5, []int{1, 1, 0, 0, 3}},
	} {
		if got := Heights(c.claims, c.room); !slices.Equal(got, c.want) {
			t.Errorf("%v in %d rows gives %v, want %v", c.claims, c.room, got, c.want)
		}
	}
}

func TestTheColumnIsAlwaysFullAndTheHeaviestIsNeverLeftOut(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 5000 {
		claims, room := make([]Claim, 1+random.IntN(12)), 1+random.IntN(60)
		for i := range claims {
			claims[i] = Claim{Weight: random.IntN(3), Most: random.IntN(2) * (3 + random.IntN(20))}
		}
		heaviest := random.IntN(len(claims))
		claims[heaviest].Weight = 3
		heights, sum := Heights(claims, room), 0
		for _, height := range heights {
			sum += height
		}
		if sum != room || slices.Min(heights) < 0 || heights[heaviest] < min(room/2, 3) {
			t.Fatalf("%v in %d rows gives %v", claims, room, heights)
		}
	}
}
