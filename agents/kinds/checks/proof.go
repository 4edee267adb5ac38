package checks

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/prover"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/agents/toolbox"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/exec/project"
	"teamtui/exec/verdict"
)

// A proof is one run, which goes on beside the review once the checks are green. Acceptance waits for it.

// proving comes right before a proof starts, and says what it is about.
type proving struct {
	Basis string `json:"basis"`
}

func (e proving) Apply(s *engine.State) {
	own := stateOf(s)
	own.Proof, own.Basis, own.ProofOn = s.Seq+1, e.Basis, s.Fingerprint
}

// basisOf changes with anything that could change a proof.
func basisOf(s *engine.State, all []judged, claims []claim) string {
	var text strings.Builder
	fmt.Fprintln(&text, s.Fingerprint, showServers(s))
	for _, j := range all {
		if j.run != nil {
			fmt.Fprintln(&text, j.check.Command.Script, j.run.Outcome.Grants)
		}
	}
	for _, c := range claims {
		fmt.Fprintln(&text, c.Criterion)
		for _, test := range c.tests {
			fmt.Fprintln(&text, test.check, test.Name)
		}
	}
	return patch.Hash(text.String())[:16]
}

// proofRun returns the one about today's files and checks, ended or not. An earlier job's holds while this one changes nothing.
func proofRun(s *engine.State, all []judged, claims []claim) *record.Run {
	own := stateOf(s)
	run := s.Run(own.Proof)
	if run == nil || run.Retired || own.Basis != basisOf(s, all, claims) {
		return nil
	}
	if run.ID < s.Job.ID && (run.Outcome == nil || len(workSince(s, s.Job.ID)) > 0) {
		return nil
	}
	if o := run.Outcome; o != nil && o.Ending != "" {
		wasCheckedSince := slices.ContainsFunc(all, func(j judged) bool { return j.Run > run.ID })
		if o.Ending == record.Interrupted || wasCheckedSince {
			return nil
		}
	}
	return run
}

func proofOf(s *engine.State, all []judged, claims []claim) *record.Proof {
	if run := proofRun(s, all, claims); run != nil && run.Outcome != nil {
		return run.Outcome.Proof
	}
	return nil
}

// isGreen reports whether the checks leave the team nothing to mend.
func isGreen(s *engine.State, all []judged) bool {
	isRed := func(j judged) bool {
		return !j.Result.OK() && j.Result != record.TestsGone && !isForReviewer(j.CheckResult) && (j.Result != record.FailedBefore || j.claims())
	}
	hasRun := slices.ContainsFunc(all, func(j judged) bool { return j.Run > s.Job.ID })
	return hasRun && (!slices.ContainsFunc(all, isRed) || isOnlyReviewed(s))
}

// isQuiet reports whether nothing is about to change the files or the checks.
func isQuiet(s *engine.State) bool {
	if _, isOpen := s.Acceptance(); isOpen || s.Accepted || s.Job.Overview == nil || s.Restoring != nil {
		return false
	}
	return !slices.ContainsFunc(s.Team.Steps, func(step team.Step) bool {
		p := s.Steps[step.Name]
		if isChecks(step) && p.Phase == engine.Waiting {
			return s.Steps[step.Name].Draft.Result != "" && !isOnlyReviewed(s)
		}
		return (isChecks(step) || step.Stages()) && (!p.IsAtRest() || s.NeedsRun(step))
	})
}

// isWorthProving reports whether there is a criterion to prove, or a changed line that the tests could miss.
func isWorthProving(s *engine.State, all []judged, claims []claim) bool {
	if !slices.ContainsFunc(all, canBeTried) {
		return false
	}
	return slices.ContainsFunc(claims, func(c claim) bool { return c.awaitsProof(all) }) ||
		slices.ContainsFunc(changedPaths(s), func(path string) bool { return project.IsSource(path) && !s.IsTestFile(path) })
}

func (c claim) awaitsProof(all []judged) bool {
	result, detail := c.standing(all)
	return result == record.Unproven && detail == ""
}

func canBeTried(j judged) bool {
	return !j.isLent() && j.run != nil && j.Result != record.Stale && slices.ContainsFunc(j.tests(), func(test verdict.Test) bool { return test.Status == verdict.Passed })
}

func startProof(st *engine.Stepper, all []judged, claims []claim) {
	var scripts []string
	for _, j := range all {
		if canBeTried(j) {
			scripts = append(scripts, j.check.Command.Script)
		}
	}
	st.Emit(proving{basisOf(st.State, all, claims)})
	step := cmp.Or(st.Team.StepOfKind(team.Checks).Name, st.Job.Direct)
	st.Start(record.Run{Kind: record.ProofRun, Step: step, Command: reply.Command{Script: strings.Join(scripts, "\n")}})
}

// retireProof stops one that holds up other work, which would outdate it anyway.
func retireProof(st *engine.Stepper) {
	run := st.Run(stateOf(st.State).Proof)
	if run == nil || run.Outcome != nil || run.Retired {
		return
	}
	holdsUp := slices.ContainsFunc(st.Team.Steps, func(step team.Step) bool {
		p := st.Steps[step.Name]
		return p.Phase.Writes() || p.Phase == engine.Running && len(p.Queue) > 0 && (step.Name == run.Step || p.Queue[0].Keeps())
	})
	if holdsUp || st.Accepted || run.ID < st.Job.ID || stateOf(st.State).ProofOn != st.Fingerprint {
		st.Emit(engine.RunRetired{Run: run.ID})
	}
}

// endProof keeps the engine from taking the run for one of its step's queue.
func endProof(st *engine.Stepper, run *record.Run, _ []patch.Change) bool {
	if run.ID != stateOf(st.State).Proof {
		return false
	}
	st.RefreshAcceptance()
	return true
}

// planOf is the Detail of a proof.
func planOf(s *engine.State, work engine.Execute) prover.Plan {
	isCode := func(change patch.Change) bool { return !s.IsTestFile(change.Path) }
	plan := prover.Plan{IsBugFix: reply.MayBeBugFix(s.Job.Request) && !slices.ContainsFunc(stateOf(s).Criteria, reply.Criterion.IsBug), Hints: hintsOf(s)}
	var tests []patch.Change
	plan.Changes, tests = patch.Split(workSince(s, s.Job.ID), isCode)
	plan.Earlier, _ = patch.Split(workSince(s, 0), isCode)
	borrowed, _ := patch.Split(plan.Changes, func(change patch.Change) bool {
		return project.IsBorrowed(change) || s.Job.Overview.Toolbox && toolbox.IsLent(change.Path)
	})
	plan.Tests, plan.Borrowed = patch.Paths(tests), patch.Paths(borrowed)
	// New files alone leave no old code that a test could be about.
	if slices.ContainsFunc(plan.Changes, func(change patch.Change) bool { return !change.Created }) {
		plan.Old = undone(s, func(path string) bool { return !s.IsTestFile(path) })
	}
	all, indexes := judgeAll(s), map[int]int{}
	for i, j := range all {
		if canBeTried(j) {
			trial := work
			trial.Run.Command, trial.Run.Grants, trial.Detail = j.check.Command, j.run.Grants, nil
			reaches := j.check.Command.Network || slices.ContainsFunc(j.run.Outcome.Grants, grant.Grant.IsOutlet)
			steady := j.run.Outcome.Verdict // a flaky test's failure would pass for a break that was caught
			_, steady.Tests = flakyIn(s, j.run)
			indexes[i] = len(plan.Checks)
			plan.Checks = append(plan.Checks, prover.Check{Work: trial, Verdict: steady, Elapsed: j.run.Outcome.Elapsed, Reaches: reaches})
		}
	}
	for _, c := range claimsOf(s, all) {
		if c.awaitsProof(all) {
			plan.Criteria = append(plan.Criteria, c.toProve(s, indexes))
		}
	}
	for _, run := range s.ActiveRuns() {
		if run.Kind == record.ServerRun && showServers(s).Has(run.Command.Script) {
			server := prover.Server{Script: run.Command.Script}
			for _, port := range run.Ports {
				server.Ports = append(server.Ports, port.Inside)
			}
			plan.Servers = append(plan.Servers, server)
		}
	}
	return plan
}

func (c claim) toProve(s *engine.State, indexes map[int]int) prover.Criterion {
	criterion := prover.Criterion{
		ID: c.ID, Tests: map[int][]verdict.Test{},
		IsBug: c.IsBug(), IsKept: c.IsKept(), IsInherited: slices.Contains(stateOf(s).Inherited, c.Criterion),
	}
	for _, test := range c.tests {
		if i, isTried := indexes[test.check]; isTried && test.Status == verdict.Passed {
			criterion.Tests[i] = append(criterion.Tests[i], test.Test.Test)
		}
	}
	return criterion
}

// hintsOf lists the breaks that the last proof saw caught.
func hintsOf(s *engine.State) (hints []record.Gap) {
	for _, run := range slices.Backward(s.Runs) {
		if run.Outcome != nil && run.Outcome.Proof != nil {
			for _, seen := range run.Outcome.Proof.Sightings {
				if seen.Break != nil {
					hints = append(hints, *seen.Break)
				}
			}
			break
		}
	}
	return hints
}
