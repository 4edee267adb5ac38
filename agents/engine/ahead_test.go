package engine_test

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"teamtui/agents/ahead"
	"teamtui/agents/engine"
	"teamtui/agents/kinds/cells"
	"teamtui/agents/kinds/lessons"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/team"
)

func replyTo(call engine.CallModel) model.Reply {
	// The reasoning shows which request a reply answers, so a draft used for another would be seen.
	return model.Reply{Message: model.Message{Role: model.Assistant, Content: call.Request.Step, Reasoning: ahead.Digest(call.Request)}, Usage: model.Usage{Input: 1000}}
}

func draftOf(work ahead.Make) ahead.Ended {
	ended := ahead.Ended{Work: work.Work}
	if call, isDue := work.Foreseen().Call(work.Step); isDue {
		ended.Ready = &ahead.Ready{Request: ahead.Digest(call.Request), Reply: replyTo(call)}
	}
	return ended
}

func tokensOfInput(input engine.Input) int {
	switch input := input.(type) {
	case engine.Replied:
		return input.Reply.Usage.Input
	case ahead.Ended:
		if input.Ready != nil {
			return input.Ready.Reply.Usage.Input
		}
		return input.Lost.Input
	}
	return 0
}

// twin is a session that drafts ahead, and gets every input of one that does not.
type twin struct {
	t     *rapid.T
	state *engine.State
}

func (w *twin) send(input engine.Input) {
	w.state, _, _ = engine.Step(w.state, input)
	for _, effect := range engine.Effects(w.state) {
		if draft, ok := effect.(ahead.Make); ok && rapid.Bool().Draw(w.t, "draft ends") {
			w.state, _, _ = engine.Step(w.state, draftOf(draft))
		}
	}
}

func (w *twin) finishDraft(step string) {
	for _, effect := range engine.Effects(w.state) {
		if draft, isDraft := effect.(ahead.Make); isDraft && draft.Step == step {
			w.send(draftOf(draft))
		}
	}
}

// answer gives a step the reply to its call, by way of its draft if it has one.
func (w *twin) answer(step string) {
	for call, isDue := w.state.Call(step); isDue; call, isDue = w.state.Call(step) {
		switch draft := ahead.Of(w.state).Of(step); {
		case draft.Streams():
			w.finishDraft(step)
		case draft.Ready != nil:
			w.send(ahead.Tried{Work: call.Work, Fits: call.Answered == ahead.Digest(call.Request)})
		default:
			w.send(engine.Replied{Work: call.Work, Reply: replyTo(call)})
		}
	}
}

// work lists the effects that do not depend on drafting.
func work(s *engine.State) []engine.Effect {
	return slices.DeleteFunc(engine.Effects(s), func(effect engine.Effect) bool {
		_, isCall := effect.(engine.CallModel)
		_, isDraft := effect.(ahead.Make)
		return isCall || isDraft
	})
}

// renumbered gives the result of one session's effect to another's.
func renumbered(input engine.Input, effect engine.Effect) engine.Input {
	id := engine.Work(effect.ID())
	switch in := input.(type) {
	case engine.Surveyed:
		in.Work = id
		return in
	case engine.Staged:
		in.Work = id
		return in
	case engine.Written:
		in.Work = id
		return in
	case engine.Executed:
		in.Work = id
		return in
	case engine.Listening:
		in.Work = id
		return in
	case engine.Observed:
		in.Work = id
		return in
	case cells.Reported:
		in.Work = id
		return in
	}
	return lessons.Remembered{Work: id}
}

func conversations(s *engine.State) string {
	said := map[string]any{}
	for name, role := range s.Roles {
		said[name] = []any{role.Messages, role.Inbox, role.Usage}
	}
	var shown []string
	for _, entry := range s.Entries {
		shown = append(shown, entry.Text+entry.Notice.String())
	}
	for _, gate := range s.Gates {
		shown = append(shown, gate.Step)
	}
	text, _ := json.Marshal([]any{said, shown, s.Watched(), len(s.Runs), s.Status()})
	return string(text)
}

func (w *twin) follow(s *simulation) {
	gates, calls, effects := s.state.Gates, s.state.Calling(""), work(s.state)
	if s.rarely("human speaks") || len(gates)+len(calls)+len(effects) == 0 {
		input := rapid.SampledFrom([]engine.Input{orders.Say{Text: "note"}, orders.Say{Text: "@engineer do"}, engine.Stop{}, engine.Continue{}, orders.SetModel{Model: "other"}}).Draw(w.t, "order")
		s.send(input)
		w.send(input)
		return
	}
	switch i := rapid.IntRange(0, len(gates)+len(calls)+len(effects)-1).Draw(w.t, "next"); {
	case i < len(calls):
		call, _ := s.state.Call(calls[i].Name)
		s.send(engine.Replied{Work: call.Work, Reply: replyTo(call)})
		w.answer(call.Step)
	case i < len(calls)+len(effects):
		result := s.perform(effects[i-len(calls)])
		s.send(result)
		w.send(renumbered(result, work(w.state)[i-len(calls)]))
	default:
		i -= len(calls) + len(effects)
		decide := func(gate engine.Gate) engine.Input { return engine.Approve{Gate: gate.ID} }
		if s.rarely("rejects") {
			decide = func(gate engine.Gate) engine.Input { return engine.Reject{Gate: gate.ID} }
		} else if s.rarely("edits") {
			decide = func(gate engine.Gate) engine.Input {
				return engine.Revise{Gate: gate.ID, Handoff: gate.Handoff.WithPart(0, gate.Handoff.Prose+"\nMore.")}
			}
		}
		s.send(decide(gates[i]))
		w.send(decide(w.state.Gates[i]))
	}
}

func TestDraftingAheadChangesNoConversation(t *testing.T) {
	fixSeed()
	for _, name := range builtinTeams {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			played, err := team.Load(name, team.Folders{})
			if err != nil {
				t.Fatal(err)
			}
			used := 0
			rapid.Check(t, func(t *rapid.T) {
				s := newSimulation(t, played)
				rules := s.state.Rules
				rules.DraftAhead = true
				w := &twin{t, s.state}
				w.send(engine.SetRules{Rules: rules})
				s.send(engine.SetRules{Rules: engine.Rules{Mode: rules.Mode}})
				for range 50 {
					if w.follow(s); conversations(w.state) != conversations(s.state) {
						t.Fatalf("drafting ahead gives\n%s\nand not\n%s", conversations(w.state), conversations(s.state))
					}
				}
				used += ahead.Of(w.state).Used.Input
			})
			if used == 0 && !t.Failed() {
				t.Error("no draft was used, so the test proves too little")
			}
		})
	}
}
