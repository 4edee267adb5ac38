package cells

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/exec/display"
	"teamtui/internal/phrase"
)

// lendChecks runs every cell of the job again in a fresh kernel, as a notebook does. What they show then is
// what counts. Each cell that asserts something is a check, and each task a criterion.
func lendChecks(s *engine.State) (lent record.LentChecks) {
	for i, cell := range showCells(s).OfJob {
		criterion, code := criterionOf(s, cell), cell.Run.Command.Script
		if !slices.Contains(lent.Criteria, criterion) {
			lent.Criteria = append(lent.Criteria, criterion)
		}
		command := reply.Command{Script: code, Cell: true, Check: record.Assertions(code) > 0, Criteria: []string{criterion.ID}}
		lent.Runs = append(lent.Runs, record.Run{Kind: record.CheckRun, Command: command, Of: cell.ID, Afresh: i == 0})
		if text := cell.Run.Outcome.Text; text != s.Run(cell.ID).Outcome.Text {
			lent.Notes = append(lent.Notes, brief.CellChanged(cell.Step, text))
		}
	}
	return lent
}

func criterionOf(s *engine.State, cell record.Cell) reply.Criterion {
	step := s.Team.Step(cell.Step)
	if step.Task != nil {
		return reply.Criterion{ID: step.Task.ID, Text: phrase.Title(step.Task.Title())}
	}
	return reply.Criterion{ID: step.Name, Text: record.CellOf + s.Team.Role(step.Role).Title}
}

func addEvidence(s *engine.State, e *record.Evidence) {
	own := stateOf(s)
	e.Notebook, e.Results, e.Dropped = own.Notebook, own.Reported.Results, record.DroppedBy(allCells(s))
	var flags []string
	for _, flag := range append(e.Results.Answer.Warnings(), withdrawnAssertions(s)...) {
		if !slices.Contains(flags, flag.String()) {
			flags = append(flags, flag.String())
		}
	}
	e.Flags = append(flags, e.Flags...)
}

var assertionWithdrawn = notice.Define("assertion_withdrawn", "An assertion of %v failed, and its cell was then rewritten: %s")

// withdrawnAssertions lists the assertions of a step that checks others' work, which failed and were then rewritten.
func withdrawnAssertions(s *engine.State) (flags []notice.Notice) {
	for _, run := range s.RunsSince(s.Job.ID) {
		step := s.Team.Step(run.Step)
		checksOthers := step.Name != "" && step.Task == nil && step.ForEach == nil
		if run.Kind != record.CellRun || run.Outcome == nil || !checksOthers {
			continue
		}
		failed := slices.ContainsFunc(run.Outcome.Outputs, func(output display.Output) bool { return output.Name == "AssertionError" })
		if failed && s.Steps[step.Name].Began < run.ID && codeOf(s, step.Name) != run.Command.Script {
			flags = append(flags, assertionWithdrawn.With(s.Team.Role(step.Role).Title, lastLine(run.Outcome.Text)))
		}
	}
	return flags
}
