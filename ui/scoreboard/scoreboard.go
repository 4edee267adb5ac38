// Package scoreboard prints an eval's progress and standings, as text or as lines of JSON.
// A figure that is not known is never shown as 0.
package scoreboard

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"teamtui/agents/eval"
	"teamtui/internal/locale"
	"teamtui/internal/visible"
	"teamtui/ui/paint"
)

// Board prints an eval on tasks.
type Board struct {
	printer
	eval *eval.Eval
}

// New starts the clock.
func New(out io.Writer, asJSON bool, e *eval.Eval) *Board { return &Board{newPrinter(out, asJSON), e} }

// Begin says what is about to be measured.
func (b *Board) Begin() {
	if b.asJSON {
		return
	}
	var names []string
	for _, entrant := range b.eval.Entrants {
		names = append(names, entrant.Name)
	}
	b.say(locale.F("%s for %s on %s, %d at once.", locale.Count(len(b.eval.Tasks), "task"), strings.Join(names, ", "), b.eval.Settings.Endpoint.Label(), b.eval.Jobs))
}

// Progress prints one attempt.
func (b *Board) Progress(p eval.Progress) {
	outcome := locale.T("passed")
	switch {
	case b.asJSON:
		_ = visible.WriteJSON(b.out, attemptLine(p))
		return
	case p.Resumed:
		b.resumed++
		return
	case p.Err != nil:
		outcome = locale.F("not scored: %s", locale.Explain(p.Err))
	case !p.Result.Passed:
		outcome = locale.F("failed: %s", p.Result.Why)
	}
	if p.Result.Cap != "" && p.Err == nil {
		outcome = locale.F("%s (stopped at the cap on %s)", outcome, locale.T(p.Result.Cap))
	}
	b.sayProgress(p.Done, p.Total, p.Task, p.Entrant, outcome)
}

// capName adds the flag that sets a cap, if there is one.
func capName(name string) string {
	return locale.T(name) + map[string]string{"tokens": " (--max-tokens)", "time": " (--timeout)"}[name]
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
		if share, known := score.Removed(); known && share < 0 {
			b.say(locale.F("%s adds %.0f%% to the bare call's failures: %d gained, %d lost.", score.Name, -share*100, score.Gained, score.Lost))
		} else if known {
			b.say(locale.F("%s removes %.0f%% of the bare call's failures: %d gained, %d lost.", score.Name, share*100, score.Gained, score.Lost))
		}
		for _, name := range slices.Sorted(maps.Keys(score.Caps)) {
			b.say(locale.F("%s stopped at the cap on %s in %s.", score.Name, capName(name), locale.Count(score.Caps[name], "task")))
		}
	}
	b.sayEnd()
	if !standings.Complete {
		b.say(locale.T("Not all tasks are scored. The same command goes on with the rest."))
	}
}

func (b *Board) table(scores []eval.Score) {
	rows := [][]string{strings.Split(locale.T("team\tpassed\tpass@1\t95% interval\ttokens in\tout\tcost\ttime/task"), "\t")}
	for _, score := range scores {
		rows = append(rows, row(score))
	}
	printTable(b.out, rows)
}

func row(s eval.Score) []string {
	name, passed := visible.Line(s.Name), fmt.Sprintf("%d/%d", s.Passed, s.Total)
	if s.Total == 0 {
		return []string{name, passed, "-", "-", "-", "-", "-", "-"}
	}
	cost := locale.T("unknown")
	if s.Usage.Priced {
		cost = paint.Cost(s.Usage.Cost)
	}
	rate, low, high := s.Rate()
	return []string{
		name, passed, fmt.Sprintf("%.1f%%", rate*100), fmt.Sprintf("%.1f-%.1f%%", low*100, high*100),
		fmt.Sprint(s.Usage.Input), fmt.Sprint(s.Usage.Output), cost, fmt.Sprintf("%.1fs", s.Elapsed.Seconds()/float64(s.Total)),
	}
}
