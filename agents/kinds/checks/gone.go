package checks

import (
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/exec/verdict"
	"teamtui/internal/phrase"
)

// noteGone finds the tests that passed before the change, and are now missing or skipped.
func noteGone(s *engine.State, before, now verdict.Verdict, r *record.CheckResult) {
	today, was, arrived := statuses(now), statuses(before), map[string]int{}
	for _, test := range now.Tests {
		if test.Status == verdict.Passed && was[test.Name] == "" {
			arrived[nameInFile(test)]++
		}
	}
	var unallowed []string
	for _, test := range before.Tests {
		if test.Status != verdict.Passed || test.Script || today[test.Name] != "" && today[test.Name] != verdict.Skipped {
			continue
		}
		if hasMoved := today[test.Name] == "" && arrived[nameInFile(test)] > 0; hasMoved {
			arrived[nameInFile(test)]--
			continue
		}
		if r.Gone = append(r.Gone, test.Name); stateOf(s).Allowed[test.Name] {
			r.Allowed = append(r.Allowed, test.Name)
		} else {
			unallowed = append(unallowed, test.Name)
		}
	}
	if len(unallowed) > 0 {
		r.Result, r.Detail = record.TestsGone, "these passed before the change, and no longer run: "+phrase.Listed(unallowed)
	} else if len(r.Gone) > 0 && !r.Result.OK() {
		r.Result = record.NoNewFailures
	}
}

func nameInFile(test verdict.Test) string { return strings.TrimPrefix(test.Name, test.File) }
