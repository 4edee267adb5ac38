package engine

import (
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/project"
	"teamtui/exec/script"
	"teamtui/internal/phrase"
)

// withSuite adds the repository's own tests to the first handoff that changes code, so that a gate shows their command.
func (s *State) withSuite(step team.Step, draft Handoff) Handoff {
	suite, p := s.Job.Overview.Tests, s.Steps[step.Name]
	// What a set-up command will change is not known yet.
	changesCode := slices.ContainsFunc(slices.Concat(draft.Paths(), s.changedPaths()), project.IsCode) || slices.ContainsFunc(draft.Commands, isSetUp)
	isKnown := slices.Contains(draft.Scripts(), suite) || slices.ContainsFunc(s.Checks, func(check Check) bool { return check.Command.Script == suite })
	if suite != "" && step.Stages() && !step.Keeps && !step.OnDemand && p.Done == 0 && changesCode && !isKnown {
		draft.Commands = append(slices.Clip(draft.Commands), reply.Command{Script: suite, Check: true})
	}
	return draft
}

// changedPaths lists the files that the team has written in this job.
func (s *State) changedPaths() []string {
	return slices.DeleteFunc(s.Watched(), func(path string) bool { return s.Files[path].Handoff < s.Job.ID })
}

func (s *State) serverQueue() []Run {
	var queue []Run
	for _, server := range s.Servers {
		queue = append(queue, Run{Kind: ServerRun, Command: server.Command})
	}
	return queue
}

// checkQueue restarts the servers, since one that kept running would serve the old code.
func (s *State) checkQueue() []Run {
	var queue []Run
	for _, run := range s.failedRuns() {
		if run.Kind == SetUpRun && len(s.Rules.Grants)+len(s.Granted[run.Command.Script]) > len(run.Grants) {
			queue = append(queue, Run{Kind: SetUpRun, Command: run.Command})
		}
	}
	queue = append(queue, s.serverQueue()...)
	for _, check := range s.Checks {
		if !check.Command.Cell {
			queue = append(queue, Run{Kind: CheckRun, Command: check.Command})
		}
	}
	queue = append(queue, s.cellQueue()...)
	present := slices.DeleteFunc(s.changedPaths(), func(path string) bool { return s.Files[path].Deleted })
	if lint := project.Lint(present, s.Job.Overview.Manifests); lint != "" {
		queue = append(queue, Run{Kind: LintRun, Command: reply.Command{Script: lint}})
	}
	return queue
}

// latest returns the last run of a kind and script since a moment, if it has ended.
func (s *State) latest(kind RunKind, script string, since int) *Run {
	for _, run := range slices.Backward(s.RunsSince(since)) {
		if run.Kind == kind && run.Command.Script == script && run.Outcome != nil {
			return run
		}
	}
	return nil
}

// followUps lists what must still run to make sense of the results since a moment.
// Running on the old files only when it can change a result keeps the usual case fast.
func (s *State) followUps(since int) []Run {
	var again, onOldFiles []Run
	hadFiles := s.Job.Overview.Files > 0
	for _, check := range s.Checks {
		run, command := s.Run(check.Run), check.Command
		switch {
		case run == nil || run.ID < since || run.Outcome.Ending != "" || command.Cell:
		case s.resultOf(check).Result == Stale && !s.ranTwice(command.Script, since):
			again = append(again, Run{Kind: CheckRun, Command: command}) // the human saved a file meanwhile
		case check.Suite && !run.Outcome.Succeeded() && s.baselineOf(run) == nil:
			onOldFiles = append(onOldFiles, Run{Kind: BaselineRun, Command: command})
		case hadFiles && run.Outcome.Succeeded() && s.claimsToProve(check) && s.proofOf(check) == nil:
			onOldFiles = append(onOldFiles, Run{Kind: ProofRun, Command: command})
		}
	}
	for _, run := range s.finalRuns(since, func(run *Run) bool { return run.Kind == LintRun }) {
		if hadFiles && run.Outcome.Ending == "" && !run.Outcome.Succeeded() && s.baselineOf(run) == nil {
			onOldFiles = append(onOldFiles, Run{Kind: BaselineRun, Command: run.Command})
		}
	}
	if len(again) > 0 {
		return again
	}
	return onOldFiles
}

func (s *State) ranTwice(script string, since int) bool {
	last := s.latest(CheckRun, script, since)
	return slices.ContainsFunc(s.RunsSince(since), func(run *Run) bool { return run != last && run.Kind == CheckRun && run.Command.Script == script })
}

// baselineOf returns the same command's run on the old files, if it had the same grants.
func (s *State) baselineOf(run *Run) *Run {
	baseline := s.latest(BaselineRun, run.Command.Script, s.Job.ID)
	if baseline != nil && baseline.ID < run.ID && !slices.Equal(baseline.Outcome.Grants, run.Outcome.Grants) {
		return nil
	}
	return baseline
}

// claimsToProve reports whether a check is new evidence for a change. A server
// would answer with the new code, so checks that may reach one are taken on trust.
func (s *State) claimsToProve(check Check) bool {
	changesCode := slices.ContainsFunc(s.changedPaths(), func(path string) bool { return !s.isTestFile(path) })
	return check.Job == s.Job.ID && check.claims() && changesCode && len(s.Servers) == 0
}

// proofOf returns the check's run on the old code with the tests as they are now.
func (s *State) proofOf(check Check) *Run {
	since := s.Job.ID
	for path, file := range s.Files {
		if s.isTestFile(path) {
			since = max(since, file.Handoff)
		}
	}
	return s.latest(ProofRun, check.Command.Script, since)
}

// againstBaseline tells a suite's failures that were there before from new ones.
func (s *State) againstBaseline(run *Run) (result Result, detail string) {
	baseline := s.baselineOf(run)
	if baseline == nil || baseline.Outcome.Succeeded() || baseline.Outcome.Verdict.Status != script.Failed {
		return Failed, run.Outcome.Summary()
	}
	old, fresh, sure := script.Compare(baseline.Outcome.Verdict, run.Outcome.Verdict)
	before := fmt.Sprintf("%s failed before the change too: %s", phrase.Count(len(old), "test"), listed(old))
	switch {
	case len(fresh) > 0 && len(old) > 0:
		return Failed, "new failures: " + listed(fresh) + "; " + before
	case len(fresh) > 0:
		return Failed, "new failures: " + listed(fresh)
	case sure && len(old) > 0:
		return NoNewFailures, before
	}
	return FailedBefore, "it failed before the change too, so a new failure could be hiding"
}

// preparation is a command that is no check, but whose failure the team must mend.
type preparation struct {
	run    *Run
	result Result
}

func (s *State) testDoesNotParse(since int) bool {
	return slices.ContainsFunc(s.preparations(since), func(p preparation) bool {
		return p.run.Kind == LintRun && slices.ContainsFunc(project.Findings(p.run.Outcome.Text), func(finding string) bool {
			path, message, _ := strings.Cut(finding, ": ")
			return s.keeperOf(path) != "" && project.IsSyntaxError(message)
		})
	})
}

// preparations lists the set-up commands, servers and lint since a moment.
func (s *State) preparations(since int) []preparation {
	var all []preparation
	var lint *Run
	for _, run := range s.finalRuns(since, func(run *Run) bool { return run.Kind == SetUpRun || run.Kind == ServerRun || run.Kind == LintRun }) {
		switch o := run.Outcome; {
		case run.Kind == LintRun:
			lint = run
		case s.Team.Step(run.Step).RunsCells() && !o.Succeeded(): // its author has had it back already
		case run.Kind == SetUpRun && o.Succeeded():
			all = append(all, preparation{run, Passed})
		case run.Kind == SetUpRun || o.Ending == "": // a server that ends by itself has failed
			all = append(all, preparation{run, Failed})
		}
	}
	if lint == nil || lint.Outcome.Ending != "" || lint.Outcome.Succeeded() {
		return all
	}
	findings := project.Findings(lint.Outcome.Text)
	if baseline := s.baselineOf(lint); baseline != nil {
		for _, old := range project.Findings(baseline.Outcome.Text) {
			if i := slices.Index(findings, old); i >= 0 {
				findings = slices.Delete(findings, i, i+1)
			}
		}
	}
	if len(findings) > 0 {
		all = append(all, preparation{lint, Failed})
	}
	return all
}
