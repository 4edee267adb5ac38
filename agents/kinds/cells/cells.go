// Package cells is the kind of step whose code runs in a live kernel. A cell that runs to its end is
// good: later cells build on it, the notebook holds it, and the checks run it again in a fresh kernel.
// The answer that follows the checks is saved in the notebook and as a report.
package cells

import (
	"slices"
	"strings"

	"teamtui/agents"
	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

const (
	maxTries   = 3 // at a task, before it goes back to whoever planned it
	kernelCopy = "kernel"
)

var (
	unmarkedCell        = notice.Define("unmarked_cell", "This code was not marked as a cell, even when sent back. Approve to run it as one.")
	cellFailedOften     = notice.Define("cell_failed_often", "This failed %d times.")
	cellHandedBack      = engine.RoundLimit.Halting(notice.Define("cell_handed_back", "Handed back to you: the cell failed %d times. Tell the team what to try."))
	earlierCellsDropped = notice.Define("earlier_cells_dropped", "From %n on, the cells of the earlier request no longer run, and are left out.")
	cellDoneAgain       = notice.Define("cell_done_again", "The cell of %s fails in a fresh kernel, so it is done again.")
	cellEdited          = notice.Define("cell_edited", "You edited the cell of %n. What needs it is done again.")
	resultsNotSaved     = notice.Define("results_not_saved", "The cell's results are in the session, but not in the workspace: %v")
)

func init() {
	engine.Register(engine.Kind{
		State: state{}, Observe: observe,
		Events: map[string]engine.Event{"cells_kept": cellsKept{}, "cells_dropped": cellsDropped{}, "task_redone": taskRedone{}, "answer_reported": answerReported{}},
		Steps: []engine.Hooks{
			{Stands: stands, Read: refuseWithoutKernel, DelayRun: waitForCells, EndRun: mendEarlierCell},
			{DelayRun: waitForReport},
			{For: hasNoCells, Tools: withholdLook},
			{For: onlySpeaks, EndQueue: beginReport, Effect: reportOf},
			{For: team.Step.RunsCells, Read: installBeforeLook, EndRun: lookAfterInstall, Judge: redoEarlierTask},
			{For: team.Step.RunsCells, Brief: giveTaskInFull, Recap: recapVariables, Judge: offerUnmarked, Form: askForCell, Complete: addKernel, Queue: markCells, EndQueue: keepOrRetry},
		},
		Services: []engine.Service{
			engine.Shows(showCells), engine.Shows(showStepCells), engine.Shows(showVariables), engine.Shows(lendChecks),
			engine.Shows(showSetbacks), engine.Takes(editCell),
		},
		Evidence: addEvidence, Results: resultsOf, Copy: copyFor, Execute: addKernelWork,
	})
	agents.Extend(newExtension)
}

func isCell(command reply.Command) bool { return command.Cell }

// stands lets a step's latest cells replace its earlier ones, unless they failed or their task is gone.
func stands(s *engine.State, handoff record.Handoff, _ team.Step, usually bool) bool {
	if !s.Team.Step(handoff.Base).RunsCells() {
		return usually
	}
	return s.LastHandoff(handoff.Step).ID == handoff.ID && len(stateOf(s).Good[handoff.Step]) > 0
}

func resultsOf(s *engine.State, handoff record.Handoff) (texts []string, images [][]byte) {
	if !slices.ContainsFunc(handoff.Commands, isCell) {
		return nil, nil
	}
	for _, run := range cellsOf(s, handoff) {
		texts = append(texts, brief.CellResult(run))
		for _, output := range run.Outcome.Outputs {
			if output.PNG != nil {
				images = append(images, output.PNG)
			}
		}
	}
	return texts, images
}

func giveTaskInFull(_ *engine.Stepper, _ engine.History, opening *brief.Opening) {
	if opening.Orders == brief.Again {
		opening.Orders = brief.InFull
	}
}

func recapVariables(s *engine.State, _ engine.History, recap *brief.Recap) {
	recap.Documents = append(recap.Documents, brief.KernelHolds(showVariables(s)))
}

func refuseWithoutKernel(_ *engine.State, step team.Step, staged *engine.Staged) {
	if step.RunsCells() {
		staged.Unnamed, staged.Strays = false, nil // its code needs no file
	} else if slices.ContainsFunc(staged.Draft.Commands, isCell) {
		staged.Draft.Commands = slices.DeleteFunc(slices.Clone(staged.Draft.Commands), isCell)
		staged.Problems = append(slices.Clip(staged.Problems), brief.NoKernel)
	}
}

func askForCell(s *engine.State, step team.Step, draft record.Handoff, form *engine.Form) {
	p := s.Steps[step.Name]
	mayBeMeantAsCell := !p.Reminded && !p.AnswerOnly && s.Job.Direct == ""
	form.IsWork = form.IsWork || mayBeMeantAsCell && strings.Contains(draft.Prose, "```python")
	asserts := func(command reply.Command) bool { return command.Cell && record.Assertions(command.Script) > 0 }
	if !slices.ContainsFunc(draft.Commands, isCell) {
		form.Missing = append(form.Missing, brief.MissingCell)
	} else if !slices.ContainsFunc(draft.Commands, asserts) {
		form.Missing = append(form.Missing, brief.MissingAssertion)
	}
}

// offerUnmarked proposes a reply's plain python blocks as cells, to the human alone. Small models never learn to mark them.
func offerUnmarked(st *engine.Stepper, step team.Step, draft record.Handoff, problems []string) bool {
	if len(problems) > 0 || !st.Steps[step.Name].Reminded || slices.ContainsFunc(draft.Commands, isCell) {
		return false
	}
	read := reply.Read(strings.ReplaceAll("\n"+draft.Prose, "\n```python\n", "\n```python cell\n"))
	if len(read.Commands) == 0 {
		return false
	}
	draft.Prose, draft.Commands = read.Prose, slices.Concat(draft.Commands, read.Commands)
	addKernel(st.State, step, &draft)
	st.SetDraft(step, draft, "")
	st.Offer(step, engine.Gate{Kind: engine.HandoffGate, Held: true, Notice: unmarkedCell.With()})
	return true
}

// addKernel puts the installation of the kernel before the first cell, so that a gate shows it.
func addKernel(s *engine.State, _ team.Step, draft *record.Handoff) {
	install := installation(s)
	if slices.ContainsFunc(draft.Commands, isCell) && lacksKernel(s) && !slices.Contains(draft.Scripts(), install.Script) {
		draft.Commands = slices.Concat([]reply.Command{install}, draft.Commands)
	}
}
