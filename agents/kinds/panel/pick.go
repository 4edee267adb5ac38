package panel

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"teamtui/agents/brief"
	"teamtui/agents/engine"
	"teamtui/agents/notice"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/team"
	"teamtui/internal/phrase"
)

// offerLeader proposes the candidate with the most tests passed and, among those, the most votes.
func offerLeader(st *engine.Stepper, step team.Step, _ bool) bool {
	candidates := candidatesOf(st.State)
	var standings []notice.Notice
	for _, c := range candidates {
		standings = append(standings, standing.With(c.Step, c.Role, c.Passed, notice.Count(c.Tests, "test"), notice.Count(len(c.Votes), "vote")))
	}
	if tests := candidates.Suspects(); len(tests) > 0 {
		standings = append(standings, notice.Plain(" "), suspects.With(phrase.Listed(tests)))
	}
	leader := slices.MaxFunc(candidates, func(a, b record.Candidate) int {
		return cmp.Or(a.Passed-b.Passed, len(a.Votes)-len(b.Votes))
	})
	propose(st, step, leader)
	st.Offer(step, engine.Gate{Kind: orders.PickGate, Notice: notice.Join("\n", standings...)})
	return true
}

// asPick keeps the choice open when a picked candidate could not be written, and comes back to its gate.
func asPick(_ *engine.State, _ team.Step, gate *engine.Gate) {
	gate.Kind, gate.Routine, gate.Next, gate.ShownNext = orders.PickGate, false, "", false
}

func propose(st *engine.Stepper, step team.Step, candidate record.Candidate) {
	h := candidate.Handoff
	draft, _ := st.WithoutRefused(step, record.Handoff{Prose: h.Prose, Changes: h.Changes, Commands: h.Commands, Candidate: candidate.Step})
	st.Emit(engine.Drafted{Step: step.Name, Draft: draft})
}

func choose(st *engine.Stepper, in orders.Choose) error {
	gate, err := st.OpenGate(in.Gate)
	if err != nil {
		return err
	} else if gate.Kind != orders.PickGate {
		return fmt.Errorf("gate %s has no candidates; approve, edit or reject it", gate.ID)
	}
	var names []string
	for _, candidate := range candidatesOf(st.State) {
		names = append(names, candidate.Step)
		if strings.EqualFold(candidate.Step, in.Candidate) {
			propose(st, st.Team.Step(gate.Step), candidate)
			return nil
		}
	}
	return fmt.Errorf("there is no candidate %q; pick one of %s", in.Candidate, strings.Join(names, ", "))
}

// rejectAll has every candidate written again.
func rejectAll(st *engine.Stepper, step team.Step, gate engine.Gate, reason engine.Message) bool {
	if gate.Kind != orders.PickGate {
		return false
	}
	st.Emit(engine.StepDropped{Step: step.Name})
	st.ShowSaid(team.Step{}, reason.Text, reason.Pictures...)
	for _, candidate := range candidatesOf(st.State) {
		st.Emit(engine.RerunRequested{Step: candidate.Step, Why: brief.CandidatesRejected(reason.Whole())})
	}
	return true
}
