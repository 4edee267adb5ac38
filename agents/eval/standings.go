package eval

import (
	"math"
	"slices"
	"time"

	"teamtui/agents/model"
)

// Standings compare the entrants on the tasks for which every named one has a result.
type Standings struct {
	Scores   []Score // in the order of the entrants
	Complete bool    // that is all of the tasks
}

// Score is one entrant's sum.
type Score struct {
	Entrant
	Passed, Total int
	Capped        int            // attempts that a cap stopped
	Caps          map[string]int // the same, by cap
	Usage         model.Usage
	Elapsed       time.Duration // summed over the attempts
	// Against the bare call, on the tasks that both have a result for.
	BareFailed, Gained, Lost int
}

func rank(entrants []Entrant, results [][]*Result) Standings {
	standings := Standings{Complete: true}
	for _, entrant := range entrants {
		standings.Scores = append(standings.Scores, Score{Entrant: entrant, Caps: map[string]int{}, Usage: model.Usage{Priced: true}})
	}
	bare := slices.IndexFunc(entrants, func(entrant Entrant) bool { return entrant.Team == nil })
	for task := range results[0] {
		common := true
		for i, entrant := range entrants {
			common = common && (entrant.Unasked || results[i][task] != nil)
		}
		standings.Complete = standings.Complete && common
		for i := range entrants {
			if result := results[i][task]; common && result != nil {
				standings.Scores[i].add(*result)
				if bare >= 0 && bare != i && results[bare][task] != nil {
					standings.Scores[i].compare(result.Passed, results[bare][task].Passed)
				}
			}
		}
	}
	return standings
}

func (s *Score) add(r Result) {
	s.Total++
	if r.Cap != "" {
		s.Caps[r.Cap]++
	}
	s.Passed, s.Capped, s.Elapsed = s.Passed+oneIf(r.Passed), s.Capped+oneIf(r.Cap != ""), s.Elapsed+r.Elapsed
	u := &s.Usage
	u.Input, u.Cached, u.Output = u.Input+r.Usage.Input, u.Cached+r.Usage.Cached, u.Output+r.Usage.Output
	u.Cost, u.Priced = u.Cost+r.Usage.Cost, u.Priced && r.Usage.Priced
}

func (s *Score) compare(passed, barePassed bool) {
	s.BareFailed += oneIf(!barePassed)
	s.Gained += oneIf(passed && !barePassed)
	s.Lost += oneIf(!passed && barePassed)
}

func oneIf(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

// Rate is pass@1 with its 95% Wilson interval. Without a task, all that is known is that it lies between 0 and 1.
func (s Score) Rate() (rate, low, high float64) { return Wilson(float64(s.Passed), float64(s.Total)) }

// Wilson gives a share with its 95% interval.
func Wilson(passed, total float64) (rate, low, high float64) {
	const z = 1.959964
	rate = passed / max(total, 1)
	centre, spread := passed+z*z/2, z*math.Sqrt(passed*(1-rate)+z*z/4)
	return rate, max((centre-spread)/(total+z*z), 0), min((centre+spread)/(total+z*z), 1)
}

// Removed is the share of the bare call's failures that are gone, net of new ones, if it had any.
func (s Score) Removed() (share float64, known bool) {
	return float64(s.Gained-s.Lost) / float64(max(s.BareFailed, 1)), s.BareFailed > 0
}
