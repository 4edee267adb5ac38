package checks

import (
	"fmt"
	"slices"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/patch"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
)

// flags lists what could make passing checks mean less than they seem to.
func flags(s *engine.State, changes []patch.Change) []string {
	var flags, tests, configuration []string
	for _, change := range changes {
		if script.IsTestConfig(change.Path) {
			configuration = append(configuration, change.Path)
		} else if !change.Created && script.IsTest(change.Path) {
			tests = append(tests, change.Path)
		}
	}
	ofTests, ofConfiguration := "The team changed existing tests: %s.", "The team changed what can configure how tests run: %s."
	if isOnlyReviewed(s) {
		ofTests, ofConfiguration = "The changes alter existing tests: %s.", "The changes alter what can configure how tests run: %s."
	}
	for _, flag := range []struct {
		text  string
		paths []string
	}{
		{ofTests, tests},
		{ofConfiguration, configuration},
		{"A command changed the approved test %s in the workspace.", touchedInWorkspace(s)},
	} {
		if len(flag.paths) > 0 {
			flags = append(flags, fmt.Sprintf(flag.text, phrase.Listed(flag.paths)))
		}
	}
	for _, p := range preparations(s, s.Job.ID) {
		if p.result == record.Failed && !p.run.Kind.HasOwnReport() {
			flags = append(flags, fmt.Sprintf("A %s command did not succeed (%s): %s", p.run.Kind, p.run.Outcome.Summary(), phrase.Title(p.run.Display())))
		}
	}
	return flags
}

// touchedInWorkspace finds something only in a session from before copies, whose commands could reach the real tests.
func touchedInWorkspace(s *engine.State) (paths []string) {
	for _, run := range s.RunsSince(s.Job.ID) {
		if run.Copy == "" && run.Outcome != nil {
			paths = append(paths, run.Outcome.Touched...)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}
