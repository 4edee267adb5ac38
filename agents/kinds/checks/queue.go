package checks

import (
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/project"
)

// addToQueue starts a handoff's servers. Where one role was asked alone it runs the checks too, since no other step will.
func addToQueue(s *engine.State, step team.Step, draft record.Handoff, queue []record.Run) []record.Run {
	p := s.Steps[step.Name]
	if s.Job.Direct != "" && p.ToolCall == "" && (draft.Acts() || p.Wrote) {
		return append(queue, checkQueue(s)...)
	}
	if slices.ContainsFunc(draft.Commands, isServer) {
		return append(queue, serverQueue(s)...)
	}
	return queue
}

func serverQueue(s *engine.State) []record.Run {
	var queue []record.Run
	for _, srv := range stateOf(s).Servers {
		queue = append(queue, record.Run{Kind: record.ServerRun, Command: srv.Command})
	}
	return queue
}

// checkQueue restarts the servers, since one that kept running would serve the old code.
func checkQueue(s *engine.State) []record.Run {
	var queue []record.Run
	for _, run := range s.FailedRuns() {
		if run.Kind == record.SetUpRun && len(s.Rules.Grants)+len(s.Granted[run.Command.Script]) > len(run.Grants) {
			queue = append(queue, record.Run{Kind: record.SetUpRun, Command: run.Command})
		}
	}
	queue = append(queue, serverQueue(s)...)
	for _, c := range stateOf(s).Checks {
		if !c.isLent() {
			queue = append(queue, record.Run{Kind: record.CheckRun, Command: c.Command})
		}
	}
	queue = append(queue, engine.View[record.LentChecks](s).Runs...)
	present := slices.DeleteFunc(changedPaths(s), func(path string) bool { return s.Files[path].Deleted })
	if lint := project.Lint(present, s.Job.Overview.AllTools()); lint != "" {
		queue = append(queue, record.Run{Kind: record.LintRun, Command: reply.Command{Script: lint}})
	}
	return queue
}

// retireServers stops the server that is about to start afresh, and those that
// were replaced. It reports whether one of them still holds its port.
func retireServers(st *engine.Stepper, _ team.Step, next record.Run) (waits bool) {
	if next.Kind != record.ServerRun {
		return false
	}
	for _, run := range st.ActiveRuns() {
		isWanted := run.Command.Script != next.Command.Script && showServers(st.State).Has(run.Command.Script)
		if run.Kind != record.ServerRun || isWanted {
			continue
		}
		waits = true
		if !run.Retired {
			st.Emit(engine.RunRetired{Run: run.ID})
		}
	}
	return waits
}

// followUps lists what must still run to make sense of the results since a moment.
// Running on the old files only when it can change a result keeps the usual case fast.
func followUps(s *engine.State, since int) []record.Run {
	var again, onOldFiles []record.Run
	hadFiles := s.Job.Overview.Files > 0
	for _, c := range stateOf(s).Checks {
		run, command := s.Run(c.Run), c.Command
		switch {
		case run == nil || run.ID < since || run.Outcome.Ending != "" || c.isLent():
		case resultOf(s, c).Result == record.Stale && !ranTwice(s, command.Script, since):
			again = append(again, record.Run{Kind: record.CheckRun, Command: command}) // the human saved a file meanwhile
		case c.Suite && !run.Outcome.Succeeded() && baselineOf(s, run) == nil:
			onOldFiles = append(onOldFiles, record.Run{Kind: record.BaselineRun, Command: command})
		case hadFiles && run.Outcome.Succeeded() && claimsToProve(s, c) && proofOf(s, c) == nil:
			onOldFiles = append(onOldFiles, record.Run{Kind: record.ProofRun, Command: command})
		}
	}
	for _, run := range s.FinalRuns(since, func(run *record.Run) bool { return run.Kind == record.LintRun }) {
		if hadFiles && run.Outcome.Ending == "" && !run.Outcome.Succeeded() && baselineOf(s, run) == nil {
			onOldFiles = append(onOldFiles, record.Run{Kind: record.BaselineRun, Command: run.Command})
		}
	}
	if len(again) > 0 {
		return again
	}
	return onOldFiles
}

func ranTwice(s *engine.State, script string, since int) bool {
	last := s.LatestRun(record.CheckRun, script, since)
	return slices.ContainsFunc(s.RunsSince(since), func(run *record.Run) bool {
		return run != last && run.Kind == record.CheckRun && run.Command.Script == script
	})
}

// baselineOf returns the same command's run on the old files, if it had the same grants.
func baselineOf(s *engine.State, run *record.Run) *record.Run {
	baseline := s.LatestRun(record.BaselineRun, run.Command.Script, s.Job.ID)
	if baseline != nil && baseline.ID < run.ID && !slices.Equal(baseline.Outcome.Grants, run.Outcome.Grants) {
		return nil
	}
	return baseline
}

// claimsToProve reports whether a check is new evidence for a change. A server
// would answer with the new code, so checks that may reach one are taken on trust.
func claimsToProve(s *engine.State, c check) bool {
	changesCode := slices.ContainsFunc(changedPaths(s), func(path string) bool { return !s.IsTestFile(path) })
	return c.Job == s.Job.ID && c.claims() && changesCode && len(stateOf(s).Servers) == 0
}

// proofOf returns the check's run on the old code with the tests as they are now.
func proofOf(s *engine.State, c check) *record.Run {
	since := s.Job.ID
	for path, file := range s.Files {
		if s.IsTestFile(path) {
			since = max(since, file.Handoff)
		}
	}
	return s.LatestRun(record.ProofRun, c.Command.Script, since)
}
