package league

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"teamtui/agents/eval"
	"teamtui/agents/model"
)

// Group is the seats that have a part, a model, or both.
type Group struct{ Part, Model string }

// Compare puts parts first, then models, then each model's parts.
func (g Group) Compare(other Group) int {
	rank := func(g Group) int { return min(len(g.Model), 1) * (1 + min(len(g.Part), 1)) }
	return cmp.Or(rank(g)-rank(other), cmp.Compare(g.Model, other.Model), cmp.Compare(g.Part, other.Part))
}

// Rate is a group's mean score, with a 95% interval. The seats of one game win and lose together,
// so a game counts once, with the mean of the group's seats in it.
type Rate struct {
	Group
	Games           int
	Mean, Low, High float64
	HasInterval     bool
}

// Column is one arm's sum.
type Column struct {
	Arm
	Games    int
	IsPoints bool // some score of the league is not between 0 and 1, so the means are not win rates
	Rates    []Rate
	Usage    model.Usage
	Defaults int
	Elapsed  time.Duration // summed over the games
}

func rate(played map[Arm][]Game) (columns []Column) {
	isPoints := false
	for _, game := range slices.Concat(slices.Collect(maps.Values(played))...) {
		isPoints = isPoints || slices.ContainsFunc(game.Seats, func(seat Seat) bool { return seat.Score < 0 || seat.Score > 1 })
	}
	for _, arm := range []Arm{Random, PoolOff, PoolOn} {
		if len(played[arm]) == 0 {
			continue
		}
		column, samples := Column{Arm: arm, Games: len(played[arm]), IsPoints: isPoints}, map[Group][]float64{}
		for _, game := range played[arm] {
			column.Usage, column.Defaults = column.Usage.Plus(game.Usage), column.Defaults+game.Defaults
			column.Elapsed += game.Elapsed
			for group, scores := range game.groups() {
				samples[group] = append(samples[group], sum(scores)/float64(len(scores)))
			}
		}
		for _, group := range slices.SortedFunc(maps.Keys(samples), Group.Compare) {
			column.Rates = append(column.Rates, estimate(group, samples[group], isPoints))
		}
		columns = append(columns, column)
	}
	return columns
}

func (g Game) groups() map[Group][]float64 {
	scores := map[Group][]float64{}
	isMixed := slices.ContainsFunc(g.Seats, func(seat Seat) bool { return seat.Model != g.Seats[0].Model })
	for _, seat := range g.Seats {
		groups := []Group{{Part: seat.Part}}
		if seat.Model != "" {
			groups = append(groups, Group{Model: seat.Model})
		}
		if isMixed {
			groups = append(groups, Group{seat.Part, seat.Model})
		}
		for _, group := range groups {
			scores[group] = append(scores[group], seat.Score)
		}
	}
	return scores
}

// estimate uses Wilson's interval for win rates. That is for wins and losses; a share between them varies less, so it errs wide.
func estimate(group Group, samples []float64, isPoints bool) Rate {
	n := float64(len(samples))
	r := Rate{Group: group, Games: len(samples), Mean: sum(samples) / n, HasInterval: !isPoints || n > 4}
	if !isPoints {
		_, r.Low, r.High = eval.Wilson(sum(samples), n)
	} else if r.HasInterval {
		squares := 0.0
		for _, sample := range samples {
			squares += (sample - r.Mean) * (sample - r.Mean)
		}
		spread := student(n-1) * math.Sqrt(squares/(n-1)/n)
		r.Low, r.High = r.Mean-spread, r.Mean+spread
	}
	return r
}

// student is the 97.5% point of the t distribution, by its series in the degrees of freedom. From 4 on it is right to 0.01.
func student(freedom float64) float64 {
	return 1.959964 + (2.372271+(2.822499+2.555850/freedom)/freedom)/freedom
}

func sum(numbers []float64) (total float64) {
	for _, number := range numbers {
		total += number
	}
	return total
}
