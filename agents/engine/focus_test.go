package engine_test

import (
	"strings"
	"testing"

	"teamtui/agents/engine"
	"teamtui/agents/model"
	"teamtui/agents/orders"
	"teamtui/agents/record"
	"teamtui/agents/reply"
	"teamtui/agents/team"
	"teamtui/exec/patch"
)

// A whole file from the role would replace the newer version, since it is taken to know that.
func TestAFixIsToldOfChangesToAFileThatItHasAnOlderVersionOf(t *testing.T) {
	played, err := team.Load(team.Default, team.Folders{})
	if err != nil {
		t.Fatal(err)
	}
	drafts := map[string]record.Handoff{
		"spec":    {Prose: specText + "large"},
		"design":  {Prose: designText + "- T1: a\n- T2: b"},
		"code.T1": {Changes: []patch.Change{{Path: "util.txt", Before: "the old helper\n", After: "the new helper\n"}}},
		"code.T2": {Changes: []patch.Change{{Path: "broken.txt", After: "x", Created: true}, {Path: "big.txt", After: strings.Repeat("unrelated\n", 2000), Created: true}}},
		"tests":   {Changes: []patch.Change{{Path: "test_broken.txt", After: "y", Created: true}}, Commands: []reply.Command{{Script: "pytest", Check: true}}},
	}
	next := func(state *engine.State) engine.Input {
		effects := engine.Effects(state)
		if len(effects) == 0 && len(state.Gates) > 0 {
			return engine.Approve{Gate: state.Gates[0].ID}
		} else if len(effects) == 0 {
			return orders.Say{Text: "build it"}
		}
		switch effect := effects[0].(type) {
		case engine.Survey:
			return engine.Surveyed{Work: effect.Work, Overview: engine.Overview{Text: "the old helper\n", Files: 1, Shown: map[string]string{"util.txt": "the old helper\n"}}}
		case engine.CallModel:
			return engine.Replied{Work: effect.Work, Reply: model.Reply{Message: model.Message{Role: model.Assistant, Content: effect.Step}}}
		case engine.Stage:
			return engine.Staged{Work: effect.Work, Draft: drafts[effect.Text]}
		case engine.Write:
			return engine.Written{Work: effect.Work}
		case engine.Execute:
			return engine.Executed{Work: effect.Work, Outcome: record.Outcome{ExitCode: 1, Text: "error in broken.txt\n"}}
		}
		return engine.Observed{Work: engine.Work(effects[0].ID())}
	}
	state, _ := engine.New(played, engine.Rules{Mode: engine.EveryGate})
	for range 100 {
		if call, isDue := state.Call("fix"); isDue {
			prompt := call.Request.Messages[len(call.Request.Messages)-1].Content
			if !strings.Contains(prompt, "the new helper") || strings.Contains(prompt, "unrelated") {
				t.Fatalf("the fix is told:\n%.3000s", prompt)
			}
			return
		} else if state, _, err = engine.Step(state, next(state)); err != nil {
			t.Fatal(err)
		}
	}
	t.Fatal("no fix was asked for")
}
