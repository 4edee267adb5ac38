// Package panel holds the kinds of step in which several roles solve one task apart. A trial runs the
// checks on each candidate, the roles vote, and the human picks the one whose files are written.
package panel

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/agents/tool"
)

var (
	standing = notice.Define("candidate_standing", "- %n, by %n: %d of %v passed, %v")
	suspects = notice.Define("suspect_tests", "Every candidate fails these tests, so suspect the tests first: %s")
)

func init() {
	engine.Register(engine.Kind{
		Steps: []engine.Hooks{
			{For: func(step team.Step) bool { return step.Apart }, IsApart: hasRivals},
			{For: func(step team.Step) bool { return step.Kind == team.Trial }, Begin: beginTrial, EndQueue: reportTrial},
			{For: func(step team.Step) bool { return step.Votes != "" }, IsRemark: true, Tools: withoutRun},
			{For: func(step team.Step) bool { return step.Kind == team.Pick }, Begin: offerLeader, Gate: asPick, Reject: rejectAll},
		},
		Services: []engine.Service{engine.Shows(candidatesOf), engine.Takes(choose)},
		Results:  warnOfSuspects, Copy: copyFor, Execute: layOut,
	})
}

// hasRivals is false when the human asks one role alone, since there is then nothing to pick from.
func hasRivals(s *engine.State) bool { return s.Job.Direct == "" }

// withoutRun is for a vote, which is on candidates that no copy holds.
func withoutRun(tools []string) []string {
	return slices.DeleteFunc(tools, func(name string) bool { return tool.AccessOf(name) == tool.Runs })
}

func candidatesOf(s *engine.State) record.Candidates {
	trial := s.Team.StepOfKind(team.Trial)
	var candidates []record.Candidate
	for _, name := range trial.Needs {
		step := s.Team.Step(name)
		if !step.Apart {
			continue
		}
		c := record.Candidate{Step: name, Role: step.Role, Handoff: s.LastHandoff(name)}
		c.Trials = s.FinalRuns(s.Steps[trial.Name].Began, func(run *record.Run) bool { return run.Candidate == name })
		for _, voter := range s.Team.Steps {
			if voter.Votes != "" && s.Team.Holds(team.Condition{Heading: voter.Votes, Is: name}, voter, s.LastHandoff(voter.Name).Prose) {
				c.Votes = append(c.Votes, voter.Role)
			}
		}
		candidates = append(candidates, c)
	}
	score(candidates)
	return candidates
}
