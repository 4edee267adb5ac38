package worlds

import (
	"errors"
	"slices"
	"strconv"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/agents/world/action"
	"teamtui/agents/world/builtin"
)

// offerNext opens the next gate that the frame needs, if there is one. A step has one gate at a time.
func offerNext(st *engine.Stepper, step team.Step) bool {
	g := gameOf(st.State)
	own := g.turnWhere(func(t turn) bool { return t.Seat == g.Human && t.Move == nil })
	proposed := g.turnWhere(func(t turn) bool { return t.Proposed != nil })
	switch {
	case step.World.Run != "" && g.Script == "":
		offer(st, step, engine.Gate{Kind: engine.HandoffGate, Notice: worldRuns.With()}, record.Handoff{Commands: []reply.Command{{Script: step.World.Run}}})
	case g.Pause != "":
		offer(st, step, engine.Gate{Kind: orders.PauseGate, Rule: step.Name + " pauses"}, record.Handoff{Prose: g.Pause})
	case own != nil:
		offer(st, step, engine.Gate{Kind: orders.MoveGate, Held: true, Seat: own.Seat}, record.Handoff{Prose: action.Must(own.Action).Text(own.Default)})
	case proposed != nil:
		gate := engine.Gate{Kind: engine.HandoffGate, Seat: proposed.Seat, Role: g.Seats[proposed.Seat].Role, Routine: !proposed.Gate}
		offer(st, step, gate, record.Handoff{Prose: action.Must(proposed.Action).Text(proposed.Proposed)})
	default:
		return false
	}
	return true
}

func offer(st *engine.Stepper, step team.Step, gate engine.Gate, draft record.Handoff) {
	if gate.Step = step.Name; gameOf(st.State).isHidden() { // each gate that closes adds to one of these, and the human has seen them all
		gate.Name = "m" + strconv.Itoa(len(st.Timeline)+len(st.Entries))
	}
	st.Emit(engine.Drafted{Step: step.Name, Draft: draft})
	st.Open(gate)
}

func offerInstall(st *engine.Stepper, step team.Step, install builtin.Install) {
	wasTried := gameOf(st.State).Folder != "" // a standing rule must not repeat it without end
	st.Emit(allowed{Folder: install.Folder})
	offer(st, step, engine.Gate{Kind: engine.HandoffGate, Held: wasTried, Notice: worldInstalls.With()}, record.Handoff{Commands: []reply.Command{{Script: install.Script, Network: true}}})
}

// turnAt is nil unless the gate holds a move.
func (g *game) turnAt(gate engine.Gate) *turn { return g.turnOf(gate.Seat) }

func vet(s *engine.State, gate engine.Gate, edit record.Handoff) error {
	switch t := gameOf(s).turnAt(gate); {
	case t != nil:
		_, err := action.Must(t.Action).Typed(edit.Prose)
		return err
	case gate.Kind == orders.PauseGate:
		return errors.New("this gate has nothing to edit; approve or reject it")
	case len(edit.Commands) != 1 || len(edit.Changes) > 0:
		return errors.New("only a command waits here, so give one command")
	}
	return nil
}

// leaveGate goes on with the seats that were stopped beside it.
func leaveGate(st *engine.Stepper, step team.Step) {
	st.Emit(engine.Drafted{Step: step.Name})
	if st.Steps[step.Name].IsHalted() {
		st.GoOn()
	}
}

func pass(st *engine.Stepper, step team.Step, gate engine.Gate) bool {
	g, draft := gameOf(st.State), st.Steps[step.Name].Draft
	leaveGate(st, step)
	switch t := g.turnAt(gate); {
	case t != nil:
		rules, move := action.Must(t.Action), t.Default
		if t.Proposed != nil {
			move = t.Proposed
		}
		if draft.Prose != rules.Text(move) {
			move, _ = rules.Typed(draft.Prose) // vet has seen it
		}
		if t.Seat == g.Human {
			st.Show(engine.Entry{Kind: engine.HumanEntry, Step: step.Name, Text: rules.Text(move), Private: true, World: &record.InWorld{}})
		}
		st.Emit(moved{Seat: t.Seat, Move: move})
	case gate.Kind == orders.PauseGate:
		st.Emit(unpaused{})
	case step.World.Run != "":
		st.Emit(allowed{Script: draft.Commands[0].Script})
	default:
		st.Emit(engine.QueueSet{Step: step.Name, Queue: []record.Run{{Kind: record.SetUpRun, Command: draft.Commands[0]}}})
		return true
	}
	enter(st, step, playing)
	return true
}

// reject sends a model's move back. At the human's own move the reason is the move, as it is the answer at a question.
func reject(st *engine.Stepper, step team.Step, gate engine.Gate, reason engine.Message) bool {
	g := gameOf(st.State)
	leaveGate(st, step)
	enter(st, step, playing)
	switch t := g.turnAt(gate); {
	case t == nil:
		st.Halt(step, worldHeld.With())
	case t.Seat != g.Human:
		st.Show(engine.Entry{Kind: engine.HumanEntry, Step: step.Name, Text: reason.Text, Private: true, World: &record.InWorld{Seat: t.Seat}})
		st.Emit(moved{Seat: t.Seat, Retry: brief.MoveRejected(reason.Whole())})
	default:
		offerNext(st, step)
		again, _ := st.GateOf(step.Name)
		if reason.Text != brief.NoReason {
			if err := playTyped(st, orders.Move{Gate: again.ID, Text: reason.Text}); err != nil {
				st.Notify(step, moveRefused.With(notice.Plain(err.Error())))
			}
		}
	}
	return true
}

func playTyped(st *engine.Stepper, in orders.Move) error {
	gate, err := st.OpenGate(in.Gate)
	if err != nil {
		return err
	} else if gate.Seat == "" {
		return errors.New("no move waits at this gate; approve or reject it")
	}
	rules := action.Must(gameOf(st.State).turnAt(gate).Action)
	move, err := rules.Typed(in.Text)
	if err != nil {
		return err
	}
	text := rules.Text(move)
	if again, _ := rules.Typed(text); text == "" || !slices.Equal(again, move) { // as a text of digits is, where a number is legal too
		text = string(move)
	}
	st.Emit(engine.Drafted{Step: gate.Step, Draft: record.Handoff{Prose: text}})
	return engine.Approve{Gate: gate.ID}.Handle(st)
}
