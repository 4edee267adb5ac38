package engine

import (
	"fmt"
	"slices"

	"teamtui/exec/patch"
	"teamtui/exec/script"
)

// Action is one write of the team's to the workspace. Rewinds and commits take these, and nothing else.
type Action struct {
	ID      int
	Role    string
	Span    patch.Span
	Changes []patch.Change
}

func (s *State) noteAction(role string, span patch.Span, changes []patch.Change) {
	if span.From != span.To || len(changes) > 0 {
		s.Actions = append(s.Actions, Action{s.Seq, role, span, changes})
	}
}

func (s *State) actionsSince(seq int) []Action {
	first, _ := slices.BinarySearchFunc(s.Actions, seq, func(action Action, seq int) int { return action.ID - seq })
	return s.Actions[first:]
}

// Delivered is each write of the Delivery, oldest first.
func (s *State) Delivered() [][]patch.Change {
	return s.writesBetween(s.Delivery.From, s.Delivery.To)
}

// writesBetween leaves out ignored files.
func (s *State) writesBetween(from, to int) (writes [][]patch.Change) {
	for _, action := range s.actionsSince(from) {
		if _, visible := patch.Split(action.Changes, patch.IsIgnored); action.ID <= to && len(visible) > 0 {
			writes = append(writes, visible)
		}
	}
	return writes
}

func (s *State) changesSince(from int) []patch.Change {
	return patch.Compose(s.writesBetween(from, s.Seq)...)
}

// flags lists what could make passing checks mean less than they seem to.
func (s *State) flags(changes []patch.Change) []string {
	var tests, configuration []string
	flags := s.withdrawnAssertions()
	for _, change := range changes {
		if script.IsTestConfig(change.Path) {
			configuration = append(configuration, change.Path)
		} else if !change.Created && script.IsTest(change.Path) {
			tests = append(tests, change.Path)
		}
	}
	for _, flag := range []struct {
		text  string
		paths []string
	}{
		{"The team changed existing tests: %s.", tests},
		{"The team changed what can configure how tests run: %s.", configuration},
		{"A command changed the approved test %s in the workspace.", s.touchedInWorkspace()},
	} {
		if len(flag.paths) > 0 {
			flags = append(flags, fmt.Sprintf(flag.text, listed(flag.paths)))
		}
	}
	if len(s.Servers) > 0 && s.Job.Overview != nil && s.Job.Overview.Files > 0 && len(s.Checks) > 0 {
		flags = append(flags, "New checks were not tried on the old code, since the server has the new.")
	}
	for _, p := range s.preparations(s.Job.ID) {
		if p.result == Failed {
			flags = append(flags, fmt.Sprintf("A %s command did not succeed (%s): %s", p.run.Kind, p.run.Outcome.Summary(), titleOf(p.run.Display())))
		}
	}
	return flags
}

// touchedInWorkspace finds something only in a session from before copies, whose commands could reach the real tests.
func (s *State) touchedInWorkspace() (paths []string) {
	for _, run := range s.RunsSince(s.Job.ID) {
		if run.Copy == "" && run.Outcome != nil {
			paths = append(paths, run.Outcome.Touched...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
