// Package checks is the kind of step that runs every approved check and reports. It keeps the
// criteria, the checks and the servers that they need, and turns their runs into evidence.
package checks

import (
	"cmp"
	"slices"

	"teamtui/agents"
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
		State: state{}, Observe: observe,
		Events: map[string]engine.Event{
			"cells_checked": checksLent{}, "suites_added": suitesAdded{}, "proving": proving{}, "asked": asked{}, "ticked": ticked{},
			"finding_kept": findingKept{},
		},
		Steps: []engine.Hooks{
			{Form: askForCheck, Complete: takeShownCheck},
			{Complete: addSuites, Gate: offerGrants, Queue: addToQueue, DelayRun: retireServers, ClaimRun: endProof, EndQueue: endQueue},
			{Form: takeAnswer, Begin: keepHandoff, DelayRun: awaitOtherCheck},
			{For: isChecks, Begin: begin, Gate: holdAdmission, Pass: admit, Reject: refuseAdmission, WasInVain: hasNoCheck},
			{For: func(step team.Step) bool { return step.Kind == team.Acceptance }, MustWait: holdsAcceptance},
		},
		Services: []engine.Service{engine.Shows(showChecks), engine.Shows(showServers), engine.Shows(showWork), engine.Takes(tick), engine.Takes(keep)},
		Settle:   settle, Evidence: addEvidence, Copy: copyFor, EvidenceCopies: evidenceCopies, Execute: layOut,
	})
	agents.Extend(newExtension)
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
	if admitReviewed(st, step) {
		st.Emit(engine.QueueSet{Step: step.Name, Queue: checkQueue(st.State)})
	}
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

func owesCheck(s *engine.State, step team.Step, draft record.Handoff) bool {
	isOwn := func(c check) bool { return c.Role == step.Role && c.Job == s.Job.ID && c.claims() }
	hasCheck := slices.ContainsFunc(draft.Commands, isCheck) || slices.ContainsFunc(stateOf(s).Checks, isOwn)
	isAllForHuman := len(stateOf(s).Criteria) > 0 && len(stateOf(s).testable()) == 0
	return !hasCheck && !isAllForHuman && slices.Contains(step.Produces, team.ProducesChecks)
}

// takeShownCheck spares a tester the call in which it would only mark its block.
func takeShownCheck(s *engine.State, step team.Step, draft *record.Handoff) {
	if command := reply.ShownCheck(draft.Prose, draft.Paths()); command != "" && owesCheck(s, step, *draft) {
		draft.Commands = append(slices.Clip(draft.Commands), reply.Command{Script: command, Check: true})
	}
}

// askForCheck finds a tester's reply wanting if it gives none.
func askForCheck(s *engine.State, step team.Step, draft record.Handoff, form *engine.Form) {
	if !owesCheck(s, step, draft) || reply.ShownCheck(draft.Prose, draft.Paths()) != "" {
		return
	}
	changes := patch.ByPath(draft.Changes)
	likely := project.Tests(draft.Paths(), func(path string) (string, bool) {
		change, isDrafted := changes[path]
		return change.After, isDrafted
	})
	form.Missing = append(form.Missing, brief.MissingCheck(stateOf(s).testable(), cmp.Or(likely, s.Job.Overview.Tests)))
}

// addSuites adds the repository's own tests to the handoff that first touches them, so that a gate shows their command.
func addSuites(s *engine.State, step team.Step, draft *record.Handoff) {
	if !step.Stages() || step.Keeps && s.Job.Direct == "" {
		return
	}
	suites := s.Job.Overview.AllSuites()
	if !slices.ContainsFunc(draft.Commands, isSetUp) || step.OnDemand { // what a set-up command will change is not known yet
		suites = project.Touched(suites, slices.Concat(draft.Paths(), changedPaths(s)))
	}
	for _, command := range unknownSuites(s, suites) {
		if !slices.Contains(draft.Scripts(), command.Script) && (draft.Acts() || !step.OnDemand) {
			draft.Commands = append(slices.Clip(draft.Commands), command)
		}
	}
}

func unknownSuites(s *engine.State, suites []project.Suite) (commands []reply.Command) {
	for _, suite := range suites {
		if stateOf(s).indexOf(suite.Script) < 0 {
			commands = append(commands, reply.Command{Script: suite.Script, Check: true})
		}
	}
	return commands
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
