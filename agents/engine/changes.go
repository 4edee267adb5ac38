package engine

import (
	"fmt"
	"maps"
	"slices"

	"teamtui/exec/script"
	"teamtui/exec/workspace"
)

// Delivered is what the Delivery changed.
func (s *State) Delivered() []workspace.Change {
	return s.changesBetween(s.Delivery.From, s.Delivery.To)
}

// changesBetween is what handoffs and commands changed, without what the human edited between them.
func (s *State) changesBetween(from, to int) []workspace.Change {
	byMoment := map[int][]workspace.Change{}
	for _, handoff := range s.HandoffsSince(from) {
		if handoff.ID <= to && !handoff.Apart && len(handoff.Changes) > 0 {
			byMoment[handoff.ID] = handoff.Changes
		}
	}
	for _, run := range s.RunsSince(from) {
		if run.Outcome != nil && run.Ended <= to && len(run.Outcome.Edits) > 0 {
			byMoment[run.Ended] = run.Outcome.Edits
		}
	}
	var changes []workspace.Change
	index := map[string]int{}
	for _, moment := range slices.Sorted(maps.Keys(byMoment)) {
		for _, next := range byMoment[moment] {
			if i, seen := index[next.Path]; seen {
				changes[i] = followedBy(changes[i], next)
			} else {
				index[next.Path], changes = len(changes), append(changes, next)
			}
		}
	}
	return slices.DeleteFunc(changes, func(c workspace.Change) bool {
		return c.Created == c.Deleted && c.Before == c.After || s.Origins[c.Path] == FromRunning
	})
}

func followedBy(first, next workspace.Change) workspace.Change {
	if next.Before != first.After && !next.Deleted {
		if merged, ok := workspace.Merge(next.Before, first.After, next.After); ok {
			next.After = merged
		}
	}
	first.After, first.Deleted = next.After, next.Deleted
	return first
}

// flags lists what could make passing checks mean less than they seem to.
func (s *State) flags(changes []workspace.Change) []string {
	var flags, tests, configuration []string
	if len(s.Tampered) > 0 {
		flags = append(flags, s.tamperingNotice())
	}
	flags = append(flags, s.withdrawnAssertions()...)
	unshown := s.unshownChanges()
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
		{"Commands changed files that are not text or too large, which the diff and a commit leave out: %s.", unshown},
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

func (s *State) unshownChanges() []string {
	unshown := map[string]bool{}
	for _, run := range s.RunsSince(s.Job.ID) {
		if !run.Undoable() || run.Outcome == nil {
			continue
		}
		for _, path := range run.Outcome.Changed {
			if s.Origins[path] != FromRunning {
				unshown[path] = true
			}
		}
		for _, edit := range run.Outcome.Edits {
			delete(unshown, edit.Path)
		}
	}
	return slices.Sorted(maps.Keys(unshown))
}
