package orders

import (
	"errors"
	"slices"
	"strings"

	"teamtui/agents/engine"
	"teamtui/agents/record"
	"teamtui/agents/reply"
)

// RunProgram starts what the team built, for the human to try: its server if it has one, or else its program.
type RunProgram struct{}

func (RunProgram) Handle(st *engine.Stepper) error {
	run, err := NextProgram(st.State)
	if err != nil {
		return err
	}
	return runForHuman(st, run)
}

// ErrServing means that there is nothing left to start.
var ErrServing = errors.New("the server is running already; open the address that the run pane shows")

// NextProgram is what RunProgram would start.
func NextProgram(s *engine.State) (record.Run, error) {
	servers, active := engine.View[record.Servers](s), s.ActiveRuns()
	for _, server := range servers {
		if !slices.ContainsFunc(active, func(run *record.Run) bool { return run.Command.Script == server.Script }) {
			return record.Run{Kind: record.ServerRun, Command: server}, nil
		}
	}
	isServing := slices.ContainsFunc(active, func(run *record.Run) bool { return run.Serving && run.Command.Script == s.Program })
	switch {
	case isServing || len(servers) > 0 && (s.Program == "" || servers.Has(s.Program)):
		return record.Run{}, ErrServing
	case s.Program == "":
		return record.Run{}, errors.New("the team has named no command to start; run one yourself with !command")
	}
	return record.Run{Kind: record.ProgramRun, Command: reply.Command{Script: s.Program, Network: true}}, nil
}

// RunOwn runs the human's own command, outside the sandbox.
type RunOwn struct{ Script string }

func (in RunOwn) Handle(st *engine.Stepper) error {
	if strings.TrimSpace(in.Script) == "" {
		return errors.New("write a command after the !, such as !ls")
	}
	return runForHuman(st, record.Run{Kind: record.OwnRun, Command: reply.Command{Script: strings.TrimSpace(in.Script), Network: true}})
}

func runForHuman(st *engine.Stepper, run record.Run) error {
	if _, waits := st.GateOf(engine.ProgramStep); waits {
		return errors.New("decide first at the gate about the program")
	}
	if st.IsRunning(false) {
		return errors.New("your last command is still running; end it in the run pane first")
	}
	st.Start(run)
	return nil
}
