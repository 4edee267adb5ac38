package checks

import (
	"maps"
	"slices"
	"strings"
	"sync"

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
	oldNames := sync.OnceValue(func() []string { return slices.Sorted(maps.Keys(was)) })
	passing := sync.OnceValue(func() []string { return slices.Sorted(slices.Values(now.Named(verdict.Passed))) })
	var unallowed []string
	for _, test := range before.Tests {
		if test.Status != verdict.Passed || test.Script || today[test.Name] != "" && today[test.Name] != verdict.Skipped {
			continue
		}
		if hasMoved := today[test.Name] == "" && arrived[nameInFile(test)] > 0; hasMoved {
			arrived[nameInFile(test)]--
			continue
		}
		if today[test.Name] == "" && isEditedCase(test.Name, oldNames(), passing()) {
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

// isEditedCase reports whether one of pytest's cases still runs under another name, as it does when its
// expected value is edited. Its leading parameters, which no other case had, then begin the name of a new one.
func isEditedCase(name string, oldNames, passing []string) bool {
	start := strings.Index(name, "[") + 1
	for end := start; start > 0 && end < len(name); end++ {
		if name[end] != '-' || strings.Trim(name[start:end], "-") == "" {
			continue
		}
		if lead := name[:end+1]; len(firstTwoWith(lead, oldNames)) == 1 {
			return len(firstTwoWith(lead, passing)) > 0
		}
	}
	return false
}

func firstTwoWith(lead string, sorted []string) []string {
	at, _ := slices.BinarySearch(sorted, lead)
	return slices.DeleteFunc(slices.Clone(sorted[at:min(at+2, len(sorted))]), func(name string) bool { return !strings.HasPrefix(name, lead) })
}

func nameInFile(test verdict.Test) string { return strings.TrimPrefix(test.Name, test.File) }
