package engine

import (
	"slices"
	"strings"

	"teamtui/agents/notice"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/exec/grant"
	"teamtui/exec/patch"
	"teamtui/internal/phrase"
)

// runNext starts the step's next command, once nothing can change the workspace beneath it.
func (st *Stepper) runNext(step team.Step) {
	queue := st.Steps[step.Name].Queue
	if len(queue) == 0 {
		st.endQueue(step)
		return
	}
	run := queue[0]
	run.Step = step.Name
	if !st.mustWait(step) && !anyHook(step, func(h *Hooks) bool { return h.DelayRun != nil && h.DelayRun(st, step, run) }) {
		st.Start(run)
	}
}

// mustWait lets the steps' commands run side by side in their copies, but one for the real project only alone.
func (s *State) mustWait(step team.Step) bool {
	next := &s.Steps[step.Name].Queue[0]
	writes := slices.ContainsFunc(s.Team.Steps, func(other team.Step) bool { return s.Steps[other.Name].Phase.Writes() })
	return writes || slices.ContainsFunc(s.ActiveRuns(), func(run *record.Run) bool {
		return run.Step != "" && !run.Serving && (run.Step == step.Name || run.Keeps() || next.Keeps())
	})
}

// Start has a command run at once.
func (st *Stepper) Start(run record.Run) {
	if run.Kind != record.OwnRun {
		run.Grants = slices.Concat(st.Rules.Grants, st.Granted[run.Command.Script])
	}
	run.Copy = st.copyFor(run)
	st.Emit(runStarted{run})
}

func (st *Stepper) endQueue(step team.Step) {
	switch {
	case st.Steps[step.Name].ToolCall != "":
		st.answerCommand(step)
	case anyHook(step, func(h *Hooks) bool { return h.EndQueue != nil && h.EndQueue(st, step) }):
	default:
		st.Finish(step)
	}
}

// HasHandedOn reports whether a step has done so since it last began.
func (s *State) HasHandedOn(step team.Step) bool {
	return s.LastHandoff(step.Name).ID > s.Steps[step.Name].Began
}

// OfferReport ends the commands of a step that has no role. A report on older work is dropped.
func (st *Stepper) OfferReport(step team.Step, report record.Handoff) {
	if st.IsOutdated(step) {
		st.Emit(StepDropped{Step: step.Name})
		return
	}
	st.Emit(Drafted{Step: step.Name, Draft: report})
	st.Offer(step, Gate{Kind: ReportGate})
}

func (s *State) activeRun(work Work) (*record.Run, error) {
	if run := s.Run(work.ID()); run != nil && run.Outcome == nil {
		return run, nil
	}
	return nil, ErrStale
}

// Listening says that a server has finished starting, or that its ports have changed.
type Listening struct {
	Work
	Ports []record.Port
}

func (in Listening) Handle(st *Stepper) error {
	run, err := st.activeRun(in.Work)
	if err != nil {
		return err
	}
	st.Emit(runListening{Run: run.ID, Ports: in.Ports})
	if !run.Serving && run.Step != "" {
		st.commandOver(st.Team.Step(run.Step), true)
	}
	return nil
}

// Executed answers Execute.
type Executed struct {
	Work
	Outcome     record.Outcome
	Changes     []patch.Change // what a role's command, or one that Keeps, did to its copy
	Fingerprint string         // of the workspace after a check
}

func (in Executed) Handle(st *Stepper) error {
	run, err := st.activeRun(in.Work)
	if err != nil {
		return err
	}
	st.observe(in.Fingerprint)
	st.RecordScreenshots(st.Team.Step(run.Step), in.Outcome.Pictures...)
	st.ended(run, in.Outcome, in.Changes)
	return nil
}

func (st *Stepper) ended(run *record.Run, outcome record.Outcome, changes []patch.Change) {
	if _, visible := patch.Split(changes, patch.IsIgnored); len(visible) > 0 && run.Kind != record.CheckRun {
		outcome.Changed = patch.Paths(visible)
	}
	st.Emit(RunEnded{Run: run.ID, Outcome: outcome})
	step := st.Team.Step(run.Step)
	gate := Gate{Kind: RerunGate, Step: run.Step, Role: step.Role, Run: run.ID}
	switch {
	case anyHook(step, func(h *Hooks) bool { return h.ClaimRun != nil && h.ClaimRun(st, st.Run(run.ID), changes) }):
		return
	case outcome.Ending == record.NotStarted && len(outcome.Exposed) > 0:
		gate.Exposed = outcome.Exposed
		gate.Notice = notice.Join("\n", promisesBroken.With(), notice.Plain(phrase.Bullets(outcome.Exposed)), acceptExposure.With())
		if run.Step == "" {
			gate.Step = ProgramStep
		}
	case run.Step == "" || run.Serving:
		st.RefreshAcceptance()
		return
	case anyHook(step, func(h *Hooks) bool { return h.EndRun != nil && h.EndRun(st, step, st.Run(run.ID)) }):
		return
	case outcome.Ending == record.NotStarted && !run.OnOldFiles(): // a comparison is not worth holding the work up for
		gate.Notice = notStarted.With(outcome.Text)
	case outcome.Ending == record.Stopped || outcome.Ending == record.Interrupted:
		gate.Notice = cutShort.With(outcome.Ending)
	default:
		readOnly := st.execute(run).ReadOnly
		st.commandOver(step, outcome.Succeeded())
		st.takeChanges(step, st.Run(run.ID), changes, readOnly)
		return
	}
	st.Emit(gateOpened{gate})
}

// takeChanges sends a command's work where it belongs: a role's own to its draft, and the rest to the workspace.
func (st *Stepper) takeChanges(step team.Step, run *record.Run, changes []patch.Change, readOnly []string) {
	if run.Kind == record.ToolRun && !run.Command.Builtin {
		var drafted []patch.Change
		changes, drafted = patch.Split(changes, func(change patch.Change) bool { return change.Ignored && run.Keeps() })
		st.joinDraft(step, run, drafted)
	}
	refused, changes := patch.Split(changes, func(change patch.Change) bool { return slices.Contains(readOnly, change.Path) })
	if len(refused) > 0 {
		st.Notify(step, mayNotChange.With(phrase.Listed(patch.Paths(refused))))
	}
	if len(changes) > 0 && !run.OnOtherFiles() {
		st.Keep(step, changes)
	}
}

// commandOver moves a queue on. Set-up commands build on each other, so a failure skips the rest of them.
func (st *Stepper) commandOver(step team.Step, succeeded bool) {
	rest := slices.Clone(st.Steps[step.Name].Queue[1:])
	if !succeeded {
		rest = slices.DeleteFunc(rest, func(run record.Run) bool { return run.BuildsOnEarlier() })
	}
	st.Emit(QueueSet{Step: step.Name, Queue: rest})
}

// FailedRuns lists the job's commands whose latest run did not succeed.
func (s *State) FailedRuns() []*record.Run {
	runs := s.FinalRuns(s.Job.ID, func(run *record.Run) bool {
		return run.Kind == record.SetUpRun || run.Kind.IsEvidence() || run.Kind == record.ServerRun && !run.Serving
	})
	return slices.DeleteFunc(runs, func(run *record.Run) bool { return run.Outcome.Succeeded() })
}

// Wants lists what failed commands seem to have been denied.
func (s *State) Wants() []grant.Grant {
	var wants []grant.Grant
	for _, run := range s.FailedRuns() {
		for _, want := range run.Outcome.Wants {
			if !s.isOwnPort(want) && !slices.Contains(wants, want) {
				wants = append(wants, want)
			}
		}
	}
	return wants
}

// isOwnPort reports a port of the team's own server, which no grant would bring up.
func (s *State) isOwnPort(want grant.Grant) bool {
	return want.Kind == grant.Port && slices.ContainsFunc(s.RunsSince(s.Job.ID), func(run *record.Run) bool {
		return run.Kind == record.ServerRun && strings.Contains(run.Command.Script, want.Value)
	})
}

// WantsNotice offers the grants, if there are any.
func WantsNotice(wants []grant.Grant) notice.Notice {
	if len(wants) == 0 {
		return notice.Notice{}
	}
	names := make([]string, len(wants))
	for i, want := range wants {
		names[i] = "`" + want.String() + "`"
	}
	return mayGrant.With(strings.Join(names, " or "))
}
