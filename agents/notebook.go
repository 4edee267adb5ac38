package agents

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/reply"
	"teamtui/exec/notebook"
)

// saveResults puts a good cell's plots and the notebook into the kernel's copy, where they count as the cell's own work.
func (r *Runner) saveResults(dir string, work engine.Execute, outcome *engine.Outcome) {
	k, run := work.Kernel, work.Run
	if k.Own.ID == 0 {
		return
	}
	run.Outcome, k.Own.Run = outcome, &run
	name := fmt.Sprintf("%02d-%s", len(k.Before)+1, k.Own.Step[strings.LastIndex(k.Own.Step, ".")+1:])
	var err error
	if outcome.Plots, err = notebook.SavePlots(dir, name, outcome.Outputs); k.Saves {
		cells := slices.Concat(k.Before, []engine.Cell{k.Own}, k.After)
		var saveErr error
		outcome.Notebook, saveErr = notebook.Save(dir, r.ID(), notebookOf(cells))
		err = errors.Join(err, saveErr, removePlots(dir, k.Plotted, cells))
	}
	if err != nil {
		_ = r.Send(engine.Note{Text: "The cell's results are in the session, but not in the workspace: " + err.Error()})
	}
}

// removePlots takes away those that no good cell drew.
func removePlots(dir string, plotted []string, good []engine.Cell) (err error) {
	for _, plot := range plotted {
		isDrawn := slices.ContainsFunc(good, func(cell engine.Cell) bool { return slices.Contains(cell.Run.Outcome.Plots, plot) })
		if name, isFirst := strings.CutSuffix(path.Base(plot), "-1.png"); isFirst && !isDrawn {
			_, removeErr := notebook.SavePlots(dir, name, nil)
			err = errors.Join(err, removeErr)
		}
	}
	return err
}

func notebookOf(good []engine.Cell) []notebook.Cell {
	var cells []notebook.Cell
	var last engine.Cell
	for _, cell := range good {
		if cell.Intro != last.Intro {
			cells = append(cells, notebook.Cell{Markdown: asText(cell.Intro)})
		}
		if cell.Title != last.Title {
			cells = append(cells, notebook.Cell{Markdown: asText(cell.Title)})
		}
		cells, last = append(cells, notebook.Cell{Code: cell.Run.Command.Script, Outputs: cell.Run.Outcome.Outputs}), cell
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
