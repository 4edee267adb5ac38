package report

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/record"
	"teamtui/internal/lazy"
)

// setting matches a number that an answer may cite as its method: a threshold, or the size of a split. Seeds and the looks of a plot are none.
var setting = lazy.Regexp(`(?:[<>]=?|[=!]=|\b(?:test_size|train_size|n_splits|cv|window|confidence)\s*=|\b(?:quantile|head|nlargest|nsmallest|rolling)\()\s*-?(\d[\d_.]*(?:e\d+)?)`)

// extent matches what an answer may take from the profile: the size of a table, and the time that it covers.
var extent = lazy.Regexp(`\d+ (?:rows|columns)|\b` + yearForm + `(?:-\d\d-\d\d)?\b`)

func (a Analysis) isOutdated(earlier record.Cell) bool {
	return earlier.Run.Outcome.RanOn != a.Fingerprint
}

// Unprinted lists the figures of the answer that come from no cell: those from nowhere, and those that the human wrote.
func (a Analysis) Unprinted() (invented, asked []string) {
	said := strings.Join(append(slices.Clone(a.Said), a.Request), "\n\n")
	var results, code strings.Builder
	for _, cell := range append(slices.DeleteFunc(slices.Clone(a.Cells.Earlier), a.isOutdated), a.Cells.OfJob...) {
		outcome := cell.Run.Outcome
		fmt.Fprintf(&results, "%s\n%s\n", printed(outcome.Outputs), variables(outcome.ChangedVariables))
		for _, loss := range outcome.Losses {
			fmt.Fprintf(&results, "%d; %d; %d; %q\n", loss.Count, loss.Of, loss.Of-loss.Count, loss.Examples)
		}
		for line := range strings.Lines(cell.Run.Command.Script) {
			code.WriteString(line)
			if line, _, _ = strings.Cut(line, "#"); record.Assertions(line) == 0 {
				for _, match := range setting().FindAllStringSubmatch(line, -1) {
					fmt.Fprintln(&results, strings.ReplaceAll(match[1], "_", ""))
				}
			}
		}
	}
	results.WriteString(strings.Join(extent().FindAllString(a.Profile, -1), "\n"))
	scales := scalesIn(results.String() + code.String() + a.Profile + said)
	invented = unbacked(a.Answer.Text, results.String()+"\n"+said, scales)
	for _, figure := range unbacked(a.Answer.Text, results.String(), scales) {
		if !slices.Contains(invented, figure) && !anyYear().MatchString(figure) {
			asked = append(asked, figure)
		}
	}
	return invented, asked
}
