package cells

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

func allCells(s *engine.State) []record.Cell {
	if len(stateOf(s).Good) == 0 {
		return slices.Clip(stateOf(s).Earlier)
	}
	before, _ := cellsAround(s, "")
	return before
}

func showCells(s *engine.State) record.Cells {
	all, earlier := allCells(s), len(stateOf(s).Earlier)
	return record.Cells{Earlier: all[:earlier], OfJob: all[earlier:]}
}

func showStepCells(s *engine.State) record.StepCells {
	cells := record.StepCells{}
	for step := range stateOf(s).Good {
		cells[step] = record.StepCell{Code: codeOf(s, step), HoldsUp: holdsUp(s, step)}
	}
	return cells
}

func showVariables(s *engine.State) record.Variables {
	for _, run := range slices.Backward(s.Runs) {
		if run.Command.Cell && run.Outcome != nil && run.Outcome.Succeeded() {
			return run.Outcome.Variables
		}
	}
	return nil
}

// codeOf joins a step's good cells.
func codeOf(s *engine.State, step string) string {
	var scripts []string
	for _, id := range stateOf(s).Good[step] {
		scripts = append(scripts, s.Run(id).Command.Script)
	}
	return phrase.Paragraphs(scripts...)
}

// cellsAround parts the good cells into those up to and including a step's, and those after.
func cellsAround(s *engine.State, name string) (before, after []record.Cell) {
	before = slices.Clone(stateOf(s).Earlier)
	intro := introOf(s)
	into := &before
	for _, whole := range s.Team.WithoutTasks("").Steps {
		for _, step := range append(s.Team.TasksOf(whole.Name), whole) {
			for _, id := range stateOf(s).Good[step.Name] {
				if step.Name == name || !s.IsStale(step) {
					*into = append(*into, record.Cell{ID: id, Step: step.Name, Title: titleOfStep(step), Intro: intro, Run: latestOfCell(s, id)})
				}
			}
			if step.Name == name {
				into = &after
			}
		}
	}
	return before, after
}

func introOf(s *engine.State) string {
	intro := s.Job.Request
	for _, document := range s.Documents() {
		intro = phrase.Paragraphs(intro, document.Prose)
	}
	return intro
}

// rerunsOf lists the checks that have run a cell again, the latest first.
func rerunsOf(s *engine.State, cell int) []*record.Run {
	var reruns []*record.Run
	for _, run := range slices.Backward(s.RunsSince(cell)) {
		if run.Of == cell && run.Outcome != nil {
			reruns = append(reruns, run)
		}
	}
	return reruns
}

func latestOfCell(s *engine.State, id int) *record.Run {
	runs := append(rerunsOf(s, id), s.Run(id))
	return runs[slices.IndexFunc(runs, func(run *record.Run) bool { return run.Outcome.Succeeded() })]
}

// holdsUp reports whether a step has good cells, none of which failed when last checked.
func holdsUp(s *engine.State, step string) bool {
	return len(stateOf(s).Good[step]) > 0 && !slices.ContainsFunc(stateOf(s).Good[step], func(id int) bool {
		reruns := rerunsOf(s, id)
		return len(reruns) > 0 && !reruns[0].Outcome.Succeeded()
	})
}

func titleOfStep(step team.Step) string {
	if step.Task == nil {
		return step.Name
	}
	return step.Task.ID + ": " + step.Task.Title()
}

// cellsOf lists the runs of a handoff's cells that have ended.
func cellsOf(s *engine.State, handoff record.Handoff) []*record.Run {
	return s.FinalRuns(handoff.ID, func(run *record.Run) bool { return run.Kind == record.CellRun && run.Step == handoff.Step })
}
