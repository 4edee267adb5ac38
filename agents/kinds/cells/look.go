package cells

import (
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/agents/tool"
	"teamtui/exec/kernel"
)

// A look is a tool call whose Python runs in a fork of the kernel. It takes the way of any `run` call.

func hasNoCells(step team.Step) bool { return step.Kind == team.Turn && !step.RunsCells() }

func withholdLook(tools []string) []string {
	return slices.DeleteFunc(tools, func(name string) bool { return name == tool.LookAtData })
}

func installation(s *engine.State) reply.Command {
	return reply.Command{Script: strings.Join(slices.Concat([]string{kernel.Install}, s.Team.Packages), " "), Network: true}
}

// installedBy is the run that gave the job its kernel, or nil.
func installedBy(s *engine.State) *record.Run {
	script := installation(s).Script
	for _, run := range s.RunsSince(s.Job.ID) {
		if run.Command.Script == script && run.Outcome != nil && run.Outcome.Succeeded() {
			return run
		}
	}
	return nil
}

func lacksKernel(s *engine.State) bool { return s.Job.Overview.NoKernel && installedBy(s) == nil }

// installBeforeLook has the installation wait at the gate in a look's place. If it fails or is refused, that is the look's answer.
func installBeforeLook(s *engine.State, _ team.Step, staged *engine.Staged) {
	if staged.Run.Cell && lacksKernel(s) {
		staged.Run = installation(s)
	}
}

// lookAfterInstall leaves the call unanswered, so that it is read again, now with a kernel.
func lookAfterInstall(st *engine.Stepper, step team.Step, run *record.Run) bool {
	if run.Kind != record.ToolRun || !st.Job.Overview.NoKernel || installedBy(st.State) != run {
		return false
	}
	st.Emit(engine.QueueSet{Step: step.Name})
	st.SetDraft(step, st.Steps[step.Name].Draft, "")
	st.Emit(engine.PhaseEntered{Step: step.Name, Phase: engine.Staging})
	return true
}
