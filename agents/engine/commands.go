package engine

import (
	"errors"
	"reflect"
	"slices"
	"strings"

	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/workspace"
)

// runNext starts the step's next command. The team's commands run one at a time, as they share the workspace.
func (st *stepper) runNext(step team.Step) {
	p := st.Steps[step.Name]
	if len(p.Queue) == 0 {
		st.queueDone(step)
		return
	}
	if st.isRunning(true) {
		return
	}
	run := Run{Kind: SetUpRun, Step: step.Name, Command: p.Queue[0]}
	if run.Command.Check {
		run.Kind = CheckRun
	} else if p.ToolCall != "" {
		run.Kind = ToolRun
	}
	st.emit(runStarted{run})
}

func (st *stepper) queueDone(step team.Step) {
	p := st.Steps[step.Name]
	switch {
	case p.ToolCall != "":
		call, handoff := p.ToolCall, st.lastHandoff(step.Name)
		results := []string{}
		if handoff.Edited {
			results = append(results, st.present(handoff))
		}
		for _, run := range st.finalRuns(handoff.ID, func(run *Run) bool { return run.Step == step.Name }) {
			results = append(results, run.Outcome.Summary(), excerpt(run.Outcome.Text, failureExcerpt))
		}
		st.emit(drafted{Step: step.Name})
		st.answer(step, call, paragraphs(results...))
	case step.Kind != team.Checks || st.lastHandoff(step.Name).ID > p.Began:
		st.finish(step)
	case st.outdated(step):
		st.emit(stepDropped{Step: step.Name})
	default:
		st.emit(drafted{Step: step.Name, Draft: st.report(step)})
		st.offer(step, Gate{Kind: ReportGate})
	}
}

// answer gives a `run` call its result, and goes on with the calls after it.
func (st *stepper) answer(step team.Step, call, text string) {
	st.emit(answered{Step: step.Name, Answers: []Answer{{Call: call, Text: text}}})
	st.emit(phaseEntered{Step: step.Name, Phase: Staging})
}

// Executed answers Execute.
type Executed struct {
	Work
	Outcome       Outcome
	Before, After workspace.Snapshot
}

func (in Executed) handle(st *stepper) error {
	run := st.Run(in.ID())
	if run == nil || run.Outcome != nil {
		return ErrStale
	}
	outcome := in.Outcome
	if in.After != nil {
		st.account(run, &outcome, in.Before, in.After)
	}
	st.ended(run, outcome)
	return nil
}

func (st *stepper) ended(run *Run, outcome Outcome) {
	st.emit(runEnded{Run: run.ID, Outcome: outcome})
	step := st.Team.Step(run.Step)
	gate := Gate{Kind: RerunGate, Step: run.Step, Role: step.Role, Run: run.ID}
	switch {
	case outcome.Ending == NotStarted && len(outcome.Exposed) > 0:
		gate.Exposed = outcome.Exposed
		gate.Notice = "This machine cannot keep all of the sandbox's promises:\n" + bullets(outcome.Exposed) +
			"\nApprove to accept that for this workspace (without a screen: --allow-exposed)."
		if run.Kind == ProgramRun {
			gate.Step = ProgramStep
		}
		st.emit(gateOpened{gate})
	case run.Step == "":
		st.refreshAcceptance()
	case outcome.Ending == Stopped || outcome.Ending == Interrupted:
		gate.Notice = "This command was " + string(outcome.Ending) + " and may have done part of its work. Approve to run it again, or reject to skip it."
		st.emit(gateOpened{gate})
	default:
		st.commandOver(step, outcome.Succeeded())
	}
}

// commandOver moves a queue on. Set-up commands build on each other, so a failure skips the rest of them.
func (st *stepper) commandOver(step team.Step, succeeded bool) {
	rest := slices.Clone(st.Steps[step.Name].Queue[1:])
	if !succeeded {
		rest = slices.DeleteFunc(rest, func(command reply.Command) bool { return !command.Check })
	}
	st.emit(queueSet{Step: step.Name, Queue: rest})
}

// finalRuns lists the matching runs since a moment, without those that were tried again.
func (s *State) finalRuns(since int, matches func(*Run) bool) []*Run {
	var runs []*Run
	for _, run := range s.runsSince(since) {
		if run.Outcome != nil && matches(run) {
			runs = append(slices.DeleteFunc(runs, func(earlier *Run) bool { return earlier.Command.Script == run.Command.Script }), run)
		}
	}
	return runs
}

// RunProgram starts what the team built, for the human to try.
type RunProgram struct{}

func (RunProgram) handle(st *stepper) error {
	if st.Program == "" {
		return errors.New("the team has named no command to start; run one yourself with !command")
	}
	return st.runForHuman(Run{Kind: ProgramRun, Command: reply.Command{Script: st.Program, Network: true}})
}

// RunOwn runs the human's own command, outside the sandbox.
type RunOwn struct{ Script string }

func (in RunOwn) handle(st *stepper) error {
	if strings.TrimSpace(in.Script) == "" {
		return errors.New("write a command after the !")
	}
	return st.runForHuman(Run{Kind: OwnRun, Command: reply.Command{Script: strings.TrimSpace(in.Script), Network: true}})
}

func (st *stepper) runForHuman(run Run) error {
	if _, waits := st.gateOf(ProgramStep); waits {
		return errors.New("decide first at the gate about the program")
	}
	if st.isRunning(false) {
		return errors.New("your last command is still running; end it in the run pane first")
	}
	st.emit(runStarted{run})
	return nil
}

// Resumed is the first input after a stored session is opened.
type Resumed struct {
	Rules    Rules              // if they differ from the stored ones, they also apply to the open gates
	Snapshot workspace.Snapshot // nil when there is no evidence to compare
}

func (in Resumed) handle(st *stepper) error {
	for _, run := range st.ActiveRuns() {
		if run.Kind != OwnRun && in.Snapshot != nil {
			st.suspectKeptFiles(in.Snapshot)
		}
		st.ended(run, Outcome{Ending: Interrupted})
	}
	if in.Snapshot != nil {
		st.observe(in.Snapshot, nil, nil)
		st.refreshAcceptance()
	}
	if !reflect.DeepEqual(in.Rules, st.Rules) {
		return SetRules{Rules: in.Rules, Now: true}.handle(st)
	}
	return nil
}
