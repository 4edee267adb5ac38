package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/team"
	"teamtui/exec/checkpoint"
)

// Approve passes a gate. With Always, later gates of its step pass by themselves.
type Approve struct {
	Gate   string
	Always bool
}

func (in Approve) handle(st *stepper) error {
	gate, err := st.openGate(in.Gate)
	if err != nil {
		return err
	}
	rules := st.Rules
	if in.Always && gate.Repeats() && !slices.Contains(rules.Always, gate.Step) {
		rules.Always = append(slices.Clip(rules.Always), gate.Step)
		st.emit(rulesSet{rules})
	} else if len(gate.Exposed) > 0 {
		rules.AllowExposed = true
		st.emit(rulesSet{rules})
	}
	st.pass(gate, byApproval)
	return nil
}

// Revise replaces what waits at a gate with the human's version. The gate stays open.
type Revise struct {
	Gate    string
	Handoff Handoff
}

func (in Revise) handle(st *stepper) error {
	gate, err := st.openGate(in.Gate)
	if err != nil {
		return err
	}
	if !gate.Editable() {
		return errors.New("this gate has nothing to edit; approve or reject it")
	}
	if in.Handoff.Text() != gate.Handoff.Text() {
		in.Handoff.Edited, in.Handoff.Result = true, gate.Handoff.Result
		st.emit(drafted{Step: gate.Step, Draft: in.Handoff, ToolCall: st.Steps[gate.Step].ToolCall})
	}
	return nil
}

// Reject sends what waits at a gate back to its author, with a reason.
type Reject struct {
	Gate   string
	Reason string
}

func (in Reject) handle(st *stepper) error {
	gate, err := st.openGate(in.Gate)
	if err != nil {
		return err
	}
	return st.reject(gate, message{text: cmp.Or(strings.TrimSpace(in.Reason), "(no reason given)")})
}

// SetRules changes the standing rules. They apply to the gates already open only with Now.
type SetRules struct {
	Rules Rules
	Now   bool
}

func (in SetRules) handle(st *stepper) error {
	st.emit(rulesSet{in.Rules})
	for _, gate := range slices.Clone(st.Gates) {
		if in.Now && in.Rules.cover(gate) {
			st.pass(gate, byRule)
		}
	}
	return nil
}

func (s *State) openGate(id string) (Gate, error) {
	gate, open := s.Gate(id)
	if !open {
		return gate, fmt.Errorf("no gate %q is open; it was decided, or replaced by a newer one", id)
	}
	return gate, nil
}

// offer puts a step's draft at a gate, which a standing rule may pass at once.
func (st *stepper) offer(step team.Step, gate Gate) {
	draft := st.Steps[step.Name].Draft
	gate.Step, gate.Role = step.Name, step.Role
	var next []string
	if gate.Kind == ReportGate || gate.Kind == AcceptanceGate {
		gate.Wants = st.wants()
		gate.Notice = strings.TrimSpace(wantsNotice(gate.Wants))
	}
	if gate.Kind == HandoffGate || gate.Kind == ReportGate || gate.Kind == QuestionGate {
		next = st.nextOf(step, draft)
		gate.Next = strings.Join(next, ", ")
	}
	if gate.Kind == HandoffGate && !gate.Held && !draft.acts() && len(next) == 1 && st.Team.Step(next[0]).Kind == team.Acceptance {
		st.handOn(step, checkpoint.Span{}) // acceptance shows it, and is its gate
		return
	}
	st.open(gate)
}

func (st *stepper) open(gate Gate) {
	st.emit(gateOpened{gate})
	if gate = st.Gates[len(st.Gates)-1]; st.Rules.cover(gate) {
		st.pass(gate, byRule)
	}
}

func (st *stepper) pass(gate Gate, how closing) {
	st.emit(gateClosed{Gate: gate.ID, How: how})
	step := st.Team.Step(gate.Step)
	switch {
	case gate.Kind == AcceptanceGate:
		st.accept(step)
	case gate.Kind == RerunGate && step.Name == "":
		run := st.Run(gate.Run)
		st.start(Run{Kind: run.Kind, Command: run.Command})
	case gate.Kind == RerunGate:
		st.emit(phaseEntered{Step: step.Name, Phase: Running})
	default:
		if how == byApproval && gate.Handoff.Edited {
			st.show(NoticeEntry, step, "Approved with your edits.")
		}
		st.write(step)
	}
}

func (st *stepper) accept(step team.Step) {
	for _, other := range st.Team.Steps {
		if !st.Steps[other.Name].atRest() {
			st.emit(stepDropped{Step: other.Name})
		}
	}
	st.emit(accepted{})
	st.show(NoticeEntry, step, "You accepted the work.")
}

func (st *stepper) reject(gate Gate, reason message) error {
	step := st.Team.Step(gate.Step)
	target := cmp.Or(st.Job.Direct, step.Target(team.Failed))
	if (gate.Kind == ReportGate || gate.Kind == AcceptanceGate) && target == "" {
		return errors.New("this team has no step to send the work back to; write to one @role instead")
	}
	st.emit(gateClosed{Gate: gate.ID, How: byRejection})
	switch gate.Kind {
	case RerunGate:
		if step.Name != "" {
			st.commandOver(step, false)
		}
	case CommandGate:
		st.show(HumanEntry, step, reason.text)
		call, draft := st.Steps[step.Name].ToolCall, gate.Handoff
		draft.Commands = draft.Commands[:max(len(draft.Commands)-1, 0)]
		st.emit(drafted{Step: step.Name, Draft: draft})
		st.answer(step, call, "The developer refused this command: "+reason.whole())
	case ReportGate, AcceptanceGate:
		st.sendWorkBack(step, gate, st.Team.Step(target), reason)
	case QuestionGate:
		st.show(HumanEntry, step, reason.text)
		st.emit(drafted{Step: step.Name})
		st.prompt(step, reason.whole(), false)
	case HandoffGate:
		st.show(HumanEntry, step, reason.text)
		st.emit(drafted{Step: step.Name})
		st.prompt(step, paragraphs("The developer rejected your handoff:", reason.whole(), "None of it was kept. Give the whole handoff again, changed accordingly."), false)
	}
	return nil
}

func (st *stepper) sendWorkBack(step team.Step, gate Gate, target team.Step, reason message) {
	why := "# The developer sends the work back\n" + reason.whole()
	if gate.Kind == ReportGate {
		st.emit(handedOn{Step: step.Name})
		st.emit(stepDone{Step: step.Name})
		why = paragraphs(st.present(st.lastHandoff(step.Name)), why)
	} else {
		st.emit(stepDropped{Step: step.Name})
	}
	st.show(HumanEntry, target, reason.text)
	// Whoever reviews the change must know that it was asked for.
	st.emit(queued{Roles: st.rolesBut(target.Role), Text: reason.text})
	st.goOn()
	st.emit(summoned{Step: target.Name, Why: why})
}

func (s *State) rolesBut(name string) []string {
	var names []string
	for _, role := range s.Team.Roles {
		if role.Name != name {
			names = append(names, role.Name)
		}
	}
	return names
}
