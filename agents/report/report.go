// Package report presents the answer of an analysis to someone who was not there: as one page, and as
// the end of the notebook. It calls an answer verified only if nothing speaks against it. It does no I/O.
package report

import (
	"slices"
	"strings"
	"time"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/exec/display"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
	"teamtui/internal/webpage"
)

const titleLength = 120 // letters

// Analysis is one request, and the work on it.
type Analysis struct {
	Request string
	Said    []string // all the human's words
	Answer  record.Answer
	Data    []string // the workspace's data files
	Profile string   // of those files
	Cells   record.Cells
	// Fingerprint is that of the files on which the job's cells were checked.
	Fingerprint string
}

// Standing says whether an answer is verified, and if not, why.
func Standing(answer record.Answer) string {
	objections := answer.Objections()
	rest := notice.Join(" ", append(objections, answer.Cautions()...)...).Local()
	if len(objections) > 0 {
		return locale.F("Not verified. %s", rest)
	}
	return strings.TrimSpace(locale.T("Verified: every cell ran again in a fresh kernel, its assertions held, and the answer's figures were found in the results.") + " " + rest)
}

// Page is the whole report as HTML, which needs no other file.
func (a Analysis) Page(now time.Time) []byte {
	title := phrase.FirstLine(a.Request, titleLength)
	standing := webpage.Warning(Standing(a.Answer))
	if len(a.Answer.Objections()) == 0 {
		standing = webpage.Note("✓ " + Standing(a.Answer))
	}
	answer := []webpage.Part{standing, webpage.Markdown(a.Answer.Text)}
	var outdated webpage.Part
	if slices.ContainsFunc(a.Cells.Earlier, a.isOutdated) {
		outdated = webpage.Warning(locale.T("Files have changed since the earlier work ran, so its outputs and counts may be out of date."))
	}
	var request []webpage.Part
	if title != strings.TrimSpace(a.Request) {
		request = append(request, webpage.Text(a.Request))
	}
	return webpage.Page{Title: title, Subtitle: a.subtitle(now), Sections: []webpage.Section{
		{Heading: locale.T("Request"), Parts: request},
		{Heading: locale.T("Answer"), Parts: answer},
		{Heading: locale.T("Plots"), Parts: plots(a.Cells.OfJob)},
		{Heading: locale.T("Dropped from the data"), Parts: dropped(a.Cells.All(), outdated)},
		{Heading: locale.T("Method"), Parts: append(earlier(a.Cells.Earlier, outdated), method(a.Cells.OfJob)...)},
	}}.HTML()
}

// subtitle dates the report, and names the files that its cells name.
func (a Analysis) subtitle(now time.Time) string {
	used := slices.DeleteFunc(slices.Clone(a.Data), func(path string) bool {
		return !slices.ContainsFunc(a.Cells.All(), func(cell record.Cell) bool { return strings.Contains(cell.Run.Command.Script, path) })
	})
	day := now.Format("2006-01-02 15:04")
	if len(used) == 0 {
		return day
	}
	return locale.F("From %s, as of %s", strings.Join(used, locale.T(", ")), day)
}

func plots(cells []record.Cell) (parts []webpage.Part) {
	for _, cell := range cells {
		for _, output := range cell.Run.Outcome.Outputs {
			if len(output.PNG) > 0 {
				parts = append(parts, webpage.Picture(locale.Name(cell.Title), output.PNG))
			}
		}
	}
	return parts
}

func dropped(cells []record.Cell, warning webpage.Part) []webpage.Part {
	var rows [][]string
	for _, loss := range record.DroppedBy(cells) {
		rows = append(rows, []string{locale.Name(record.TaskOf(loss.Step)), record.DescribeLoss(loss.Loss).Local(), loss.Code})
	}
	if len(rows) == 0 {
		return nil
	}
	return []webpage.Part{
		webpage.Note(locale.T("teamtui counted these as the cells ran.")), warning,
		webpage.Table([]string{locale.T("Task"), locale.T("What was dropped"), locale.T("Code")}, rows),
	}
}

func earlier(cells []record.Cell, warning webpage.Part) []webpage.Part {
	return []webpage.Part{webpage.Folded(locale.T("The earlier work that this builds on"), warning, webpage.Join(method(cells)...))}
}

func method(cells []record.Cell) (parts []webpage.Part) {
	for _, cell := range cells {
		code, outcome := cell.Run.Command.Script, cell.Run.Outcome
		parts = append(parts, webpage.Titled(locale.Name(cell.Title),
			webpage.Code("", printed(outcome.Outputs)),
			webpage.Folded(locale.F("Code, with %s", locale.Count(record.Assertions(code), "assertion")),
				webpage.Code("python", code), webpage.Code("", variables(outcome.ChangedVariables))),
		))
	}
	return parts
}

// printed takes a table as text. Its HTML is the cell's own, and could hold anything.
func printed(outputs []display.Output) string {
	var texts []string
	for _, output := range outputs {
		if len(output.PNG) == 0 {
			texts = append(texts, strings.TrimRight(output.Text, "\n"))
		}
	}
	return strings.Join(texts, "\n")
}

func variables(changed []display.Variable) string {
	var lines []string
	for _, variable := range changed {
		lines = append(lines, strings.TrimSpace(variable.Name+": "+variable.Type+" "+record.DetailOf(variable)))
	}
	return strings.Join(lines, "\n")
}
