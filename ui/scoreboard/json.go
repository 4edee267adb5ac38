package scoreboard

import (
	"slices"
	"time"

	"teamtui/agents/eval"
	"teamtui/agents/model"
)

type spent struct {
	Input   int      `json:"input_tokens"`
	Cached  int      `json:"cached_tokens"`
	Output  int      `json:"output_tokens"`
	Cost    *float64 `json:"cost"`
	Seconds float64  `json:"seconds"`
}

func spentOf(u model.Usage, elapsed time.Duration) spent {
	return spent{u.Input, u.Cached, u.Output, orNull(u.Cost, u.Priced), seconds(elapsed)}
}

func seconds(d time.Duration) float64 { return float64(d.Milliseconds()) / 1000 }

func orNull(value float64, known bool) *float64 {
	if !known {
		return nil
	}
	return &value
}

type attempt struct {
	Type    string `json:"type"`
	Task    string `json:"task"`
	Team    string `json:"team"`
	Status  string `json:"status"`
	Why     string `json:"why,omitempty"`
	Cap     string `json:"cap,omitempty"`
	Resumed bool   `json:"resumed,omitempty"`
	spent
}

func attemptLine(p eval.Progress) attempt {
	line := attempt{"attempt", p.Task, p.Entrant, "failed", p.Result.Why, p.Result.Cap, p.Resumed, spentOf(p.Result.Usage, p.Result.Elapsed)}
	if p.Err != nil {
		line.Status, line.Why = "not scored", p.Err.Error()
	} else if p.Result.Passed {
		line.Status = "passed"
	}
	return line
}

type score struct {
	Team     string         `json:"team"`
	Passed   int            `json:"passed"`
	Total    int            `json:"total"`
	Rate     *float64       `json:"pass_at_1"`
	Interval [2]float64     `json:"interval"`
	Removed  *float64       `json:"failures_removed"`
	Gained   int            `json:"gained"`
	Lost     int            `json:"lost"`
	Capped   int            `json:"capped"`
	Caps     map[string]int `json:"caps"`
	spent
}

// result has the first named team's score at its top, for scripts that ask about one team.
type result struct {
	Type string `json:"type"`
	score
	Model    string  `json:"model"`
	Complete bool    `json:"complete"`
	Elapsed  float64 `json:"elapsed_seconds"`
	Teams    []score `json:"teams"`
}

func (b *Board) resultLine(standings eval.Standings) result {
	line := result{Type: "result", Model: b.eval.Settings.Endpoint.Label(), Complete: standings.Complete, Elapsed: seconds(time.Since(b.started))}
	for _, s := range standings.Scores {
		rate, low, high := s.Rate()
		line.Teams = append(line.Teams, score{
			s.Name, s.Passed, s.Total, orNull(rate, s.Total > 0), [2]float64{low, high}, orNull(s.Removed()), s.Gained, s.Lost, s.Capped, s.Caps, spentOf(s.Usage, s.Elapsed),
		})
	}
	line.score = line.Teams[slices.IndexFunc(standings.Scores, func(s eval.Score) bool { return !s.Unasked })]
	return line
}
