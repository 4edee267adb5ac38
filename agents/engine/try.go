package engine

import (
	"errors"
	"slices"
	"strings"

	"teamtui/agents/reply"
)

// RunProgram starts what the team built, for the human to try: its server if it has one, or else its program.
type RunProgram struct{}

func (RunProgram) handle(st *stepper) error {
	for _, server := range st.serverQueue() {
		if !slices.ContainsFunc(st.ActiveRuns(), func(run *Run) bool { return run.Command.Script == server.Command.Script }) {
			return st.runForHuman(server)
		}
	}
	switch {
	case len(st.Servers) > 0 && (st.Program == "" || st.isServer(st.Program)):
		return errors.New("the server is running already; open the address that the run pane shows")
	case st.Program == "":
		return errors.New("the team has named no command to start; run one yourself with !command")
	}
	return st.runForHuman(Run{Kind: ProgramRun, Command: reply.Command{Script: st.Program, Network: true}})
}

// RunOwn runs the human's own command, outside the sandbox.
type RunOwn struct{ Script string }

func (in RunOwn) handle(st *stepper) error {
	if strings.TrimSpace(in.Script) == "" {
		return errors.New("write a command after the !, such as !ls")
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
	st.start(run)
	return nil
}
