package engine

import (
	"fmt"
	"slices"

	"teamtui/agents/team"
)

const kernelCopy = "kernel"

// copyFor names the copy in which a run is about to start. Runs that must see each other's files get the same name.
func (s *State) copyFor(run Run) string {
	switch {
	case run.Kind == OwnRun:
		return ""
	case run.Command.Cell:
		return kernelCopy
	case run.Kind == CheckRun || run.Kind == ServerRun || run.Kind == ProgramRun:
		return s.checksCopy(s.isLasting(&run))
	case run.Keeps(): // nothing that earlier commands left lying about may reach the project with it
		return fmt.Sprint("run-", s.Seq+1)
	case run.Kind == TrialRun:
		return fmt.Sprint("trial-", s.Steps[run.Step].Began, "-", slices.IndexFunc(s.Team.Steps, func(step team.Step) bool { return step.Name == run.Candidate }))
	}
	return s.stepCopy(run.Step, run.Kind)
}

func (s *State) stepCopy(step string, kind RunKind) string {
	return fmt.Sprint(kind, "-", s.Steps[step].Began)
}

// TurnCopy names the copy in which a step's role runs its commands.
func (s *State) TurnCopy(step string) string { return s.stepCopy(step, ToolRun) }

// checksCopy is a new one for each round of checks and after each write, so that no result rests on what an earlier one left.
func (s *State) checksCopy(lasting bool) string {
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
func (s *State) isLasting(run *Run) bool {
	return run.Command.Cell || run.Kind == ServerRun || run.Kind == ProgramRun || run.Kind == CheckRun && len(s.Servers) > 0
}

// Copies names, in order, the copies that are still needed.
func (s *State) Copies() []string {
	names := s.EvidenceCopies()
	for _, run := range s.ActiveRuns() {
		names = append(names, run.Copy)
	}
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; p.Phase != Idle && p.Phase != Joining {
			for _, run := range s.RunsSince(p.Began) {
				if run.Step == step.Name {
					names = append(names, run.Copy)
				}
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// EvidenceCopies names the copies in which the latest checks, and what the human started, may have left files.
func (s *State) EvidenceCopies() (names []string) {
	for _, run := range s.lastInEvidenceCopies() {
		names = append(names, run.Copy)
	}
	return names
}

func (s *State) lastInEvidenceCopies() (runs []*Run) {
	if s.Accepted || s.Job.ID == 0 {
		return nil
	}
	for _, name := range []string{s.checksCopy(false), s.checksCopy(true)} {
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
func (s *State) leftByChecks() (paths []string) {
	for _, run := range s.lastInEvidenceCopies() {
		paths = append(paths, run.Outcome.Left...)
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
