package record

import (
	"slices"
	"strings"

	"teamtui/exec/display"
	"teamtui/internal/locale"
)

// Cell is code that ran to its end in the kernel, and that later cells build on.
type Cell struct {
	ID    int // of its first run
	Step  string
	Title string // of its task, or else its step
	Intro string // its job's request and plan
	Run   *Run   // its latest that succeeded

	Answer *Answer // to its job's request, if it is the last cell of a job that has one
}

// CellOf and a role's title are the text of the criterion that a step with no task stands for.
const CellOf = "the cell of "

// Cells are the good cells, in the order of the notebook.
type Cells struct{ Earlier, OfJob []Cell }

// All has those of earlier jobs first.
func (c Cells) All() []Cell { return slices.Concat(c.Earlier, c.OfJob) }

// CodeThrough lists the code that the kernel ran before a step of the job, and last that step's own.
func (c Cells) CodeThrough(step string) []string {
	var before, own []string
	for i, cell := range c.All() {
		if i >= len(c.Earlier) && cell.Step == step {
			own = append(own, cell.Run.Command.Script)
		} else if own == nil {
			before = append(before, cell.Run.Command.Script)
		}
	}
	return append(before, strings.Join(own, "\n\n"))
}

// StepCells has, by step, what its good cells come to.
type StepCells map[string]StepCell

// StepCell is a step's good cells together.
type StepCell struct {
	Code    string
	HoldsUp bool // none failed when it was last checked
}

// Variables are those of the kernel after the latest good cell.
type Variables []display.Variable

// Assertions counts the statements with which a cell checks itself.
func Assertions(code string) int {
	n := 0
	for line := range strings.Lines(code) {
		line = strings.TrimSpace(line)
		if strings.HasPrefix(line, "assert ") || strings.HasPrefix(line, "assert(") || strings.Contains(line, "testing.assert_") && line[0] != '#' {
			n++
		}
	}
	return n
}

// DetailOf is a variable's detail in the human's language. A value, which the kernel gives as Python writes it, stays.
func DetailOf(variable display.Variable) string {
	first, rest, _ := strings.Cut(variable.Detail, " ")
	if first == "length" || first == "shape" || strings.HasPrefix(rest, "rows × ") && !strings.ContainsAny(first, `'"`) {
		return locale.Stored(variable.Detail)
	}
	return variable.Detail
}
