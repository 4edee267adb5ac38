package cells

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

func markCells(_ *engine.State, _ team.Step, _ record.Handoff, queue []record.Run) []record.Run {
	for i, run := range queue {
		if run.Command.Cell && run.Of == 0 {
			queue[i].Kind = record.CellRun
		}
	}
	return queue
}

func copyFor(_ *engine.State, run record.Run) string {
	if run.Command.Cell {
		return kernelCopy
	}
	return ""
}

// waitForCells has the checks begin again later, if the cells that they repeat are being changed.
func waitForCells(st *engine.Stepper, step team.Step, run record.Run) bool {
	if run.Of == 0 || !st.IsOutdated(step) && st.NeedsSettled(step) {
		return false
	}
	st.Emit(engine.StepDropped{Step: step.Name})
	st.Emit(engine.RerunRequested{Step: step.Name})
	return true
}

func addKernelWork(s *engine.State, work *engine.Execute) {
	if work.Run.Command.Cell {
		work.Lasting, work.Detail = true, kernelWorkOf(s, &work.Run)
		work.Layer = nil                                     // the kernel outlasts a turn and its draft
		work.ReadOnly = append(work.ReadOnly, s.Inputs()...) // it is run several times, and each must find the same data
	}
}

// kernelWork is what is needed to run a cell.
type kernelWork struct {
	Before   []record.Cell // the kernel must have run just these, in order
	Own      record.Cell   // without its Run
	After    []record.Cell // follow it in the notebook
	Saves    bool          // no other cell of its handoff can still fail and undo it
	Plotted  []string      // the plots that the team's cells have saved so far
	Answered int           // the job whose report is now out of date, or 0
}

func kernelWorkOf(s *engine.State, run *record.Run) kernelWork {
	if run.IsLook() {
		before, _ := cellsAround(s, run.Step)
		return kernelWork{Before: before}
	}
	work := kernelWork{Saves: run.Kind == record.CheckRun || !slices.ContainsFunc(s.Steps[run.Step].Queue[1:], func(next record.Run) bool { return next.Command.Cell })}
	work.Plotted = slices.Clip(stateOf(s).Plotted)
	if stateOf(s).Reported.Results.Report != "" {
		work.Answered = s.Job.ID
	}
	if run.Kind == record.CheckRun {
		cells := allCells(s)
		if i := slices.IndexFunc(cells, func(cell record.Cell) bool { return cell.ID == run.Of }); i >= 0 {
			work.Before, work.Own, work.After = cells[:i], cells[i], cells[i+1:]
		}
		work.Saves = work.Own.ID != 0
		return work
	}
	work.Own = record.Cell{ID: run.ID, Step: run.Step, Title: titleOfStep(s.Team.Step(run.Step)), Intro: introOf(s)}
	work.Before, work.After = cellsAround(s, run.Step)
	for _, earlier := range cellsOf(s, s.LastHandoff(run.Step)) {
		if cell := work.Own; earlier.Outcome.Succeeded() {
			cell.ID, cell.Run = earlier.ID, earlier
			work.Before = append(work.Before, cell)
		}
	}
	return work
}

// mendEarlierCell deals with a good cell that no longer runs, which is no fault of the run that
// needed it. It reports whether that run can simply start again or has been dropped.
func mendEarlierCell(st *engine.Stepper, step team.Step, run *record.Run) bool {
	outcome := run.Outcome
	if outcome.Broken == 0 {
		return false
	}
	if i := slices.IndexFunc(stateOf(st.State).Earlier, func(cell record.Cell) bool { return cell.ID == outcome.Broken }); i >= 0 {
		st.Notify(step, earlierCellsDropped.With(stateOf(st.State).Earlier[i].Title))
		st.Emit(cellsDropped{Keep: i})
		return true
	}
	i := slices.IndexFunc(st.Team.Steps, func(owner team.Step) bool { return slices.Contains(stateOf(st.State).Good[owner.Name], outcome.Broken) })
	if i < 0 || run.Kind != record.CellRun || st.Team.Steps[i].Task == nil {
		return false
	}
	owner := st.Team.Steps[i]
	st.Notify(owner, cellDoneAgain.With(owner.Task.ID))
	doAgain(st, step, owner, phrase.Excerpt(outcome.Text, brief.FailureExcerpt))
	return true
}

// keepOrRetry keeps a handoff's cells if all ran to their end. Otherwise they go back to their author, and in the end along the step's route.
func keepOrRetry(st *engine.Stepper, step team.Step) bool {
	handoff := st.LastHandoff(step.Name)
	runs := st.FinalRuns(handoff.ID, func(run *record.Run) bool { return run.Step == step.Name })
	failed := slices.IndexFunc(runs, func(run *record.Run) bool { return !run.Outcome.Succeeded() })
	problem := brief.NoCellGiven
	if failed >= 0 {
		problem = brief.CellResult(runs[failed])
	}
	switch {
	case failed < 0 && (len(cellsOf(st.State, handoff)) > 0 || st.Steps[step.Name].AnswerOnly || handoff.ByHuman):
		kept := cellsKept{Step: step.Name}
		for _, run := range cellsOf(st.State, handoff) {
			kept.Runs = append(kept.Runs, run.ID)
		}
		st.Emit(kept)
	case st.Steps[step.Name].Tries+1 < maxTries:
		st.PromptAgain(step, brief.CellAgain(problem), engine.ForFailure)
		return true
	default:
		st.Emit(engine.GaveUp{Step: step.Name})
		st.Notify(step, cellFailedOften.With(maxTries))
		if st.RouteOf(step, st.LastHandoff(step.Name)) == "" {
			st.PromptAgain(step, problem, "")
			st.Halt(step, cellHandedBack.With(maxTries))
			return true
		}
	}
	return false
}

func editCell(st *engine.Stepper, in orders.EditCell) error {
	step, code := st.Team.Step(in.Step), strings.TrimSpace(strings.ReplaceAll(in.Code, "\r\n", "\n"))
	switch {
	case step.Name == "" || len(stateOf(st.State).Good[step.Name]) == 0:
		return fmt.Errorf("%s has no finished cell; edit a new one at its gate", in.Step)
	case code == "":
		return errors.New("the cell is empty, so the old one stays")
	case code == codeOf(st.State, step.Name):
		return nil
	case st.IsAtWork(step.Role):
		return fmt.Errorf("%s is at work; decide at its gate first", st.Team.Role(step.Role).Title)
	}
	orders.Reopen(st)
	if step.Task != nil && st.Steps[step.Task.Of].Phase == engine.Idle {
		st.Emit(engine.PhaseEntered{Step: step.Task.Of, Phase: engine.Joining})
	}
	st.Emit(engine.StepBegan{Step: step.Name})
	st.Emit(engine.Drafted{Step: step.Name, Draft: record.Handoff{Commands: []reply.Command{{Script: code, Cell: true}}, Edited: true, ByHuman: true}})
	st.Notify(step, cellEdited.With(step.Name))
	st.Write(step)
	return nil
}
