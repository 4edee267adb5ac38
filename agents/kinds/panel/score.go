package panel

import (
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/verdict"
)

// score counts single tests. A candidate that does not build has run none, and passes none.
func score(candidates []record.Candidate) {
	known := map[string]bool{}
	for i := range candidates {
		c, passed := &candidates[i], map[string]bool{}
		for _, test := range testsOf(c.Trials) {
			switch {
			case test.Status == verdict.Passed:
				known[test.Name], passed[test.Name] = true, true
			case test.Status == verdict.Failed && test.Cause != verdict.SetUp && !slices.Contains(c.Failed, test.Name):
				known[test.Name], c.Failed = true, append(c.Failed, test.Name)
			}
		}
		c.Passed = len(passed)
	}
	for i := range candidates {
		candidates[i].Tests = len(known)
	}
}

// testsOf takes a check that names no test, as in an older session, for one.
func testsOf(trials []*record.Run) (tests []verdict.Test) {
	for _, run := range trials {
		if named := run.Outcome.Verdict.Tests; len(named) > 0 {
			tests = append(tests, named...)
		} else if run.Command.Check && run.Outcome.Succeeded() {
			tests = append(tests, verdict.Test{Name: run.Command.Script, Status: verdict.Passed})
		}
	}
	return tests
}

// warnOfSuspects goes with the pick to whoever is to fix it.
func warnOfSuspects(s *engine.State, handoff record.Handoff) (texts []string, images [][]byte) {
	if s.Team.Step(handoff.Step).Kind != team.Pick {
		return nil, nil
	}
	if tests := candidatesOf(s).Suspects(); len(tests) > 0 {
		texts = []string{brief.SuspectTests(tests)}
	}
	return texts, nil
}
