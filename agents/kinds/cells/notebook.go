package cells

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/agents"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/report"
	"teamtui/agents/wording"
	"teamtui/exec/notebook"
	"teamtui/internal/locale"
	"teamtui/internal/phrase"
)

// saveResults puts a good cell's plots and the notebook into the kernel's copy, where they count as the cell's own work.
func saveResults(host agents.Host, dir string, work cellWork, outcome *record.Outcome) {
	k, run := work.Kernel, work.Run
	if k.Own.ID == 0 {
		return
	}
	run.Outcome, k.Own.Run = outcome, &run
	name := fmt.Sprintf("%02d-%s", len(k.Before)+1, record.TaskOf(k.Own.Step))
	var err error
	if outcome.Plots, err = notebook.SavePlots(dir, name, outcome.Outputs); k.Saves {
		cells := slices.Concat(k.Before, []record.Cell{k.Own}, k.After)
		var saveErr error
		outcome.Notebook, saveErr = notebook.Save(dir, host.Session, notebookOf(cells))
		err = errors.Join(err, saveErr, removePlots(dir, k.Plotted, cells))
		if k.Answered != 0 {
			err = errors.Join(err, notebook.RemoveReport(dir, reportOwner(host.Session, k.Answered)))
		}
	}
	if err != nil {
		host.Note(resultsNotSaved.With(err))
	}
}

// removePlots takes away those that no good cell drew.
func removePlots(dir string, plotted []string, good []record.Cell) (err error) {
	for _, plot := range plotted {
		isDrawn := slices.ContainsFunc(good, func(cell record.Cell) bool { return slices.Contains(cell.Run.Outcome.Plots, plot) })
		if name, isFirst := strings.CutSuffix(path.Base(plot), "-1.png"); isFirst && !isDrawn {
			_, removeErr := notebook.SavePlots(dir, name, nil)
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

func notebookOf(good []record.Cell) []notebook.Cell {
	var cells []notebook.Cell
	var last record.Cell
	for _, cell := range good {
		if cell.Intro != last.Intro {
			cells = append(cells, notebook.Cell{Markdown: asText(wording.Reply(cell.Intro))})
		}
		if cell.Title != last.Title {
			cells = append(cells, notebook.Cell{Markdown: asText(locale.Name(cell.Title))})
		}
		cells, last = append(cells, notebook.Cell{Code: cell.Run.Command.Script, Outputs: cell.Run.Outcome.Outputs}), cell
		var losses []string
		for _, loss := range cell.Run.Outcome.Losses {
			losses = append(losses, record.DescribeLoss(loss).Local())
		}
		if losses != nil {
			cells = append(cells, notebook.Cell{Markdown: asText(phrase.Bullets(losses))})
		}
		if answer := cell.Answer; answer != nil {
			cells = append(cells, notebook.Cell{Markdown: phrase.Paragraphs("## "+locale.T("Answer"), asText(answer.Text), "---", asText(report.Standing(*answer)))})
		}
	}
	return cells
}

// asText fences words that a notebook's viewer would take for HTML or fetch as an image.
func asText(markdown string) string {
	if strings.Contains(markdown, "<") || strings.Contains(markdown, "![") {
		return reply.Fence("text", markdown)
	}
	return markdown
}
