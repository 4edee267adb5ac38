package engine

import (
	"errors"
	"slices"
	"strings"

	"teamtui/agents/team"
	"teamtui/exec/grant"
)

// Grant lets commands have something that the sandbox would deny: those at a
// gate or, at a report, at acceptance or with no Gate, those that failed, which then run again.
type Grant struct {
	Gate  string
	Grant grant.Grant
	Kept  bool // the caller has kept it for the whole workspace
}

func (in Grant) handle(st *stepper) error {
	gate, atGate := st.Gate(in.Gate)
	if !atGate && in.Gate != "" {
		_, err := st.openGate(in.Gate)
		return err
	}
	scripts := gate.Handoff.Scripts()
	var failed []string
	if len(scripts) == 0 && (!atGate || st.isAboutFailures(gate)) {
		for _, run := range st.failedRuns() {
			failed = append(failed, run.Command.Script)
		}
		if scripts = failed; st.Program != "" && len(failed) == 0 {
			scripts = []string{st.Program}
		}
	}
	if len(scripts) == 0 && !in.Kept {
		return errors.New("no command waits or has failed; grant it for the workspace, or at a command's gate")
	}
	if !in.Kept || len(failed) > 0 {
		st.emit(granted{Scripts: scripts, Grant: in.Grant})
	}
	if rules := st.Rules; in.Kept && in.Grant.Kind == grant.Network {
		rules.NetworkGranted = true
		st.emit(rulesSet{rules})
	}
	scope := "for this command"
	if in.Kept {
		scope = "for this workspace"
	}
	st.show(NoticeEntry, team.Step{}, "Granted "+in.Grant.String()+" "+scope+".")
	if step := st.Team.StepOfKind(team.Checks); len(failed) > 0 && step.Name != "" && st.Steps[step.Name].Phase != Running && !st.Accepted {
		st.recheck(step)
	}
	return nil
}

// isAboutFailures reports whether a gate comes after the checks: their report, a question from whoever is to fix them, or acceptance.
func (s *State) isAboutFailures(gate Gate) bool {
	step := s.Team.Step(gate.Step)
	return gate.Kind == ReportGate && step.Kind == team.Checks || gate.Kind == AcceptanceGate || gate.Kind == QuestionGate && step.OnDemand
}

// failedRuns lists the job's commands whose latest run did not succeed.
func (s *State) failedRuns() []*Run {
	runs := s.finalRuns(s.Job.ID, func(run *Run) bool {
		return run.Kind == SetUpRun || run.Kind == CheckRun || run.Kind == ServerRun && !run.Serving
	})
	return slices.DeleteFunc(runs, func(run *Run) bool { return run.Outcome.Succeeded() })
}

// Wants lists what failed commands seem to have been denied.
func (s *State) Wants() []grant.Grant {
	var wants []grant.Grant
	for _, run := range s.failedRuns() {
		for _, want := range run.Outcome.Wants {
			isOwnServer := want.Kind == grant.Port && slices.ContainsFunc(s.Servers, func(server Server) bool { return strings.Contains(server.Command.Script, want.Value) })
			if !isOwnServer && !slices.Contains(wants, want) {
				wants = append(wants, want)
			}
		}
	}
	return wants
}

func wantsNotice(wants []grant.Grant) string {
	if len(wants) == 0 {
		return ""
	}
	names := make([]string, len(wants))
	for i, want := range wants {
		names[i] = "`" + want.String() + "`"
	}
	return " The sandbox may have blocked a command; you can grant " + strings.Join(names, " or ") + "."
}
