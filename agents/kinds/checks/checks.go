// Package checks is the kind of step that runs every approved check and reports. It keeps the
// criteria, the checks and the servers that they need, and turns their runs into evidence.
package checks

import (
	"cmp"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
	"teamtui/exec/project"
)

func init() {
	engine.Register(engine.Kind{
		State: state{}, Events: map[string]engine.Event{"cells_checked": checksLent{}}, Observe: observe,
		Steps: []engine.Hooks{
			{Form: askForCheck, Complete: addSuite, Gate: offerGrants, Queue: addToQueue, DelayRun: retireServers, EndQueue: endQueue},
			{For: isChecks, Begin: begin, WasInVain: hasNoCheck},
		},
		Services: []engine.Service{engine.Shows(showChecks), engine.Shows(showServers)},
		Evidence: addEvidence, Copy: copyFor, EvidenceCopies: evidenceCopies, Execute: layOut,
	})
}

func isChecks(step team.Step) bool { return step.Kind == team.Checks }

// hasNoCheck spares a step that a route leads to, whose point may be the commands that it reports.
func hasNoCheck(s *engine.State, step team.Step) bool {
	return len(stateOf(s).Checks) == 0 && !step.OnDemand
}

func begin(st *engine.Stepper, step team.Step, _ bool) bool {
	lent := engine.View[record.LentChecks](st.State)
	event := checksLent{Criteria: lent.Criteria}
	for _, run := range lent.Runs {
		if run.Command.Check {
			event.Checks = append(event.Checks, lentCheck{run.Of, run.Command})
		}
	}
	if len(lent.Criteria) > 0 || slices.ContainsFunc(stateOf(st.State).Checks, check.isLent) {
		st.Emit(event)
	}
	st.Emit(engine.QueueSet{Step: step.Name, Queue: checkQueue(st.State)})
	return true
}

// endQueue runs what is still needed to make sense of the results, and then reports.
func endQueue(st *engine.Stepper, step team.Step) bool {
	reports := isChecks(step) && !st.HasHandedOn(step)
	var more []record.Run
	if reports && !st.IsOutdated(step) || !reports && st.Job.Direct != "" {
		more = followUps(st.State, st.Steps[step.Name].Began)
	}
	if len(more) > 0 {
		st.Emit(engine.QueueSet{Step: step.Name, Queue: more})
	} else if reports {
		st.OfferReport(step, report(st.State, step))
	}
	return reports || len(more) > 0
}

// askForCheck finds a tester's reply wanting if it gives none.
func askForCheck(s *engine.State, step team.Step, draft record.Handoff, form *engine.Form) {
	isOwn := func(c check) bool { return c.Role == step.Role && c.Job == s.Job.ID && c.claims() }
	hasCheck := slices.ContainsFunc(draft.Commands, isCheck) || slices.ContainsFunc(stateOf(s).Checks, isOwn)
	if hasCheck || !slices.Contains(step.Produces, team.ProducesChecks) {
		return
	}
	changes := patch.ByPath(draft.Changes)
	likely := project.Tests(draft.Paths(), func(path string) (string, bool) {
		change, isDrafted := changes[path]
		return change.After, isDrafted
	})
	form.Missing = append(form.Missing, brief.MissingCheck(stateOf(s).Criteria, cmp.Or(likely, s.Job.Overview.Tests)))
}

// addSuite adds the repository's own tests to the first handoff that changes code, so that a gate shows their command.
func addSuite(s *engine.State, step team.Step, draft *record.Handoff) {
	suite := s.Job.Overview.Tests
	isFirstWork := step.Stages() && !step.Keeps && !step.OnDemand && s.Steps[step.Name].Done == 0
	if suite == "" || !isFirstWork {
		return
	}
	// What a set-up command will change is not known yet.
	changesCode := slices.ContainsFunc(slices.Concat(draft.Paths(), changedPaths(s)), project.IsCode) || slices.ContainsFunc(draft.Commands, isSetUp)
	isKnown := slices.Contains(draft.Scripts(), suite) || stateOf(s).indexOf(suite) >= 0
	if changesCode && !isKnown {
		draft.Commands = append(slices.Clip(draft.Commands), reply.Command{Script: suite, Check: true})
	}
}

func offerGrants(s *engine.State, _ team.Step, gate *engine.Gate) {
	if orders.IsAboutFailures(s, *gate) {
		gate.Wants = s.Wants()
		gate.Notice = notice.Join("\n\n", engine.WantsNotice(gate.Wants), gate.Notice)
	}
}

func isSetUp(command reply.Command) bool  { return !command.Check && !command.Serve && !command.Cell }
func isCheck(command reply.Command) bool  { return command.Check }
func isServer(command reply.Command) bool { return command.Serve }

// changedPaths lists the files that the team has written in this job.
func changedPaths(s *engine.State) []string {
	return slices.DeleteFunc(s.Watched(), func(path string) bool { return s.Files[path].Handoff < s.Job.ID })
}
