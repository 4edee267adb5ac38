package engine

import (
	"cmp"
	"errors"
	"slices"

	"teamtui/agents/brief"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/picture"
	"teamtui/internal/phrase"
)

// Approve passes a gate. With Always, later gates of its step pass by themselves.
type Approve struct {
	Gate   string
	Always bool
}

func (in Approve) Handle(st *Stepper) error {
	gate, err := st.OpenGate(in.Gate)
	if err != nil {
		return err
	}
	rules := st.Rules
	if in.Always && gate.Repeats() && !slices.Contains(rules.Always, gate.rule()) {
		rules.Always = append(slices.Clip(rules.Always), gate.rule())
		st.Emit(RulesSet{rules})
	} else if len(gate.Exposed) > 0 {
		rules.AllowExposed = true
		st.Emit(RulesSet{rules})
	}
	st.pass(gate, byApproval)
	return nil
}

// Revise replaces what waits at a gate with the human's version. The gate stays open.
type Revise struct {
	Gate    string
	Handoff record.Handoff
}

func (in Revise) Handle(st *Stepper) error {
	gate, err := st.OpenGate(in.Gate)
	if err != nil {
		return err
	}
	if !gate.Editable() {
		return errors.New("this gate has nothing to edit; approve or reject it")
	}
	step := st.Team.Step(gate.Step)
	for h := range hooksOf(step) {
		if h.Vet != nil {
			err = cmp.Or(err, h.Vet(st.State, gate, in.Handoff))
		}
	}
	switch {
	case err != nil:
		return err
	case len(in.Handoff.Changes) == len(gate.Handoff.Changes) && in.Handoff.Text() == gate.Handoff.Text():
	case gate.Kind == CommandGate:
		return st.reviseCommand(step, in.Handoff)
	default:
		st.SetDraft(step, gate.Handoff.RevisedTo(in.Handoff), "")
	}
	return nil
}

// Reject sends what waits at a gate back to its author, with a reason.
type Reject struct {
	Gate     string
	Reason   string
	Files    []reply.File // those that Reason attaches
	Pictures []picture.Picture
}

func (in Reject) Handle(st *Stepper) error {
	gate, err := st.OpenGate(in.Gate)
	if err != nil {
		return err
	}
	st.StorePictures(in.Pictures)
	return st.Reject(gate, Message{Text: cmp.Or(phrase.Trim(in.Reason), brief.NoReason), Files: in.Files, Pictures: in.Pictures})
}

// SetRules changes the standing rules. They apply to the gates already open only with Now.
type SetRules struct {
	Rules Rules
	Now   bool
}

func (in SetRules) Handle(st *Stepper) error {
	st.Emit(RulesSet{in.Rules})
	for _, gate := range slices.Clone(st.Gates) {
		if in.Now && in.Rules.cover(gate) {
			st.pass(gate, byRule)
		}
	}
	return nil
}

func (st *Stepper) pass(gate Gate, how closing) {
	st.Emit(gateClosed{Gate: gate.ID, How: how})
	step := st.Team.Step(gate.Step)
	switch {
	case gate.Kind == AcceptanceGate:
		st.accept(step)
	case gate.Kind == RerunGate && step.Name == "":
		run := st.Run(gate.Run)
		st.Start(record.Run{Kind: run.Kind, Command: run.Command})
	case gate.Kind == RerunGate:
		st.Emit(PhaseEntered{Step: step.Name, Phase: Running})
	case gate.Kind == ToolGate:
		st.Emit(PhaseEntered{Step: step.Name, Phase: Using})
	case gate.Kind == CommandGate:
		st.runCommand(step, st.Steps[step.Name].Draft, st.Steps[step.Name].ToolCall)
	case gate.OfCommand:
		st.Emit(Drafted{Step: step.Name})
		st.Keep(step, gate.Handoff.Changes)
	case anyHook(step, func(h *Hooks) bool { return h.Pass != nil && h.Pass(st, step, gate) }):
	default:
		if how == byApproval && gate.Handoff.Correction != "" {
			st.Notify(step, approvedWithEdits.With())
		}
		st.Write(step)
	}
}

// Reject closes a gate, and gives the human's reason to whoever must act on it.
func (st *Stepper) Reject(gate Gate, reason Message) error {
	step := st.Team.Step(gate.Step)
	target := cmp.Or(st.Job.Direct, step.Target(team.Failed))
	if (gate.Kind == ReportGate || gate.Kind == AcceptanceGate) && target == "" {
		return errors.New("this team has no step to send the work back to; write to one @role instead")
	}
	st.Emit(gateClosed{Gate: gate.ID, How: byRejection})
	switch {
	case gate.Kind == RerunGate:
		if step.Role != "" && reason.Text != brief.NoReason {
			st.ShowSaid(step, reason.Text, reason.Pictures...)
			st.Tell(step.Role, brief.CommandRefused(reason.Whole()))
		}
		if step.Name != "" {
			st.commandOver(step, false)
		}
	case gate.Kind == ReportGate || gate.Kind == AcceptanceGate:
		st.sendWorkBack(step, gate, st.Team.Step(target), reason)
	case anyHook(step, func(h *Hooks) bool { return h.Reject != nil && h.Reject(st, step, gate, reason) }):
	default:
		st.ShowSaid(step, reason.Text, reason.Pictures...)
		st.returnToAuthor(step, gate, reason)
	}
	return nil
}

func (st *Stepper) returnToAuthor(step team.Step, gate Gate, said Message) {
	reason := said.Whole()
	switch p := st.Steps[step.Name]; {
	case gate.OfCommand:
		st.Tell(step.Role, brief.CommandsWorkRejected(reason))
		st.Emit(Drafted{Step: step.Name})
		st.goOnAfterKeeping(step)
	case gate.Kind == ToolGate:
		st.answer(step, st.pendingCall(step).ID, brief.CallRefused(reason), said.Pictures...)
	case gate.Kind == CommandGate:
		call := p.ToolCall
		st.SetDraft(step, p.Draft.WithoutLastCommand(), "")
		st.answer(step, call, brief.CommandRefused(reason), said.Pictures...)
	case gate.Kind == QuestionGate:
		st.Emit(Drafted{Step: step.Name})
		st.Prompt(step, reason)
	default:
		st.Emit(Drafted{Step: step.Name})
		st.Prompt(step, brief.HandoffRejected(reason))
	}
}

func (st *Stepper) sendWorkBack(step team.Step, gate Gate, target team.Step, reason Message) {
	request := RerunRequested{Step: target.Name, Why: brief.WorkSentBack(reason.Whole())}
	if gate.Kind == ReportGate {
		st.Emit(HandedOn{Step: step.Name})
		st.Emit(StepDone{Step: step.Name})
		request.Handoff = st.LastHandoff(step.Name).ID
	} else {
		st.Emit(StepDropped{Step: step.Name})
	}
	st.ShowSaid(target, reason.Text, reason.Pictures...)
	// Whoever reviews the change must know that it was asked for.
	st.Emit(Queued{Roles: st.RolesBut(target.Role), Text: brief.FromDeveloper(brief.WithPictures(reason.Text, reason.Pictures))})
	st.GoOn()
	st.Emit(request)
}
