package engine

import (
	"encoding/json"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"teamtui/agents/model"
	"teamtui/agents/team"
)

func replyTo(call CallModel) model.Reply {
	// The reasoning shows which request a reply answers, so a draft used for another would be seen.
	return model.Reply{Message: model.Message{Role: model.Assistant, Content: call.Request.Step, Reasoning: Digest(call.Request)}, Usage: model.Usage{Input: 1000}}
}

func draftOf(work DraftAhead) DraftEnded {
	ended := DraftEnded{Work: work.Work}
	if call, isDue := work.Foreseen().Call(work.Step); isDue {
		ended.Ready = &ReadyDraft{Request: Digest(call.Request), Reply: replyTo(call)}
	}
	return ended
}

func tokensOfInput(input Input) int {
	switch input := input.(type) {
	case Replied:
		return input.Reply.Usage.Input
	case DraftEnded:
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
	state *State
}

func (w *twin) send(input Input) {
	w.state, _, _ = Step(w.state, input)
	for _, effect := range Effects(w.state) {
		if draft, ok := effect.(DraftAhead); ok && rapid.Bool().Draw(w.t, "draft ends") {
			w.state, _, _ = Step(w.state, draftOf(draft))
		}
	}
}

// answer gives a step the reply to its call, by way of its draft if it has one.
func (w *twin) answer(step string) {
	for call, isDue := w.state.Call(step); isDue; call, isDue = w.state.Call(step) {
		switch draft := w.state.Ahead.Of(step); {
		case draft.streams():
			w.send(draftOf(DraftAhead{Work(draft.ID), step, w.state}))
		case draft.Ready != nil:
			w.send(DraftTried{call.Work, call.Draft == Digest(call.Request)})
		default:
			w.send(Replied{Work: call.Work, Reply: replyTo(call)})
		}
	}
}

// work lists the effects that do not depend on drafting.
func work(s *State) []Effect {
	return slices.DeleteFunc(Effects(s), func(effect Effect) bool {
		_, isCall := effect.(CallModel)
		_, isDraft := effect.(DraftAhead)
		return isCall || isDraft
	})
}

// renumbered gives the result of one session's effect to another's.
func renumbered(input Input, effect Effect) Input {
	id := Work(effect.ID())
	switch in := input.(type) {
	case Surveyed:
		in.Work = id
		return in
	case Staged:
		in.Work = id
		return in
	case Written:
		in.Work = id
		return in
	case Executed:
		in.Work = id
		return in
	case Listening:
		in.Work = id
		return in
	case Observed:
		in.Work = id
		return in
	}
	return Remembered{Work: id}
}

func conversations(s *State) string {
	said := map[string]any{}
	for name, role := range s.Roles {
		said[name] = []any{role.Messages, role.Inbox, role.Usage}
	}
	var shown []string
	for _, entry := range s.Entries {
		shown = append(shown, entry.Text)
	}
	for _, gate := range s.Gates {
		shown = append(shown, gate.Step)
	}
	text, _ := json.Marshal([]any{said, shown, s.Watched(), len(s.Runs), s.Status()})
	return string(text)
}

func (w *twin) follow(s *simulation) {
	gates, calls, effects := s.state.Gates, s.state.calling(""), work(s.state)
	if s.rarely("human speaks") || len(gates)+len(calls)+len(effects) == 0 {
		input := rapid.SampledFrom([]Input{Say{Text: "note"}, Say{Text: "@engineer do"}, Stop{}, Continue{}, SetModel{Model: "other"}}).Draw(w.t, "order")
		s.send(input)
		w.send(input)
		return
	}
	switch i := rapid.IntRange(0, len(gates)+len(calls)+len(effects)-1).Draw(w.t, "next"); {
	case i < len(calls):
		call, _ := s.state.Call(calls[i].Name)
		s.send(Replied{Work: call.Work, Reply: replyTo(call)})
		w.answer(call.Step)
	case i < len(calls)+len(effects):
		result := s.perform(effects[i-len(calls)])
		s.send(result)
		w.send(renumbered(result, work(w.state)[i-len(calls)]))
	default:
		i -= len(calls) + len(effects)
		decide := func(gate Gate) Input { return Approve{Gate: gate.ID} }
		if s.rarely("rejects") {
			decide = func(gate Gate) Input { return Reject{Gate: gate.ID} }
		} else if s.rarely("edits") {
			decide = func(gate Gate) Input { return Revise{gate.ID, gate.Handoff.WithPart(0, gate.Handoff.Prose+"\nMore.")} }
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
				w.send(SetRules{Rules: rules})
				s.send(SetRules{Rules: Rules{Mode: rules.Mode}})
				for range 50 {
					if w.follow(s); conversations(w.state) != conversations(s.state) {
						t.Fatalf("drafting ahead gives\n%s\nand not\n%s", conversations(w.state), conversations(s.state))
					}
				}
				used += w.state.Ahead.Used.Input
			})
			if used == 0 && !t.Failed() {
				t.Error("no draft was used, so the test proves too little")
			}
		})
	}
}
