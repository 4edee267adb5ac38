package orders

import (
	"errors"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
)

// Recheck runs the checks again, on today's files.
type Recheck struct{}

func (Recheck) Handle(st *engine.Stepper) error {
	step := st.Team.StepOfKind(team.Checks)
	if len(engine.View[record.Checks](st.State)) == 0 || step.Name == "" || st.Accepted {
		return errors.New("there is no check to run")
	}
	if st.Steps[step.Name].Phase == engine.Running {
		return errors.New("the checks are running now")
	}
	recheck(st, step)
	return nil
}

func recheck(st *engine.Stepper, step team.Step) {
	for _, other := range st.Team.Steps {
		// The human has taken over from whoever was to fix the failure.
		gate, waits := st.GateOf(other.Name)
		p := st.Steps[other.Name]
		wasHandedBack := p.IsHalted() && (p.Phase == engine.Idle || other.OnDemand)
		if wasHandedBack || waits && IsAboutFailures(st.State, gate) {
			st.Drop(other)
		}
	}
	st.Emit(engine.RerunRequested{Step: step.Name})
}

// Conclude opens acceptance on the work as it stands, after it was stopped or handed back.
type Conclude struct{}

func (Conclude) Handle(st *engine.Stepper) error {
	if len(st.Halts()) == 0 || st.Busy() || len(st.Gates) > 0 {
		return errors.New("acceptance opens by itself when the work is done; open it early only after the work has stopped")
	}
	st.Emit(engine.RerunRequested{Step: st.Team.StepOfKind(team.Acceptance).Name})
	return nil
}

// IsAboutFailures reports whether a gate comes after the checks: their report, a question from whoever is to fix them, or acceptance.
func IsAboutFailures(s *engine.State, gate engine.Gate) bool {
	step := s.Team.Step(gate.Step)
	switch gate.Kind {
	case engine.ReportGate:
		return step.Kind == team.Checks
	case engine.QuestionGate:
		return step.OnDemand
	}
	return gate.Kind == engine.AcceptanceGate
}

// Tick is the human's word at acceptance: that a criterion which only a person can judge is met, or
// that a test may go. What is ticked again is unticked.
type Tick struct {
	Gate string
	Name string // a criterion's ID, a test's name, or AllGone
}

// AllGone stands for every test that is gone.
const AllGone = "gone"

func (in Tick) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }

// KeepCheck adds a command that has shown a finding to the checks.
type KeepCheck struct{ Command reply.Command }

func (in KeepCheck) Handle(st *engine.Stepper) error { return engine.Forward(st, in) }
