// Package scoreboard prints an eval's progress and standings, as text or as lines of JSON.
// A figure that is not known is never shown as 0.
package scoreboard

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"teamtui/agents/eval"
	"teamtui/internal/phrase"
	"teamtui/internal/visible"
)

// Board prints one eval. It ignores a failed write, since results are saved whether or not anyone listens.
type Board struct {
	out     io.Writer
	asJSON  bool
	eval    *eval.Eval
	started time.Time
	resumed int
}

// New starts the clock.
func New(out io.Writer, asJSON bool, e *eval.Eval) *Board {
	return &Board{out: out, asJSON: asJSON, eval: e, started: time.Now()}
}

func (b *Board) sayf(format string, args ...any) {
	fmt.Fprintln(b.out, visible.Line(fmt.Sprintf(format, args...)))
}

// Begin says what is about to be measured.
func (b *Board) Begin() {
	if b.asJSON {
		return
	}
	var names []string
	for _, entrant := range b.eval.Entrants {
		names = append(names, entrant.Name)
	}
	b.sayf("%s for %s on %s, %d at once.", phrase.Count(len(b.eval.Tasks), "task"), strings.Join(names, ", "), b.eval.Settings.Endpoint.Label(), b.eval.Jobs)
}

// Progress prints one attempt.
func (b *Board) Progress(p eval.Progress) {
	outcome := "passed"
	switch {
	case b.asJSON:
		_ = visible.WriteJSON(b.out, attemptLine(p))
		return
	case p.Resumed:
		b.resumed++
		return
	case p.Err != nil:
		outcome = "not scored: " + p.Err.Error()
	case !p.Result.Passed:
		outcome = "failed: " + p.Result.Why
	}
	if p.Result.Cap != "" && p.Err == nil {
		outcome += " (stopped at the cap on " + p.Result.Cap + ")"
	}
	total := fmt.Sprint(p.Total)
	b.sayf("%*d/%s %6s  %s  %s  %s", len(total), p.Done, total, time.Since(b.started).Round(time.Second), p.Task, p.Entrant, outcome)
}

// Finish prints the standings.
func (b *Board) Finish(standings eval.Standings) {
	if b.asJSON {
		_ = visible.WriteJSON(b.out, b.resultLine(standings))
		return
	}
	fmt.Fprintln(b.out)
	if slices.ContainsFunc(standings.Scores, func(score eval.Score) bool { return score.Total > 0 }) {
		b.table(standings.Scores)
		fmt.Fprintln(b.out)
	}
	for _, score := range standings.Scores {
		if share, known := score.Removed(); known {
			change := fmt.Sprintf("removes %.0f%% of", share*100)
			if share < 0 {
				change = fmt.Sprintf("adds %.0f%% to", -share*100)
			}
			b.sayf("%s %s the bare call's failures: %d gained, %d lost.", score.Name, change, score.Gained, score.Lost)
		}
		if score.Capped > 0 {
			b.sayf("%s reached a cap in %s; see --max-tokens and --timeout.", score.Name, phrase.Count(score.Capped, "task"))
		}
	}
	if b.resumed > 0 {
		b.sayf("%s came from an interrupted run; --fresh starts again.", phrase.Count(b.resumed, "result"))
	}
	b.sayf("It took %s.", time.Since(b.started).Round(100*time.Millisecond))
	if !standings.Complete {
		b.sayf("Not all tasks are scored. The same command goes on with the rest.")
	}
}

func (b *Board) table(scores []eval.Score) {
	table := tabwriter.NewWriter(b.out, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "team\tpassed\tpass@1\t95% interval\ttokens in\tout\tcost\ttime/task")
	for _, s := range scores {
		if s.Total == 0 {
			fmt.Fprintf(table, "%s\t0/0\t-\t-\t-\t-\t-\t-\n", visible.Line(s.Name))
			continue
		}
		cost := "unknown"
		if s.Usage.Priced {
			cost = fmt.Sprintf("$%.4f", s.Usage.Cost)
		}
		rate, low, high := s.Rate()
		fmt.Fprintf(table, "%s\t%d/%d\t%.1f%%\t%.1f-%.1f%%\t%d\t%d\t%s\t%.1fs\n", visible.Line(s.Name), s.Passed, s.Total,
			rate*100, low*100, high*100, s.Usage.Input, s.Usage.Output, cost, s.Elapsed.Seconds()/float64(s.Total))
	}
	_ = table.Flush()
}
