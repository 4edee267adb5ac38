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
	servers := engine.View[record.Servers](st.State)
	for _, server := range servers {
		if !slices.ContainsFunc(st.ActiveRuns(), func(run *record.Run) bool { return run.Command.Script == server.Script }) {
			return runForHuman(st, record.Run{Kind: record.ServerRun, Command: server})
		}
	}
	switch {
	case len(servers) > 0 && (st.Program == "" || servers.Has(st.Program)):
		return errors.New("the server is running already; open the address that the run pane shows")
	case st.Program == "":
		return errors.New("the team has named no command to start; run one yourself with !command")
	}
	return runForHuman(st, record.Run{Kind: record.ProgramRun, Command: reply.Command{Script: st.Program, Network: true}})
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
