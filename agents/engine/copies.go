package engine

import (
	"fmt"
	"slices"

	"teamtui/agents/record"
)

// copyFor names the copy in which a run is about to start. Runs that must see each other's files get the same name.
func (s *State) copyFor(run record.Run) string {
	if run.Kind == record.OwnRun {
		return ""
	}
	for i := range kinds {
		if kinds[i].Copy == nil {
			continue
		}
		if name := kinds[i].Copy(s, run); name != "" {
			return name
		}
	}
	if run.Keeps() || run.Step == "" { // nothing that earlier commands left lying about may reach the project with it
		return fmt.Sprint("run-", s.Seq+1)
	}
	return s.stepCopy(run.Step, run.Kind)
}

func (s *State) stepCopy(step string, kind record.RunKind) string {
	return fmt.Sprint(kind, "-", s.Steps[step].Began)
}

// TurnCopy names the copy in which a step's role runs its commands.
func (s *State) TurnCopy(step string) string { return s.stepCopy(step, record.ToolRun) }

// Copies names, in order, the copies that are still needed.
func (s *State) Copies() []string {
	names := s.EvidenceCopies()
	for _, run := range s.ActiveRuns() {
		names = append(names, run.Copy)
	}
	for _, step := range s.Team.Steps {
		if p := s.Steps[step.Name]; p.Phase.isActive() {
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

// EvidenceCopies names those whose leftovers the human can keep at acceptance.
func (s *State) EvidenceCopies() (names []string) {
	for i := range kinds {
		if copies := kinds[i].EvidenceCopies; copies != nil {
			names = append(names, copies(s)...)
		}
	}
	return names
}
