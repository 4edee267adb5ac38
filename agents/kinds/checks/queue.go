package checks

import (
	"slices"
	"strings"
	"time"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/script"
	"teamtui/exec/verdict"
	"teamtui/exec/wellformed"
	"teamtui/internal/phrase"
)

const (
	slowSuite  = 5 * time.Second
	parseTitle = "# parse " // starts the script of a run that teamtui does itself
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
			queue = append(queue, c.newRun())
		}
	}
	queue = append(queue, engine.View[record.LentChecks](s).Runs...)
	if data := dataChanges(s); len(data) > 0 {
		queue = append(queue, record.Run{Kind: record.LintRun, Command: reply.Command{Script: parseTitle + phrase.OneLine(phrase.Listed(patch.Paths(data)))}})
	}
	present := slices.DeleteFunc(changedPaths(s), func(path string) bool { return s.Files[path].Deleted })
	if lint := project.Lint(present, s.Job.Overview.AllTools()); lint != "" {
		queue = append(queue, record.Run{Kind: record.LintRun, Command: reply.Command{Script: lint}})
	}
	return append(queue, engine.View[record.PageRuns](s)...)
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

// awaitOtherCheck keeps two roles that were each asked alone from running checks in one copy at once.
func awaitOtherCheck(st *engine.Stepper, _ team.Step, next record.Run) bool {
	return next.Kind == record.CheckRun && slices.ContainsFunc(st.ActiveRuns(), func(run *record.Run) bool { return run.Kind == record.CheckRun })
}

// followUps lists what must still run to make sense of the results since a moment.
func followUps(s *engine.State, since int) []record.Run {
	var again, onOldFiles []record.Run
	for _, c := range stateOf(s).Checks {
		run, command := s.Run(c.Run), c.Command
		if run == nil || run.ID < since || run.Outcome.Ending != "" || c.isLent() {
			continue
		}
		switch result := resultOf(s, c).Result; {
		case result == record.Stale && !ranTwice(s, run, since):
			again = append(again, c.newRun()) // the human saved a file meanwhile
		case c.Suite && baselineOf(s, run) == nil && needsBaseline(s, run):
			onOldFiles = append(onOldFiles, record.Run{Kind: record.BaselineRun, Command: command})
		case result == record.Failed && run.Again == 0 && slices.ContainsFunc(run.Outcome.Verdict.Tests, mayBeFlaky):
			again = append(again, record.Run{Kind: record.CheckRun, Command: command, Again: run.ID})
		}
	}
	for _, run := range s.FinalRuns(since, func(run *record.Run) bool { return run.Kind == record.LintRun }) {
		isToolsOwn := !strings.HasPrefix(run.Command.Script, parseTitle)
		if s.Job.Overview.Files > 0 && isToolsOwn && run.Outcome.Ending == "" && !run.Outcome.Succeeded() && baselineOf(s, run) == nil {
			onOldFiles = append(onOldFiles, record.Run{Kind: record.BaselineRun, Command: run.Command})
		}
	}
	isPages := func(run *record.Run) bool { return run.Kind.HasOwnReport() }
	if pages := s.FinalRuns(since, isPages); len(pages) > 0 && pages[0].Outcome.Ending == "" && pages[0].Outcome.RanOn != s.Fingerprint && !ranTwice(s, pages[0], since) {
		again = append(again, engine.View[record.PageRuns](s)...)
	}
	if len(again) > 0 {
		return again
	}
	return onOldFiles
}

func mayBeFlaky(test verdict.Test) bool {
	return test.Status == verdict.Failed && test.Cause != verdict.SetUp
}

// needsBaseline spares a slow suite that is all green its second run, unless the job has changed more than plain source.
func needsBaseline(s *engine.State, run *record.Run) bool {
	o := run.Outcome
	if !o.Succeeded() || o.Elapsed < slowSuite || len(o.Verdict.Named(verdict.Skipped)) > 0 {
		return true
	}
	return slices.ContainsFunc(workSince(s, s.Job.ID), func(change patch.Change) bool {
		if change.Created && script.IsTest(change.Path) || !project.IsCode(change.Path) {
			return script.IsTestConfig(change.Path)
		}
		return change.Deleted || !project.IsSource(change.Path) || script.IsTest(change.Path) || script.IsTestConfig(change.Path) ||
			len(verdict.Declared(change.Path, change.Before)) > 0
	})
}

func dataChanges(s *engine.State) []patch.Change {
	data, _ := patch.Split(workSince(s, s.Job.ID), func(change patch.Change) bool { return !change.Deleted && wellformed.IsData(change.Path) })
	return data
}

func ranTwice(s *engine.State, last *record.Run, since int) bool {
	return slices.ContainsFunc(s.RunsSince(since), func(run *record.Run) bool {
		return run.ID != last.ID && run.Kind == last.Kind && run.Command.Script == last.Command.Script
	})
}

// baselineOf returns the same command's run on the old files, if it had the same grants and names its tests alike.
func baselineOf(s *engine.State, run *record.Run) *record.Run {
	baseline := s.LatestRun(record.BaselineRun, run.Command.Script, s.Job.ID)
	if baseline == nil || baseline.ID > run.ID {
		return baseline
	}
	before, now := baseline.Outcome, run.Outcome
	isOfEarlierRelease := before.Verdict.Status != verdict.NoTests && !before.Verdict.IsItemised() && now.Verdict.IsItemised()
	if isOfEarlierRelease || !slices.Equal(before.Grants, now.Grants) {
		return nil
	}
	return baseline
}
