package scoreboard

import (
	"time"

	"teamtui/agents/eval/league"
)

type gameLine struct {
	Type     string        `json:"type"`
	Arm      league.Arm    `json:"arm"`
	Seed     int64         `json:"seed"`
	Status   string        `json:"status"`
	Why      string        `json:"why,omitempty"`
	Resumed  bool          `json:"resumed,omitempty"`
	Seats    []league.Seat `json:"seats,omitempty"`
	Defaults int           `json:"default_moves"`
	spent
}

func gameLineOf(p league.Progress) gameLine {
	line := gameLine{"game", p.Arm, p.Seed, "scored", "", p.Resumed, p.Game.Seats, p.Game.Defaults, spentOf(p.Game.Usage, p.Game.Elapsed)}
	if p.Err != nil {
		line.Status, line.Why = "not scored", p.Err.Error()
	}
	return line
}

type rateJSON struct {
	Part     string      `json:"part,omitempty"`
	Model    string      `json:"model,omitempty"`
	Games    int         `json:"games"`
	Mean     float64     `json:"mean"`
	Interval *[2]float64 `json:"interval"`
}

type armJSON struct {
	Arm      league.Arm `json:"arm"`
	Games    int        `json:"games"`
	Rates    []rateJSON `json:"rates"`
	Defaults int        `json:"default_moves"`
	spent
}

type leagueLine struct {
	Type     string    `json:"type"`
	Team     string    `json:"team"`
	Measure  string    `json:"measure"`
	Complete bool      `json:"complete"`
	Elapsed  float64   `json:"elapsed_seconds"`
	Arms     []armJSON `json:"arms"`
}

func (b *LeagueBoard) leagueLineOf(standings league.Standings) leagueLine {
	line := leagueLine{"result", b.league.Team.Name, "win rate", standings.Complete, seconds(time.Since(b.started)), nil}
	for _, column := range standings.Columns {
		if column.IsPoints {
			line.Measure = "mean score"
		}
		arm := armJSON{column.Arm, column.Games, nil, column.Defaults, spentOf(column.Usage, column.Elapsed)}
		for _, r := range column.Rates {
			entry := rateJSON{r.Part, r.Model, r.Games, r.Mean, nil}
			if r.HasInterval {
				entry.Interval = &[2]float64{r.Low, r.High}
			}
			arm.Rates = append(arm.Rates, entry)
		}
		line.Arms = append(line.Arms, arm)
	}
	return line
}
