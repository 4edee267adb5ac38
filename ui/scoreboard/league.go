package scoreboard

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"teamtui/agents/eval/league"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// LeagueBoard prints the eval of a team in a world.
type LeagueBoard struct {
	printer
	league *league.League
}

// NewLeague starts the clock.
func NewLeague(out io.Writer, asJSON bool, l *league.League) *LeagueBoard {
	return &LeagueBoard{newPrinter(out, asJSON), l}
}

// Begin says what is about to be measured.
func (b *LeagueBoard) Begin() {
	if l := b.league; !b.asJSON {
		b.say(locale.F("%s of %s on %s, %d at once: without the pool, then with it.", locale.Count(l.Games, "game"), l.Team.Name, l.Settings.Endpoint.Label(), l.Jobs))
	}
}

// Progress prints one game.
func (b *LeagueBoard) Progress(p league.Progress) {
	var outcome string
	switch {
	case b.asJSON:
		_ = visible.WriteJSON(b.out, gameLineOf(p))
		return
	case p.Resumed:
		b.resumed++
		return
	case p.Err != nil:
		outcome = locale.F("not scored: %s", locale.Explain(p.Err))
	default:
		outcome = locale.F("best: %s", locale.Name(strings.Join(p.Game.Winners(), ", ")))
	}
	b.sayProgress(p.Done, p.Total, armName(p.Arm), locale.F("seed %d", p.Seed), outcome)
}

func armName(arm league.Arm) string {
	return map[league.Arm]string{league.Random: locale.T("random play"), league.PoolOff: locale.T("pool off"), league.PoolOn: locale.T("pool on")}[arm]
}

// Finish prints the rates.
func (b *LeagueBoard) Finish(standings league.Standings) {
	if b.asJSON {
		_ = visible.WriteJSON(b.out, b.leagueLineOf(standings))
		return
	}
	fmt.Fprintln(b.out)
	printTable(b.out, leagueRows(standings.Columns))
	fmt.Fprintln(b.out)
	b.say(locale.T("In brackets: 95% intervals. A game counts once, since its seats win together."))
	switch hasPool := len(standings.Columns) > 2; {
	case hasPool && b.league.PoolParts == nil:
		b.say(locale.T("All parts had the lessons of other seeds. --pool gives them to just one side."))
	case !hasPool && standings.Complete:
		b.say(locale.T("No other game left a lesson, so none was played with the pool on."))
	}
	if b.sayEnd(); !standings.Complete {
		b.say(locale.T("Not all games are scored. The same command goes on with the rest."))
	}
}

func leagueRows(columns []league.Column) (rows [][]string) {
	add := func(label string, cell func(league.Column) string) {
		row := []string{visible.Line(label)}
		for _, column := range columns {
			row = append(row, cell(column))
		}
		rows = append(rows, row)
	}
	heading := locale.T("win rate")
	if columns[0].IsPoints {
		heading = locale.T("mean score")
	}
	add(heading, func(c league.Column) string { return armName(c.Arm) })
	var groups []league.Group
	for _, column := range columns {
		for _, r := range column.Rates {
			groups = append(groups, r.Group)
		}
	}
	slices.SortFunc(groups, league.Group.Compare)
	for _, group := range slices.Compact(groups) {
		add(strings.TrimSpace(group.Model+" "+locale.Name(group.Part)), func(c league.Column) string { return rateCell(c, group) })
	}
	add(locale.T("games"), func(c league.Column) string { return fmt.Sprint(c.Games) })
	addSpent := func(label string, cell func(league.Column) any) {
		add(label, func(c league.Column) string {
			if c.Arm == league.Random {
				return "-"
			}
			return fmt.Sprint(cell(c))
		})
	}
	addSpent(locale.T("default moves"), func(c league.Column) any { return c.Defaults })
	addSpent(locale.T("tokens in, out"), func(c league.Column) any { return fmt.Sprintf("%d, %d", c.Usage.Input, c.Usage.Output) })
	addSpent(locale.T("cost"), func(c league.Column) any {
		if !c.Usage.Priced {
			return locale.T("unknown")
		}
		return paint.Cost(c.Usage.Cost)
	})
	return rows
}

func rateCell(column league.Column, group league.Group) string {
	at := slices.IndexFunc(column.Rates, func(r league.Rate) bool { return r.Group == group })
	if at < 0 {
		return "-"
	}
	switch r := column.Rates[at]; {
	case !column.IsPoints:
		return fmt.Sprintf("%.1f%% (%.0f-%.0f)", r.Mean*100, r.Low*100, r.High*100)
	case r.HasInterval:
		return fmt.Sprintf("%.2f (±%.2f)", r.Mean, r.High-r.Mean)
	default:
		return fmt.Sprintf("%.2f", r.Mean)
	}
}
