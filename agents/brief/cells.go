package brief

import (
	"cmp"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/display"
	"teamtui/internal/phrase"
)

const (
	cellExcerpt = 4000 // bytes
	cellForm    = "Give the code in one block opened with ```python cell"
)

// Problems with a reply.
const (
	NoKernel         = "There is no kernel here, so a cell cannot run; give a file instead."
	MissingCell      = "The cell is missing. " + cellForm
	MissingAssertion = "The cell has no `assert`. End it with one that fails if its result is wrong. " + cellForm
	NoCellGiven      = "No cell was given."
)

// CellAgain asks for a cell to be mended.
func CellAgain(problem string) string {
	return phrase.Paragraphs(problem, "Give the whole cell again, corrected, in a block opened with ```python cell")
}

// CellResult says what came of a cell, or of a command before it.
func CellResult(run *record.Run) string {
	o := run.Outcome
	if !o.Succeeded() {
		return quoted("It failed ("+o.Summary()+")", phrase.Excerpt(o.Text, FailureExcerpt))
	}
	text := quoted("The cell of "+run.Step+" printed", cmp.Or(phrase.Excerpt(o.Text, cellExcerpt), "(nothing)"))
	if len(o.ChangedVariables) > 0 {
		text += "\nIt made or changed:\n" + describeVariables(o.ChangedVariables)
	}
	if len(o.Losses) > 0 {
		text += "\nIt dropped this, which the developer will see:\n" + describeLosses(o.Losses)
	}
	if len(o.Plots) > 0 {
		text += "\nIts plots are saved as " + phrase.Listed(o.Plots) + "."
	}
	for _, output := range o.Outputs {
		if output.Caption != "" {
			text += "\nA plot: " + strings.ReplaceAll(output.Caption, "\n", "; ")
		}
	}
	return text
}

// CellChanged tells of a cell that printed something else when it was checked.
func CellChanged(step, output string) string {
	return "### The cell of " + step + " now prints this, which replaces its earlier output\n" + reply.Fence("text", phrase.Excerpt(output, cellExcerpt))
}

// EarlierCellFails stands for the output of a cell that could not run.
func EarlierCellFails(step, output string) string {
	return "The earlier cell of " + step + " fails in a fresh kernel, so this one did not run:\n" + output
}

// TaskFoundWrong is why a finished task comes back.
func TaskFoundWrong(task, reason string) string {
	return quoted("The cell of "+task+" was found wrong. The kernel is back to before it, and the tasks that need it will come again", reason)
}

// CellMended is a correction: a cell that failed, and the one that took its place, if any did.
func CellMended(failed, cause, good string) string {
	if good == "" {
		return Failure(phrase.Paragraphs(failed, cause))
	}
	return Failure(phrase.Paragraphs(cause, udiff.Unified("failed", "mended", failed+"\n", good+"\n")))
}

func describeLosses(losses []display.Loss) string {
	var lines []string
	for _, loss := range losses {
		lines = append(lines, record.DescribeLoss(loss).String()+": "+record.Code(loss.Code))
	}
	return phrase.Excerpt(phrase.Bullets(lines), cellExcerpt)
}

// KernelHolds is for a recap.
func KernelHolds(variables []display.Variable) string {
	if len(variables) == 0 {
		return ""
	}
	return "The kernel holds:\n" + describeVariables(variables)
}

func describeVariables(variables []display.Variable) string {
	var lines []string
	for _, variable := range variables {
		lines = append(lines, strings.TrimSpace(variable.Name+": "+variable.Type+" "+variable.Detail))
	}
	return phrase.Excerpt(phrase.Bullets(lines), cellExcerpt)
}
