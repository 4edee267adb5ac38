package engine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"

	"teamtui/agents/team"
	"teamtui/exec/patch"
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
	if in.Always && gate.Repeats() && !slices.Contains(rules.Always, gate.rule()) {
		rules.Always = append(slices.Clip(rules.Always), gate.rule())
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
	switch step := st.Team.Step(gate.Step); {
	case len(in.Handoff.Changes) == len(gate.Handoff.Changes) && in.Handoff.Text() == gate.Handoff.Text():
	case gate.Kind == CommandGate:
		return st.reviseCommand(step, in.Handoff)
	default:
		st.draft(step, gate.Handoff.revisedTo(in.Handoff), "")
	}
	return nil
}

// revisedTo keeps what the human's version cannot say for itself, and notes what they changed.
func (h Handoff) revisedTo(version Handoff) Handoff {
	version.Edited, version.Result, version.Saves, version.Candidate, version.ByHand = true, h.Result, h.Saves, h.Candidate, h.ByHand
	version.Left, version.Rebased = h.Left, h.Rebased
	before, after := h.unlike(version), version.unlike(h)
	version.Correction = excerpt(paragraphs(h.Correction, udiff.Unified("before", "after", before.Text()+"\n", after.Text()+"\n")), correctionExcerpt)
	version.ByHand = slices.Concat(version.ByHand, patch.Paths(after.Changes))
	return version
}

// unlike is the handoff without the changes that another has too.
func (h Handoff) unlike(other Handoff) Handoff {
	others := patch.ByPath(other.Changes)
	_, h.Changes = patch.Split(h.Changes, func(change patch.Change) bool { return others[change.Path] == change })
	return h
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
	return st.reject(gate, message{text: cmp.Or(Trim(in.Reason), "(no reason given)")})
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
	gate.Step, gate.Role, gate.Routine = step.Name, step.Role, st.isRoutine(step, gate.Kind)
	var next []string
	if st.isAboutFailures(gate) {
		gate.Wants = st.Wants()
		gate.Notice = strings.TrimSpace(wantsNotice(gate.Wants))
	}
	if gate.Kind == HandoffGate || gate.Kind == ReportGate || gate.Kind == QuestionGate {
		next = st.nextOf(step, draft)
		gate.Next = strings.Join(next, ", ")
	}
	if draft.Saves != "" && !draft.acts() {
		gate.Notice = paragraphs(gate.Notice, "It will be saved as "+draft.Saves+".")
	}
	gate.ShownNext = gate.Kind == HandoffGate && !draft.acts() && draft.Saves == "" && len(next) == 1 && st.isShownAt(next[0], step)
	st.open(gate)
}

func (s *State) isShownAt(next string, step team.Step) bool {
	acceptance := s.Team.Step(next)
	return acceptance.Kind == team.Acceptance && slices.Contains(acceptance.Needs, step.Name) && !step.Stages()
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
	case gate.Kind == ToolGate:
		st.emit(phaseEntered{Step: step.Name, Phase: Using})
	case gate.Kind == CommandGate:
		st.runCommand(step, st.Steps[step.Name].Draft, st.Steps[step.Name].ToolCall)
	case gate.OfCommand:
		st.emit(drafted{Step: step.Name})
		st.keep(step, gate.Handoff.Changes)
	case step.Kind == team.Reflection:
		st.emit(phaseEntered{Step: step.Name, Phase: Remembering})
	default:
		if how == byApproval && gate.Handoff.Correction != "" {
			st.show(NoticeEntry, step, "Approved with your edits.")
		}
		st.write(step)
	}
}

func (st *stepper) accept(step team.Step) {
	for _, other := range st.Team.Steps {
		st.drop(other)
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
	if step.Kind == team.Reflection && gate.Kind == HandoffGate {
		st.emit(stepDropped{Step: step.Name})
		st.show(NoticeEntry, step, "No lessons were kept.")
		return nil
	}
	if gate.OfCommand {
		st.show(HumanEntry, step, reason.text)
		st.emit(queued{Roles: []string{step.Role}, Text: quoted("The developer kept none of what your command changed", reason.whole())})
		st.emit(drafted{Step: step.Name})
		st.goOnAfterKeeping(step)
		return nil
	}
	switch gate.Kind {
	case PickGate:
		st.rejectCandidates(step, reason)
	case ToolGate:
		st.show(HumanEntry, step, reason.text)
		st.answer(step, st.pendingCall(step).ID, "The developer refused this call: "+reason.whole())
	case RerunGate:
		if step.Name != "" {
			st.commandOver(step, false)
		}
	case CommandGate:
		st.show(HumanEntry, step, reason.text)
		call := st.Steps[step.Name].ToolCall
		st.draft(step, st.Steps[step.Name].Draft.withoutLastCommand(), "")
		st.answer(step, call, "The developer refused this command: "+reason.whole())
	case ReportGate, AcceptanceGate:
		st.sendWorkBack(step, gate, st.Team.Step(target), reason)
	case QuestionGate:
		st.show(HumanEntry, step, reason.text)
		st.emit(drafted{Step: step.Name})
		st.prompt(step, reason.whole())
	case HandoffGate:
		st.show(HumanEntry, step, reason.text)
		st.emit(drafted{Step: step.Name})
		st.prompt(step, paragraphs("The developer rejected your handoff:", reason.whole(), "None of it was kept. Give the whole handoff again, changed accordingly."))
	}
	return nil
}

func (st *stepper) sendWorkBack(step team.Step, gate Gate, target team.Step, reason message) {
	summons := summoned{Step: target.Name, Why: quoted("The developer sends the work back", reason.whole())}
	if gate.Kind == ReportGate {
		st.emit(handedOn{Step: step.Name})
		st.emit(stepDone{Step: step.Name})
		summons.Handoff = st.lastHandoff(step.Name).ID
	} else {
		st.emit(stepDropped{Step: step.Name})
	}
	st.show(HumanEntry, target, reason.text)
	// Whoever reviews the change must know that it was asked for.
	st.emit(queued{Roles: st.rolesBut(target.Role), Text: fromDeveloper(reason.text)})
	st.goOn()
	st.emit(summons)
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
