package orders

import (
	"errors"
	"slices"

	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/team"
	"teamtui/exec/grant"
)

var (
	grantedForCommand   = notice.Define("granted_for_command", "Granted %s for this command.")
	grantedForWorkspace = notice.Define("granted_for_workspace", "Granted %s for this workspace.")
)

// Grant lets commands have something that the sandbox would deny: those at a
// gate or, at a report, at acceptance or with no Gate, those that failed, which then run again.
type Grant struct {
	Gate  string
	Grant grant.Grant
	Kept  bool // the caller has kept it for the whole workspace
}

func (in Grant) Handle(st *engine.Stepper) error {
	gate, atGate := st.Gate(in.Gate)
	if !atGate && in.Gate != "" {
		_, err := st.OpenGate(in.Gate)
		return err
	}
	scripts := gate.Handoff.Scripts()
	var failed []string
	if len(scripts) == 0 && (!atGate || IsAboutFailures(st.State, gate)) {
		for _, run := range st.FailedRuns() {
			failed = append(failed, run.Command.Script)
		}
		scripts = failed
		if st.Program != "" && len(failed) == 0 {
			scripts = []string{st.Program}
		}
	}
	if len(scripts) == 0 && !in.Kept {
		return errors.New("no command waits or has failed; grant it for the workspace, or at a command's gate")
	}
	if !in.Kept || len(failed) > 0 {
		st.Emit(granted{Scripts: scripts, Grant: in.Grant})
	}
	if rules := st.Rules; in.Kept && in.Grant.Kind == grant.Network {
		rules.NetworkGranted = true
		st.Emit(engine.RulesSet{Rules: rules})
	}
	scope := grantedForCommand
	if in.Kept {
		scope = grantedForWorkspace
	}
	st.Notify(team.Step{}, scope.With(in.Grant))
	step := st.Team.StepOfKind(team.Checks)
	canCheck := step.Name != "" && st.Steps[step.Name].Phase != engine.Running && !st.Accepted
	if canCheck && len(failed) > 0 {
		recheck(st, step)
	}
	return nil
}

type granted struct {
	Scripts []string    `json:"scripts"`
	Grant   grant.Grant `json:"grant"`
}

func (e granted) Apply(s *engine.State) {
	for _, script := range e.Scripts {
		s.Granted[script] = append(slices.Clip(s.Granted[script]), e.Grant)
	}
}
