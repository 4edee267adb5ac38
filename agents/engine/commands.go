package engine

import (
	"slices"

	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// runNext starts the step's next command, once nothing can change the workspace beneath it.
func (st *stepper) runNext(step team.Step) {
	p := st.Steps[step.Name]
	switch {
	case len(p.Queue) == 0:
		st.queueDone(step)
	case st.mustWait(step):
	case p.Queue[0].Of != 0 && (st.outdated(step) || !st.needsSettled(step)): // the cells are being changed
		st.emit(stepDropped{Step: step.Name})
		st.emit(summoned{Step: step.Name})
	case p.Queue[0].Kind == ServerRun && st.retireServers(p.Queue[0].Command.Script):
	default:
		run := p.Queue[0]
		run.Step = step.Name
		st.start(run)
	}
}

// mustWait lets the steps' commands run side by side in their copies, but one for the real project only alone.
func (s *State) mustWait(step team.Step) bool {
	next := &s.Steps[step.Name].Queue[0]
	writes := slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool { return s.Steps[other.Name].Phase.writes() })
	return writes || slices.ContainsFunc(s.ActiveRuns(), func(run *Run) bool {
		return run.Step != "" && !run.Serving && (run.Step == step.Name || run.Keeps() || next.Keeps())
	})
}

func (st *stepper) start(run Run) {
	if run.Kind != OwnRun {
		run.Grants = slices.Concat(st.Rules.Grants, st.Granted[run.Command.Script])
	}
	run.Copy = st.copyFor(run)
	st.emit(runStarted{run})
}

// retireServers stops the server that is about to start afresh, and those that
// were replaced. It reports whether one of them still holds its port.
func (st *stepper) retireServers(script string) (waits bool) {
	for _, run := range st.ActiveRuns() {
		if run.Kind == ServerRun && (run.Command.Script == script || !st.isServer(run.Command.Script)) {
			if waits = true; !run.Retired {
				st.emit(runRetired{run.ID})
			}
		}
	}
	return waits
}

func (st *stepper) queueDone(step team.Step) {
	p := st.Steps[step.Name]
	reports := (step.Kind == team.Checks || step.Kind == team.Trial) && st.lastHandoff(step.Name).ID < p.Began
	var followUps []Run
	if p.ToolCall == "" && (reports && step.Kind == team.Checks || st.Job.Direct != "") {
		followUps = st.followUps(p.Began)
	}
	switch {
	case reports && st.outdated(step):
		st.emit(stepDropped{Step: step.Name})
	case len(followUps) > 0:
		st.emit(queueSet{Step: step.Name, Queue: followUps})
	case reports:
		st.emit(drafted{Step: step.Name, Draft: st.report(step)})
		st.offer(step, Gate{Kind: ReportGate})
	case p.ToolCall != "":
		st.answerCommand(step)
	case step.RunsCells():
		st.cellsDone(step)
	default:
		st.finish(step)
	}
}

// answer gives a `run` call its result, and goes on with the calls after it.
func (st *stepper) answer(step team.Step, call, text string) {
	st.emit(answered{Step: step.Name, Answers: []Answer{{Call: call, Text: text}}})
	st.emit(phaseEntered{Step: step.Name, Phase: Staging})
}

func (s *State) activeRun(work Work) (*Run, error) {
	if run := s.Run(work.ID()); run != nil && run.Outcome == nil {
		return run, nil
	}
	return nil, ErrStale
}

// Listening says that a server has finished starting, or that its ports have changed.
type Listening struct {
	Work
	Ports []Port
}

func (in Listening) handle(st *stepper) error {
	run, err := st.activeRun(in.Work)
	if err != nil {
		return err
	}
	st.emit(runListening{Run: run.ID, Ports: in.Ports})
	if !run.Serving && run.Step != "" {
		st.commandOver(st.Team.Step(run.Step), true)
	}
	return nil
}

// Executed answers Execute.
type Executed struct {
	Work
	Outcome     Outcome
	Changes     []patch.Change // what a role's command, or one that Keeps, did to its copy
	Fingerprint string         // of the workspace after a check
}

func (in Executed) handle(st *stepper) error {
	run, err := st.activeRun(in.Work)
	if err != nil {
		return err
	}
	st.observe(in.Fingerprint)
	st.ended(run, in.Outcome, in.Changes)
	return nil
}

func (st *stepper) ended(run *Run, outcome Outcome, changes []patch.Change) {
	if _, visible := patch.Split(changes, patch.IsIgnored); len(visible) > 0 && run.Kind != CheckRun {
		outcome.Changed = patch.Paths(visible)
	}
	st.emit(runEnded{Run: run.ID, Outcome: outcome})
	step := st.Team.Step(run.Step)
	gate := Gate{Kind: RerunGate, Step: run.Step, Role: step.Role, Run: run.ID}
	switch {
	case outcome.Ending == NotStarted && len(outcome.Exposed) > 0:
		gate.Exposed = outcome.Exposed
		gate.Notice = "This machine cannot keep all of the sandbox's promises:\n" + bullets(outcome.Exposed) +
			"\nApprove to accept that for this workspace (without a screen: --allow-exposed)."
		if run.Step == "" {
			gate.Step = ProgramStep
		}
	case run.Step == "" || run.Serving:
		st.refreshAcceptance()
		return
	case outcome.Broken != 0 && st.mendEarlierCell(run, outcome):
		return
	case outcome.Ending == NotStarted && !run.OnOldFiles(): // a comparison is not worth holding the work up for
		gate.Notice = outcome.Text + " Approve to try again, or reject to skip it."
	case outcome.Ending == Stopped || outcome.Ending == Interrupted:
		gate.Notice = "This command was " + string(outcome.Ending) + " and may have done part of its work. Approve to run it again, or reject to skip it."
	default:
		st.commandOver(step, outcome.Succeeded())
		st.takeChanges(step, st.Run(run.ID), changes)
		return
	}
	st.emit(gateOpened{gate})
}

// takeChanges sends a command's work where it belongs: a role's own to its draft, and the rest to the workspace.
func (st *stepper) takeChanges(step team.Step, run *Run, changes []patch.Change) {
	if run.Kind == ToolRun {
		var drafted []patch.Change
		changes, drafted = patch.Split(changes, func(change patch.Change) bool { return change.Ignored && run.Keeps() })
		st.joinDraft(step, run, drafted)
	}
	locked := st.readOnlyIn(run)
	refused, changes := patch.Split(changes, func(change patch.Change) bool { return slices.Contains(locked, change.Path) })
	if len(refused) > 0 {
		st.show(NoticeEntry, step, "The command may not change "+listed(patch.Paths(refused))+", so that is left out.")
	}
	if len(changes) > 0 && run.Kind != TrialRun {
		st.keep(step, changes)
	}
}

// commandOver moves a queue on. Set-up commands build on each other, so a failure skips the rest of them.
func (st *stepper) commandOver(step team.Step, succeeded bool) {
	rest := slices.Clone(st.Steps[step.Name].Queue[1:])
	if !succeeded {
		rest = slices.DeleteFunc(rest, func(run Run) bool { return run.Kind == SetUpRun || run.Kind == ToolRun || run.Kind == CellRun })
	}
	st.emit(queueSet{Step: step.Name, Queue: rest})
}

// finalRuns lists the matching runs since a moment that have ended, without those that were started again.
func (s *State) finalRuns(since int, matches func(*Run) bool) []*Run {
	var runs []*Run
	for _, run := range s.RunsSince(since) {
		if matches(run) {
			runs = append(slices.DeleteFunc(runs, func(earlier *Run) bool { return earlier.Command.Script == run.Command.Script }), run)
		}
	}
	return slices.DeleteFunc(runs, func(run *Run) bool { return run.Outcome == nil })
}
