package checks

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/prover"
	"teamtui/agents/record"
	"teamtui/agents/team"
)

func copyFor(s *engine.State, run record.Run) string {
	if run.Kind == record.ProofRun || run.Again != 0 && !isLasting(s, run) { // what the first run left must not help the second
		return fmt.Sprint(run.Kind, "-alone-", s.Seq+1)
	}
	isOnTodaysFiles := run.Kind == record.CheckRun || run.Kind == record.ServerRun || run.Kind == record.ProgramRun
	if !isOnTodaysFiles || run.Of != 0 || run.OfFinding {
		return ""
	}
	return checksCopy(s, isLasting(s, run))
}

// checksCopy is a new one for each round of checks and after each write, so that no result rests on what an earlier one left.
func checksCopy(s *engine.State, lasting bool) string {
	round := s.Job.ID
	if p := s.Steps[s.Team.StepOfKind(team.Checks).Name]; p != nil {
		round = max(round, p.Began)
	}
	if n := len(s.Actions); n > 0 {
		round = max(round, s.Actions[n-1].ID)
	}
	if lasting {
		return fmt.Sprint("served-", round)
	}
	return fmt.Sprint("checks-", round)
}

// isLasting reports whether a run's copy stays in use for long, and so must follow later edits.
func isLasting(s *engine.State, run record.Run) bool {
	return run.Kind == record.ServerRun || run.Kind == record.ProgramRun || run.Kind == record.CheckRun && !run.OfFinding && len(stateOf(s).Servers) > 0
}

// layOut gives a baseline the files as they were before the job, and the kind's own runs what they need.
func layOut(s *engine.State, work *engine.Execute) {
	work.Lasting = work.Lasting || isLasting(s, work.Run)
	switch run := work.Run; {
	case run.Kind == record.BaselineRun:
		work.Layer = undone(s, func(string) bool { return true })
	case run.Kind == record.ProofRun:
		work.Detail = prove(func() prover.Plan { return planOf(s, *work) })
	case run.Kind == record.LintRun && strings.HasPrefix(run.Command.Script, parseTitle):
		work.Detail = dataFiles(dataChanges(s))
	case run.Kind == record.CheckRun && !run.Command.Cell && !run.OfFinding:
		work.Detail = testFiles(workSince(s, 0))
	}
}

// evidenceCopies names the copies in which the latest checks, and what the human started, may have left files.
func evidenceCopies(s *engine.State) (names []string) {
	for _, run := range lastInEvidenceCopies(s) {
		names = append(names, run.Copy)
	}
	return names
}

func lastInEvidenceCopies(s *engine.State) (runs []*record.Run) {
	if s.Accepted || s.Job.ID == 0 {
		return nil
	}
	for _, name := range []string{checksCopy(s, false), checksCopy(s, true)} {
		for _, run := range slices.Backward(s.RunsSince(s.Job.ID)) {
			if run.Copy == name && run.Outcome != nil {
				runs = append(runs, run)
				break
			}
		}
	}
	return runs
}

// leftByChecks lists what checks, servers and the program have left behind.
func leftByChecks(s *engine.State) (paths []string) {
	for _, run := range lastInEvidenceCopies(s) {
		paths = append(paths, run.Outcome.Left...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
